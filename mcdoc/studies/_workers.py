"""Run a study's jobs on workers, and carry on if a replicate crashes its worker."""

import logging
from collections.abc import Callable, Generator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from mcdoc._engine.pool import Workers, open_pool
from mcdoc.studies.replicate import Runner

T = TypeVar("T")

MAX_CRASHES = 10  # Give up after this many crashes with no job finished between them.

log = logging.getLogger("mcdoc")


class RestartingPool(ExitStack):
    """A pool of workers that is started again if one of them dies."""

    def __init__(self, workers: Workers) -> None:
        super().__init__()
        self.workers, self.crashes = workers, 0
        self._start()
        self.is_here = self.pool.executor is None  # Jobs run in the calling thread.

    def run(
        self, runner: Runner, task: Callable[[int], T], jobs: list[int], crashed: T
    ) -> Generator[tuple[int, T], None, None]:
        """Yield (job, result) as jobs finish. A crash has the result `crashed`."""
        left = dict.fromkeys(jobs)
        with ExitStack() as stack:
            folder, tracked = None, task
            while left:
                try:
                    for job, result in self.pool.as_completed(tracked, list(left)):
                        del left[job]
                        self.crashes = 0
                        yield job, result
                except BrokenExecutor as error:
                    self._restart(error)
                    # Tracking jobs with files is slow, so start only after a crash.
                    if folder is None:
                        made = TemporaryDirectory(ignore_cleanup_errors=True)
                        folder = Path(stack.enter_context(made))
                        tracked = partial(_with_file, folder, task)
                    # A crash stops every worker. To find the job that caused it, rerun
                    # each interrupted job alone.
                    running = {int(file.name) for file in folder.iterdir()}
                    for job in sorted(running & left.keys()):
                        del left[job]
                        try:
                            yield from self.pool.as_completed(task, [job])
                        except BrokenExecutor:
                            log.warning(f"A worker crashed in {runner.describe(job)}.")
                            self._start()
                            yield job, crashed

    def _restart(self, error: BrokenExecutor) -> None:
        if isinstance(self.workers, Executor):
            error.add_note(
                "A replicate may have crashed its worker. To find out, make the same "
                "call with workers=2. The study then names any such replicate, and "
                "goes on."
            )
            raise error
        self.crashes += 1
        if self.crashes == MAX_CRASHES:
            raise ChildProcessError(
                f"The workers died {MAX_CRASHES} times in a row. Look for a lack of "
                "memory, or a fault in compiled code. If a replicate crashed a worker, "
                "the log names it, and a store records it as a failure."
            ) from error
        self._start()

    def _start(self) -> None:
        self.close()
        self.pool = self.enter_context(open_pool(self.workers, processes=True))


def _with_file(folder: Path, task: Callable[[int], T], job: int) -> T:
    """Keep a file named after a job while it runs, so that a crash can be traced."""
    (file := folder / str(job)).touch()
    result = task(job)
    file.unlink()
    return result

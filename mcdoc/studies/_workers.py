"""Run a study's jobs on its workers, and outlast a replicate that crashes one."""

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

MAX_CRASHES = 10  # in a row, with no job finished between them

log = logging.getLogger("mcdoc")


class RestartingPool(ExitStack):
    """A pool of workers that is started again if one of them dies."""

    def __init__(self, workers: Workers) -> None:
        super().__init__()
        self.workers, self.crashes = workers, 0
        self._start()
        self.is_here = self.pool.executor is None  # jobs run in the calling thread

    def run(
        self, runner: Runner, task: Callable[[int], T], jobs: list[int], crashed: T
    ) -> Generator[tuple[int, T], None, None]:
        """Yield each job's result as it ends, or `crashed` if it killed its worker."""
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
                    if folder is None:  # files cost time, so only after a first crash
                        made = TemporaryDirectory(ignore_cleanup_errors=True)
                        folder = Path(stack.enter_context(made))
                        tracked = partial(_with_file, folder, task)
                    # The other workers died too, so each running job is tried alone.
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
                "If a replicate ended its worker, make the same call with workers=2, "
                "which names it and goes on."
            )
            raise error
        self.crashes += 1
        if self.crashes == MAX_CRASHES:
            raise ChildProcessError(
                f"The workers died {MAX_CRASHES} times in a row. The log names any "
                "replicate that crashed one, and a store keeps it as a failure. Look "
                "for a lack of memory, or a fault in compiled code."
            ) from error
        self._start()

    def _start(self) -> None:
        self.close()
        self.pool = self.enter_context(open_pool(self.workers, processes=True))


def _with_file(folder: Path, task: Callable[[int], T], job: int) -> T:
    """Keep a file while a job runs, so that a crash leaves its number behind."""
    (file := folder / str(job)).touch()
    result = task(job)
    file.unlink()
    return result

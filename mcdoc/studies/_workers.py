"""Run a study's jobs on its workers, and outlast a replicate that crashes one."""

import logging
from collections.abc import Generator, Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from mcdoc._engine.pool import Workers, open_pool
from mcdoc.studies._records import CRASH, Record
from mcdoc.studies._runner import Runner

Result = tuple[int, Record]  # a job's number, and what it gave

MOST_CRASHES = 10  # in a row, with no job finished between them

log = logging.getLogger("mcdoc")


class RestartingPool:
    """A pool of workers that is started again if one of them dies."""

    def __init__(self, workers: Workers) -> None:
        self.workers, self.stack, self.crashes = workers, ExitStack(), 0
        self._start()

    @property
    def is_here(self) -> bool:
        """Whether jobs run in the calling thread."""
        return self.pool.executor is None

    def close(self) -> None:
        """Stop the workers."""
        self.stack.close()

    def run(self, runner: Runner, jobs: list[int]) -> Generator[Result, None, None]:
        """Yield each job's record as it finishes. A crash is that job's failure."""
        done: set[int] = set()
        try:
            for job, record in self.pool.as_completed(runner.run, jobs):
                done.add(job)
                yield job, record
            return
        except BrokenExecutor as error:
            if isinstance(self.workers, Executor):
                error.add_note(
                    "If a replicate ended its worker, make the same call with "
                    "workers=2, which names it and goes on."
                )
                raise
            self._restart(error)
        yield from self._watched(runner, [job for job in jobs if job not in done])

    def _watched(self, runner: Runner, jobs: list[int]) -> Iterator[Result]:
        """Keep a file for each job while it runs, so that a crash leaves suspects."""
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:

            def task(job: int) -> Record:
                (mark := Path(folder, str(job))).touch()
                record = runner.run(job)
                mark.unlink()
                return record

            left = set(jobs)
            while left:
                try:
                    for job, record in self.pool.as_completed(task, sorted(left)):
                        left.remove(job)
                        self.crashes = 0
                        yield job, record
                except BrokenExecutor as error:
                    self._restart(error)
                    running = {int(mark.name) for mark in Path(folder).iterdir()}
                    for job in sorted(running & left):
                        left.remove(job)
                        yield job, self._alone(runner, job)

    def _alone(self, runner: Runner, job: int) -> Record:
        """Run a suspect by itself. The other workers died with the culprit."""
        try:
            [(_, record)] = self.pool.as_completed(runner.run, [job])
        except BrokenExecutor:
            log.warning(f"A worker crashed in {runner.describe(job)}.")
            self._start()
            return Record([], CRASH)
        return record

    def _restart(self, error: BrokenExecutor) -> None:
        self.crashes += 1
        if self.crashes == MOST_CRASHES:
            raise ChildProcessError(
                f"The workers died {MOST_CRASHES} times in a row. The log names any "
                "replicate that crashed one, and a store keeps it as a failure. Look "
                "for a lack of memory, or a fault in compiled code."
            ) from error
        self._start()

    def _start(self) -> None:
        self.stack.close()
        self.pool = self.stack.enter_context(open_pool(self.workers, processes=True))

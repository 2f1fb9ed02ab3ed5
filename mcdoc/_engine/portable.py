"""Send a task to another thread or process, to behave there as it would here."""

import uuid
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import cloudpickle
import numpy as np


class PortableTask:
    """A task, with the caller's settings that turn warnings into exceptions.

    Any executor can send it, lambdas and all, and it is packed only once.
    """

    def __init__(self, task: Callable[[int], Any]) -> None:
        self.task: Any = task
        self.packed = b""
        self.on_float_error: Any = np.geterr()
        # Dask names a task by its contents, and would serve an earlier run's result.
        self.name = uuid.uuid4()

    def __getstate__(self) -> dict[str, Any]:
        if not self.packed:
            strict = any(action == "error" for action, *_ in warnings.filters)
            self.packed = cloudpickle.dumps(
                (self.task, warnings.filters if strict else [])
            )
        return vars(self) | {"task": None}

    @contextmanager
    def opened(self) -> Iterator[Callable[[int], Any]]:
        """Give the task, with those settings in force."""
        # A thread has the task itself, and shares the caller's filters already.
        task, filters = (self.task, []) if self.task else cloudpickle.loads(self.packed)
        with ExitStack() as settings:
            settings.enter_context(np.errstate(**self.on_float_error))
            if filters:
                settings.enter_context(warnings.catch_warnings())
                warnings.filters = filters
            yield task

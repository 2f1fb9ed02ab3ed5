"""Send a task to another thread or process, to behave there as it would here."""

import io
import sys
import time
import uuid
import warnings
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import Any

import cloudpickle
import numpy as np

# From Python 3.14 each thread may have its own filters, not in `warnings.filters`.
FILTERS_PER_THREAD = getattr(sys.flags, "context_aware_warnings", False)
_filters: Any = getattr(warnings, "_get_filters", lambda: warnings.filters)


class PortableTask:
    """A task that any executor can send, with what makes its warnings exceptions."""

    def __init__(self, task: Callable[[int], Any]) -> None:
        strict = any(action == "error" for action, *_ in _filters())
        self.contents: Any = task, list(_filters()) if strict else [], np.geterr()
        self.pickled = b""
        # Dask names a task by its contents, and would serve an earlier run's result.
        self.name = uuid.uuid4()

    def __getstate__(self) -> dict[str, Any]:
        if not self.pickled:
            _Pickler(file := io.BytesIO()).dump(self.contents)
            self.pickled = file.getvalue()
        return vars(self) | {"contents": None}

    def run(self, batch: Sequence[int], seconds: float) -> tuple[list[Any], float]:
        """Run the task on each index until time is up. Give the results and time."""
        task, filters, on_float_error = self.contents or cloudpickle.loads(self.pickled)
        unshared = filters and (FILTERS_PER_THREAD or not self.contents)
        caught = warnings.catch_warnings() if unshared else nullcontext()
        results, start = [], time.perf_counter()
        with caught, np.errstate(**on_float_error):
            if unshared:
                _filters()[:] = filters
            for index in batch:
                results.append(task(index))
                if time.perf_counter() - start > seconds:
                    break
        return results, time.perf_counter() - start


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Mend the two laws that SciPy would unpickle as other laws."""

    def reducer_override(self, obj: Any) -> Any:
        stats = sys.modules.get("scipy.stats")
        if stats and isinstance(obj, stats.Normal):  # its __new__ would give N(0, 1)
            return object.__new__, (type(obj),), vars(obj)
        if stats and type(obj) is type(stats.poisson_binom):  # its list would be split
            return getattr, (stats, "poisson_binom")
        return super().reducer_override(obj)

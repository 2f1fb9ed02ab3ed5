"""Read a study's table from its store, without the model."""

import os

import pandas as pd

from mcdoc.studies._store import open_store
from mcdoc.studies._tidy import tidy


def read_study(store: str | os.PathLike[str]) -> pd.DataFrame:
    """Give the table of all that a store holds, even while a run is writing to it.

    It runs no replicate, and adds nothing to the file, which may be read-only.

    Parameters
    ----------
    store : path
        The file that was given to `study`.

    Returns
    -------
    pandas.DataFrame
        As from `study`. An unfinished run may have gaps among its replicates, and
        its slowest fits are the likeliest to be missing.

    Examples
    --------
    >>> import tempfile
    >>> import mcdoc
    >>> def mean(rng, n):
    ...     return {"estimate": rng.normal(size=n).mean()}
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     store = f"{folder}/means.sqlite"
    ...     table = mcdoc.study(mean, {"n": [5]}, repeats=100, rng=1, store=store)
    ...     print(mcdoc.read_study(store).equals(table))
    True
    """
    with open_store(store) as file:
        return tidy(file.read()[0], file.seed)

"""Decide whether a generated file may be reused."""

import hashlib
import os
import sys
from importlib.metadata import version
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"

LIBRARIES = ("numpy", "scipy", "matplotlib", "pandas", "numba", "ipykernel")
SHARED_CODE = (
    "mcdoc/**/*.py",
    "package.json",
    "scripts/*.py",
    "scripts/benchmark/*.json",
    "scripts/matplotlibrc",
    "scripts/website/backend.py",
    "scripts/website/examples.py",
    "scripts/website/fresh_process.py",
    "scripts/website/notebooks.py",
)


def fingerprint() -> str:
    """Sum up all that any output depends on, besides its own source."""
    files = sorted(path for pattern in SHARED_CODE for path in ROOT.glob(pattern))
    texts = [path.read_text("utf-8") for path in files]
    return digest(sys.version, *map(version, LIBRARIES), *texts)


def digest(*texts: str) -> str:
    """Make a short name that changes when any of the texts does."""
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:16]


def environment() -> dict[str, str]:
    """Set up a process to use this checkout's code and the site's figure style."""
    return os.environ | {
        "PYTHONPATH": str(ROOT),
        "PYTHONUTF8": "1",
        "DASK_LOGGING__DISTRIBUTED": "critical",  # a closing cluster may log at random
        "MATPLOTLIBRC": str(ROOT / "scripts" / "matplotlibrc"),
        "MPLBACKEND": "module://scripts.website.backend",
    }

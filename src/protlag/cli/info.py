"""`protlag info`"""

import argparse
import platform
from importlib.util import find_spec

import numpy as np

from .._version import __version__
from ..kernels import HAS_OPENMP, available_backends, default_backend, default_threads, load_backend

# The module that shows whether each extra is installed
EXTRAS = {
    "dask": "distributed",
    "excel": "python_calamine",
    "hmmer": "pyhmmer",
    "pandas": "pandas",
    "parquet": "pyarrow",
    "plot": "matplotlib",
    "polars": "polars",
    "sklearn": "sklearn",
    "sparse": "scipy",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It has none."""


def run(arguments: argparse.Namespace) -> None:
    load_backend(default_backend())
    facts = {
        "version": __version__,
        "backend": f"{default_backend()} (available: {', '.join(available_backends())})",
        "threads": default_threads(),
        "OpenMP": "yes" if HAS_OPENMP else "no: Python's threads share the work",
        "extras": ", ".join(extra for extra, name in EXTRAS.items() if find_spec(name)) or "none",
        "Python": f"{platform.python_version()} on {platform.system()} {platform.machine()}",
        "numpy": np.__version__,
    }
    for name, fact in facts.items():
        print(f"{name:<9}{fact}")

"""Fixed-length feature vectors from protein sequences and profiles."""

import sys
from importlib import import_module
from types import FunctionType
from typing import TYPE_CHECKING, Any

from ._version import __version__ as __version__
from .errors import DataWarning as DataWarning
from .errors import InputError as InputError
from .errors import MissingExtraError as MissingExtraError
from .errors import ParameterError as ParameterError
from .errors import ProtlagError as ProtlagError

if TYPE_CHECKING:
    from .batches import Profiles as Profiles
    from .batches import Sequences as Sequences
    from .batches import as_profiles as as_profiles
    from .batches import as_sequences as as_sequences
    from .descriptors import *  # noqa: F403
    from .explaining import *  # noqa: F403
    from .io import *  # noqa: F403
    from .pipeline import *  # noqa: F403

# The rest is imported on first use, so that a program loads only what it needs. Each of these
# packages offers the names in its `__all__`, and is slower to import than those before it.
_PACKAGES = ("descriptors", "io", "pipeline", "explaining")
_BATCHES = ("Profiles", "Sequences", "as_profiles", "as_sequences")
_SUBMODULES = ("compat", "dask", "plot", "search", "sklearn")
_EAGER = (DataWarning, InputError, MissingExtraError, ParameterError, ProtlagError)
# Pickles of 0.1.0 name public objects by these modules, and find them here.
_MOVED = (
    *("derived", "derived.sliding", "derived.substitutions", "descriptors.base"),
    *("pipeline.files", "pipeline.memory", "pipeline.parts", "pipeline.stream"),
)
sys.modules.update({f"{__name__}.{name}": sys.modules[__name__] for name in _MOVED})


def __getattr__(name: str) -> Any:
    if name in _SUBMODULES + _PACKAGES:
        return import_module(f".{name}", __name__)
    if name == "__all__":
        return __dir__()
    for package in ["batches"] if name in _BATCHES else () if name[0] == "_" else _PACKAGES:
        if name in (module := import_module(f".{package}", __name__)).__all__:
            if isinstance(found := getattr(module, name), FunctionType):
                found.__module__ = __name__  # so that a pickled pipeline names the public path
            return globals().setdefault(name, found)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    offered = (import_module(f".{package}", __name__).__all__ for package in _PACKAGES)
    eager = ["__version__", *(error.__name__ for error in _EAGER)]
    return [*eager, *_BATCHES, *(name for names in offered for name in names)]

"""Fixed-length feature vectors from protein sequences and profiles."""

from importlib import import_module
from types import ModuleType

from . import derived, descriptors, io, pipeline
from ._version import __version__
from .batches import Profiles, Sequences, as_profiles, as_sequences
from .derived import *  # noqa: F403
from .descriptors import *  # noqa: F403
from .errors import DataWarning, InputError, MissingExtraError, ParameterError, ProtlagError
from .io import *  # noqa: F403
from .io.annotations import read_annotations, read_vocabulary
from .io.scale_tables import read_matrix, read_scales
from .pipeline import *  # noqa: F403

__all__ = [
    "DataWarning",
    "InputError",
    "MissingExtraError",
    "ParameterError",
    "Profiles",
    "ProtlagError",
    "Sequences",
    "__version__",
    "as_profiles",
    "as_sequences",
    "read_annotations",
    "read_matrix",
    "read_scales",
    "read_vocabulary",
]
__all__ += derived.__all__ + descriptors.__all__ + io.__all__ + pipeline.__all__


def __getattr__(name: str) -> ModuleType:
    """The modules that need an extra, or are slow to import, load on first use."""
    if name not in ("compat", "dask", "plot", "search", "sklearn"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module(f".{name}", __name__)

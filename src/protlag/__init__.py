"""Fixed-length feature vectors from protein sequences and profiles."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from . import descriptors
from ._version import __version__
from .batches import Profiles, Sequences, as_profiles, as_sequences
from .descriptors import *  # noqa: F403
from .errors import DataWarning, InputError, MissingExtraError, ParameterError, ProtlagError

if TYPE_CHECKING:
    from .derived import *  # noqa: F403
    from .io import *  # noqa: F403
    from .io.annotations import read_annotations as read_annotations
    from .io.annotations import read_vocabulary as read_vocabulary
    from .io.scale_tables import read_matrix as read_matrix
    from .io.scale_tables import read_scales as read_scales
    from .pipeline import *  # noqa: F403

# Whatever a call on records in memory does not need is imported on first use.
_SUBMODULES = ("compat", "dask", "plot", "search", "sklearn")
_HOMES = {
    name: module
    for module, names in {
        "derived": "mutants windows",
        "io": "read_profiles read_sequences",
        "io.annotations": "read_annotations read_vocabulary",
        "io.scale_tables": "read_matrix read_scales",
        "pipeline": "Features Summary encode encode_batches encode_file merge read_features "
        "read_recipe",
    }.items()
    for name in names.split()
}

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
]
__all__ += descriptors.__all__
__all__ += list(_HOMES)


def __getattr__(name: str) -> Any:
    if name in _SUBMODULES:
        return import_module(f".{name}", __name__)
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(f".{_HOMES[name]}", __name__), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__

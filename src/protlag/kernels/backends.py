"""Choose among the compiled builds of the kernels and their numpy reference."""

import os
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, cast

from ..errors import ParameterError
from . import _machine

if TYPE_CHECKING:
    from . import reference

    class Kernels:
        """Any backend's module. The reference states each signature once."""

        class_patterns = staticmethod(reference.class_patterns)
        count_unknown = staticmethod(reference.count_unknown)
        lagged_lookups = staticmethod(reference.lagged_lookups)
        profile_products = staticmethod(reference.profile_products)
        pseudo_composition = staticmethod(reference.pseudo_composition)
        range_sums = staticmethod(reference.range_sums)
        rescale_counts = staticmethod(reference.rescale_counts)
        residue_sums = staticmethod(reference.residue_sums)
        scale_products = staticmethod(reference.scale_products)
        signed_means = staticmethod(reference.signed_means)
        standard_scores = staticmethod(reference.standard_scores)
        trigram_sums = staticmethod(reference.trigram_sums)
        word_counts = staticmethod(reference.word_counts)


# Fastest first: the module, and whether this CPU can run it
BACKENDS = {
    "avx512": ("._avx512", _machine.HAS_AVX512),
    "avx2": ("._avx2", _machine.HAS_AVX2),
    "portable": ("._portable", True),
    "numpy": (".reference", True),
}


@cache
def available_backends() -> tuple[str, ...]:
    """The backends that are built and that this CPU can run, fastest first."""
    return tuple(
        name
        for name, (module, runs) in BACKENDS.items()
        if runs and find_spec(module, __package__) is not None
    )


@cache
def default_backend() -> str:
    return os.environ.get("PROTLAG_BACKEND") or available_backends()[0]


@cache
def load_backend(name: str) -> "Kernels":
    if name not in BACKENDS:
        raise ParameterError(f"backend must be one of {', '.join(BACKENDS)}, not {name!r}")
    module, runs = BACKENDS[name]
    if name not in available_backends():
        cause = "was not built" if runs else "needs instructions that this CPU lacks"
        raise ParameterError(f"backend {name!r} {cause}")
    return cast("Kernels", import_module(module, __package__))

"""Choose among the compiled builds of the kernels and their numpy reference."""

import os
from functools import cache
from importlib.util import find_spec
from types import SimpleNamespace
from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from ..errors import ParameterError
from . import _machine
from .arguments import Bytes, Integers

if TYPE_CHECKING:
    from . import reference

    class Kernels:
        """Any backend's kernels. The reference states each signature once."""

        class_patterns = staticmethod(reference.class_patterns)
        copy_entries = staticmethod(reference.copy_entries)
        count_unknown = staticmethod(reference.count_unknown)
        few_word_counts = staticmethod(reference.few_word_counts)
        group_differences = staticmethod(reference.group_differences)
        lagged_lookups = staticmethod(reference.lagged_lookups)
        largest_moments = staticmethod(reference.largest_moments)
        lookup_shares = staticmethod(reference.lookup_shares)
        mean_differences = staticmethod(reference.mean_differences)
        narrow_scores = staticmethod(reference.narrow_scores)
        near_word_counts = staticmethod(reference.near_word_counts)
        one_hot_entries = staticmethod(reference.one_hot_entries)
        ordered_pairs = staticmethod(reference.ordered_pairs)
        physicochemical = staticmethod(reference.physicochemical)
        position_rows = staticmethod(reference.position_rows)
        position_scores = staticmethod(reference.position_scores)
        product_shares = staticmethod(reference.product_shares)
        profile_products = staticmethod(reference.profile_products)
        profile_shares = staticmethod(reference.profile_shares)
        property_differences = staticmethod(reference.property_differences)
        pseudo_composition = staticmethod(reference.pseudo_composition)
        range_sums = staticmethod(reference.range_sums)
        rescale_counts = staticmethod(reference.rescale_counts)
        residue_sums = staticmethod(reference.residue_sums)
        running_shares = staticmethod(reference.running_shares)
        scale_means = staticmethod(reference.scale_means)
        scale_products = staticmethod(reference.scale_products)
        signed_means = staticmethod(reference.signed_means)
        spaced_pairs = staticmethod(reference.spaced_pairs)
        standard_scores = staticmethod(reference.standard_scores)
        subsequence_weights = staticmethod(reference.subsequence_weights)
        top_letters = staticmethod(reference.top_letters)
        trigram_sums = staticmethod(reference.trigram_sums)
        update_pairs = staticmethod(reference.update_pairs)
        update_products = staticmethod(reference.update_products)
        update_words = staticmethod(reference.update_words)
        window_shares = staticmethod(reference.window_shares)
        word_counts = staticmethod(reference.word_counts)
        word_entries = staticmethod(reference.word_entries)
        word_shares = staticmethod(reference.word_shares)
        z_curve = staticmethod(reference.z_curve)


class Job(NamedTuple):
    """A kernel's `Task`, and the backend that is to do it."""

    kernels: "Kernels"
    offsets: Integers
    flags: Bytes
    missing: float
    threads: int


def _is_built(module: str) -> bool:
    """A compiler that lacks a backend's instructions leaves it out."""
    return find_spec(f"{__package__}.{module}") is not None


# Fastest first, and whether this CPU can run each
BACKENDS = {
    "avx512": _machine.HAS_AVX512 and _is_built("_avx512"),
    "avx2": _machine.HAS_AVX2 and _is_built("_avx2"),
    "neon": _machine.HAS_NEON and _is_built("_neon"),
    "portable": True,
    "numpy": True,
}


def available_backends() -> tuple[str, ...]:
    """The backends that this CPU can run, fastest first."""
    return tuple(name for name, runs in BACKENDS.items() if runs)


@cache
def default_backend() -> str:
    return os.environ.get("PROTLAG_BACKEND") or available_backends()[0]


@cache
def load_backend(name: str) -> "Kernels":
    if name not in BACKENDS:
        raise ParameterError(f"backend must be one of {', '.join(BACKENDS)}, not {name!r}")
    if not BACKENDS[name]:
        raise ParameterError(f"backend {name!r} needs instructions that this CPU or build lacks")
    # Importing a build for another CPU would crash the process, so each waits to be chosen.
    match name:
        case "avx512":
            from . import _avx512, _more_avx512

            kernels = vars(_avx512) | vars(_more_avx512)
        case "avx2":
            from . import _avx2, _more_avx2

            kernels = vars(_avx2) | vars(_more_avx2)
        case "neon":
            from . import _more_neon, _neon

            kernels = vars(_neon) | vars(_more_neon)
        case "portable":
            from . import _more_portable, _portable

            kernels = vars(_portable) | vars(_more_portable)
        case _:
            from . import reference

            kernels = vars(reference)
    return cast("Kernels", SimpleNamespace(**kernels))


def narrow_scores(matrices: list[NDArray[np.number]], out: NDArray[np.int8]) -> bool:
    """Copy the matrices end to end, if every value is a whole number that fits in a byte."""
    return load_backend(default_backend()).narrow_scores(matrices, out)

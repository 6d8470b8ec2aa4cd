"""The counting kernels that go with each backend."""

from functools import cache
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from .backends import Kernels
    from .reference import counts

    class CountingKernels:
        """Any backend's module. The reference states each signature once."""

        mean_differences = staticmethod(counts.mean_differences)
        near_word_counts = staticmethod(counts.near_word_counts)
        one_hot_entries = staticmethod(counts.one_hot_entries)
        ordered_pairs = staticmethod(counts.ordered_pairs)
        running_shares = staticmethod(counts.running_shares)
        spaced_pairs = staticmethod(counts.spaced_pairs)
        subsequence_weights = staticmethod(counts.subsequence_weights)
        top_letters = staticmethod(counts.top_letters)
        weighted_trinucleotides = staticmethod(counts.weighted_trinucleotides)
        word_entries = staticmethod(counts.word_entries)
        z_curve = staticmethod(counts.z_curve)


@cache
def counting_kernels(backend: "Kernels") -> "CountingKernels":
    """Those for the same instructions as a job's `kernels`. As there, each waits to be chosen."""
    match vars(backend)["__name__"].rpartition(".")[2]:
        case "_avx512":
            from . import _counts_avx512 as module
        case "_avx2":
            from . import _counts_avx2 as module  # type: ignore[no-redef]
        case "reference":
            from .reference import counts as module  # type: ignore[no-redef]
        case _:
            from . import _counts as module  # type: ignore[no-redef]
    return cast("CountingKernels", module)

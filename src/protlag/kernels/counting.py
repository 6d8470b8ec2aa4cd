"""Choose between the compiled counting kernels and their numpy reference."""

from typing import TYPE_CHECKING, cast

from . import _counts

if TYPE_CHECKING:
    from .backends import Kernels
    from .reference import counts

    class CountingKernels:
        """Either module. The reference states each signature once."""

        near_word_counts = staticmethod(counts.near_word_counts)
        word_entries = staticmethod(counts.word_entries)


def counting_kernels(backend: "Kernels") -> "CountingKernels":
    """Those that go with a job's `kernels`. Only the reference has its own."""
    return cast("CountingKernels", getattr(backend, "counts", _counts))

"""The kernels of shares. Each backend has an extension for them, loaded only to explain."""

from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from .reference import shares

    class ShareKernels:
        """Any backend's module. The reference states each signature once."""

        lookup_shares = staticmethod(shares.lookup_shares)
        product_shares = staticmethod(shares.product_shares)
        profile_shares = staticmethod(shares.profile_shares)
        word_shares = staticmethod(shares.word_shares)


def load_share_kernels(backend: str) -> "ShareKernels":
    """Of a backend that `load_backend` has accepted, and that this CPU therefore runs."""
    match backend:
        case "avx512":
            from . import _shares_avx512 as module
        case "avx2":
            from . import _shares_avx2 as module  # type: ignore[no-redef]
        case "neon":
            from . import _shares_neon as module  # type: ignore[no-redef]
        case "portable":
            from . import _shares_portable as module  # type: ignore[no-redef]
        case _:
            from .reference import shares as module  # type: ignore[no-redef]
    return cast("ShareKernels", module)

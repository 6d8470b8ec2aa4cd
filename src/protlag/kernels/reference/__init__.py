"""The kernels in numpy: the statement of what each computes, and the check on the compiled ones."""

from .profiles import profile_products
from .sequences import (
    count_unknown,
    lagged_lookups,
    pseudo_composition,
    scale_products,
    word_counts,
)

__all__ = [
    "count_unknown",
    "lagged_lookups",
    "profile_products",
    "pseudo_composition",
    "scale_products",
    "word_counts",
]

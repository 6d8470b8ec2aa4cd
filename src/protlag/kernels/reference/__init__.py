"""The kernels in numpy: the statement of what each computes, and the check on the compiled ones."""

from . import properties
from .profiles import (
    group_differences,
    mean_differences,
    narrow_scores,
    profile_products,
    range_sums,
    residue_sums,
    signed_means,
    trigram_sums,
)
from .row_scaling import pseudo_composition, rescale_counts, standard_scores
from .sequences import class_patterns, count_unknown, lagged_lookups, scale_products, word_counts
from .spans import update_pairs, update_products, update_words

__all__ = [
    "class_patterns",
    "count_unknown",
    "group_differences",
    "lagged_lookups",
    "mean_differences",
    "narrow_scores",
    "profile_products",
    "properties",
    "pseudo_composition",
    "range_sums",
    "rescale_counts",
    "residue_sums",
    "scale_products",
    "signed_means",
    "standard_scores",
    "trigram_sums",
    "update_pairs",
    "update_products",
    "update_words",
    "word_counts",
]

"""Encode records that are in memory."""

from typing import TYPE_CHECKING, Any, Unpack

from ..batches import Profiles
from ..descriptors.options import RunOptions, check_option_names
from ..descriptors.run import collect
from ..io.output.rows import Rows
from ..notices import Notices
from .features import Features, pandas_index
from .plan import Descriptors, Plan, RecipeSource

if TYPE_CHECKING:
    import pandas


def encode(
    data: Any,
    *descriptors: Descriptors,
    recipe: RecipeSource = None,
    annotations: Any = None,
    **options: Unpack[RunOptions],
) -> Features:
    """The descriptors' values side by side, with the records' ids and the columns' names.

    Without descriptors, `Profiles` get `PSSMDT()` and sequences get `PseAAC()`. `recipe` names an
    earlier output, whose descriptors and policies are used; `annotations` is the table it may need.
    """
    check_option_names(options, "encode")
    plan = Plan(descriptors, options, recipe, annotations)
    plan.suit("profiles" if isinstance(data, Profiles) else "sequences")
    with Notices() as notices:
        batch, single = collect(data, plan.descriptors, plan.options, notices)
        plan.check_records(batch, None, notices)
        rows = plan.encode(batch, plan.options, notices)
    index = pandas_index(data, single)
    if index is not None and rows.kept is not None:
        index = index[rows.kept]
    return as_features(rows, list(plan.columns), index)


def as_features(rows: Rows, columns: list[str], index: "pandas.Index | None" = None) -> Features:
    labels, filled = rows.fields.get("label"), rows.fields.get("filled")
    return Features(rows.ids, columns, rows.values, labels, filled, index)

"""Encode records that are in memory."""

from typing import Any, Unpack

from ..batches import Profiles
from ..descriptors.options import RunOptions, check_option_names
from ..descriptors.run import collect
from ..io.output.rows import Rows
from ..notices import Notices
from .features import Features
from .plan import Descriptors, Plan, RecipeSource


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
        batch, _ = collect(data, plan.descriptors, notices)
        plan.check_sources(batch, notices)
        return as_features(plan.encode(batch, plan.options, notices), list(plan.columns))


def as_features(rows: Rows, columns: list[str]) -> Features:
    fields = rows.fields
    return Features(rows.ids, columns, rows.values, fields.get("label"), fields.get("filled"))

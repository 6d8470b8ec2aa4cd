"""Find the columns to draw, and the one or two groups of rows."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..descriptors import Descriptor
from ..errors import InputError, ParameterError
from ..io.delimited import as_number
from ..kernels import Floats
from ..pipeline import Features, encode
from .canvas import printable

Columns = dict[int, tuple[str, ...]]  # by number, with the parts of each one's label


class Group(NamedTuple):
    name: str
    rows: Floats

    def mean(self) -> Floats:
        """Over the records in which each value is defined."""
        defined = ~np.isnan(self.rows)
        counts = defined.sum(axis=0)
        return self.rows.sum(axis=0, where=defined) / np.where(counts, counts, np.nan)


def pooled_deviation(groups: Sequence[Group]) -> Floats:
    """The sample standard deviation of each value about its own group's mean."""
    squares = sum(np.nansum((group.rows - group.mean()) ** 2, axis=0) for group in groups)
    freedom = sum(np.maximum((~np.isnan(group.rows)).sum(axis=0) - 1, 0) for group in groups)
    return np.sqrt(squares / np.where(freedom, freedom, np.nan))


def as_features(
    data: object, descriptor: Descriptor | str | None, default: Descriptor, *beside: Descriptor
) -> Features:
    if not isinstance(data, Features):
        return encode(data, descriptor or default, *beside)
    if descriptor is not None:
        raise ParameterError("these are features already, so they take no descriptor")
    return data


def find_columns(columns: Sequence[str], label: str) -> dict[str, Columns]:
    """For each descriptor, the columns whose label has this pattern, and what its groups hold."""
    pattern = re.compile(rf"([^.]+)\.{label}")
    found: dict[str, Columns] = {}
    for column, match in enumerate(map(pattern.fullmatch, columns)):
        if match:
            found.setdefault(match[1], {})[column] = match.groups("")[1:]
    return found


def split(
    features: Features, values: Floats, labels: ArrayLike | None, groups: Sequence[object] | None
) -> list[Group]:
    """Two groups if the rows have labels that differ, or else one. `values` has a row for each."""
    labels = features.labels if labels is None else labels
    if labels is None:
        if groups is not None:
            raise ParameterError("groups are chosen by label, and these records have no labels")
        alone = len(features) == 1
        return [_group(features.ids[0] if alone else "mean", values, counted=not alone)]
    labels = np.asarray(labels).astype(str)
    if labels.shape != (len(features),):
        raise ParameterError(f"there are {len(features):,} records, but {labels.size:,} labels")
    present = sorted(set(labels.tolist()), key=_rank)
    if groups is None and len(present) == 1:
        alone = len(features) == 1
        return [_group(features.ids[0] if alone else present[0], values, counted=not alone)]
    # Descending, so that a difference is 1 minus 0, or positive minus negative.
    chosen = present[::-1] if groups is None else list(map(str, groups))
    if len(chosen) != 2 or len(set(chosen).intersection(present)) != 2:
        shown = printable(", ".join(map(repr, present)), 200)
        raise ParameterError(f"groups (--groups) must name two of the labels, which are {shown}")
    return [_group(name, values[labels == name], counted=True) for name in chosen]


def _rank(label: str) -> tuple[float, str, str]:
    """Numbers and bare signs by value, and then text in alphabetical order."""
    number = as_number(label + "1" * (label in ("+", "-")))
    return np.inf if number is None or np.isnan(number) else number, label.casefold(), label


def _group(name: str, rows: Floats, counted: bool) -> Group:
    rows = rows[~np.isnan(rows).all(axis=1)]
    if not len(rows):
        raise InputError(f"there is nothing to draw for {name!r}: no value is defined")
    return Group(printable(name) + f" (n = {len(rows):,})" * counted, rows)

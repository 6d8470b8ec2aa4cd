"""Take the records, and any ids, out of the containers that users hold them in."""

from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from copy import deepcopy
from itertools import islice
from typing import Any

import numpy as np

from ..errors import InputError, ParameterError
from .facts import Facts, Objects
from .headings import (
    ID_HEADINGS,
    MORE_ID_HEADINGS,
    SAMPLE_ROWS,
    find_heading,
    named_sequence_columns,
    plain_heading,
)

MISSING_CELLS = ("None", "nan", "<NA>", "NaT")


def open_container(
    data: Any, headings: Sequence[str] | None = None
) -> tuple[tuple[Any, ...], list[str] | None]:
    """The records, and their ids if there are any.

    A frame's column is the one with one of `headings`, or else the one called sequences.
    """
    ids = None
    if isinstance(data, list | tuple):
        return tuple(data), ids
    if isinstance(data, Mapping):
        return tuple(data.values()), list(map(str, data))
    if hasattr(data, "columns"):
        names = list(getattr(data, "column_names", data.columns))
        column = _column_of(data, names, headings)
        has_named_rows = hasattr(getattr(data, "index", None), "str")  # of pandas, with text
        more = () if headings or has_named_rows else MORE_ID_HEADINGS
        id_column = find_heading(names, ID_HEADINGS + more)
        if id_column not in (None, column):
            ids = list(map(str, data[names[id_column]]))
        data = data[names[column]]
    if isinstance(data, Set) or not isinstance(data, Iterable):
        raise InputError(f"expected one record, or several in order, not {type(data).__name__}")
    if ids is None and hasattr(data, "iloc"):
        ids = list(map(str, data.index))  # type: ignore[attr-defined]
    if isinstance(data, np.ndarray) and data.shape[1:] == (1,):
        data = data[:, 0]
    for method in ("to_list", "to_pylist"):
        if hasattr(data, method):
            return tuple(getattr(data, method)()), ids
    # A generator may yield one buffer again and again.
    return tuple(data if isinstance(data, Collection) else map(_own_copy, data)), ids


def facts_of_frame(frame: Any, label: str | None, keep: Sequence[str]) -> Facts:
    """These columns as the text that the frame's file would hold."""
    if not hasattr(frame, "columns"):
        kind = type(frame).__name__
        raise ParameterError(f"label= and keep= name columns of a data frame, and this is a {kind}")
    names = list(getattr(frame, "column_names", frame.columns))

    def texts_of(name: str) -> Objects:
        found = names.index(name) if name in names else find_heading(names, [plain_heading(name)])
        if found is None:
            raise InputError(f"no column is called {name!r}: there are {names}")
        cells, _ = open_container(frame[names[found]])
        return np.array(list(map(_cell_text, cells)), object)

    kept = {name: texts_of(name) for name in keep}
    return Facts(label=None if label is None else texts_of(label), kept=kept or None)


def _cell_text(cell: object) -> str:
    return "" if not isinstance(cell, str) and str(cell) in MISSING_CELLS else str(cell)


def _own_copy(item: object) -> object:
    return item if isinstance(item, str | bytes) else deepcopy(item)


def _column_of(frame: Any, names: list[object], headings: Sequence[str] | None) -> int:
    def cells_of(column: int) -> list[str]:
        return list(map(str, islice(frame[names[column]], SAMPLE_ROWS)))

    if len(names) == 1:
        return 0
    if headings:
        columns = [column for column in [find_heading(names, headings)] if column is not None]
    else:
        columns = named_sequence_columns(names, cells_of)
    if len(columns) != 1 or names.count(names[columns[0]]) > 1:
        raise InputError(f"this table has the columns {names}: pass the one to encode")
    return columns[0]

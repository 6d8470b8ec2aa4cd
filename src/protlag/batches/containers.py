"""Take the records, and any ids, out of the containers that users hold them in."""

from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Any

import numpy as np

from ..errors import InputError

# Headings that are recognised, best first, ignoring case, blanks and punctuation
SEQUENCE_HEADINGS = (
    *("sequence", "seq", "sequences", "proteinsequence", "aasequence", "aminoacidsequence"),
    *("peptidesequence", "aaseq", "proteinseq", "peptide"),
)
ID_HEADINGS = (
    *("id", "entry", "accession", "identifier", "seqid", "sequenceid", "proteinid", "uniprotid"),
    *("uniprot", "name", "entryname", "header"),
)


def find_heading(headings: Sequence[Any], wanted: Sequence[str]) -> int | None:
    plain = ["".join(filter(str.isalnum, str(heading))).lower() for heading in headings]
    return next((plain.index(name) for name in wanted if name in plain), None)


def open_container(data: Any, headings: Sequence[str]) -> tuple[tuple[Any, ...], list[str] | None]:
    """The records, and their ids if the container has any. `headings` can pick a frame's column."""
    ids = None
    if isinstance(data, list | tuple):
        return tuple(data), ids
    if isinstance(data, Mapping):
        return tuple(data.values()), list(map(str, data))
    if hasattr(data, "columns"):
        names = list(getattr(data, "column_names", data.columns))
        column = 0 if len(names) == 1 else find_heading(names, headings)
        if column is None or names.count(names[column]) > 1:
            raise InputError(f"this table has the columns {names}: pass the one to encode")
        id_column = find_heading(names, ID_HEADINGS)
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
    return tuple(data), ids

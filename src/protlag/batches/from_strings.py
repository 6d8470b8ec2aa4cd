"""Sequences from strings, in whatever holds them."""

import re
from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from typing import Any

import numpy as np

from ..errors import InputError
from ..kernels import Mark, Marks, _pack
from ..limits import MAX_RECORD_LENGTH
from ..report import Report
from .cleaning import TOO_LONG, Survey, clean, survey
from .containers import facts_of_frame, open_container
from .facts import names_to_keep
from .headings import ID_HEADINGS, SEQUENCE_HEADINGS, find_heading
from .lookalikes import shorten
from .profiles import Profiles
from .sequences import Sequences

MAY_BE_FIELD = re.compile("(?i)seq|peptide").search


def as_sequences(
    data: Any,
    *,
    alphabet: str | None = None,
    label: str | None = None,
    keep: str | Iterable[str] | None = None,
) -> Sequences:
    """Check and pack one sequence or many, so that several descriptors need not each do so.

    Parameters
    ----------
    data : str, or a collection of them
        A string, bytes or a Biopython record; a list, array, Series or generator of those; a
        mapping from ids to them; or a data frame with a column of sequences, and perhaps of ids.
    alphabet : {"protein", "dna", "rna"}, optional
        What the letters are, in place of a guess from the first records.
    label : str, optional
        A data frame's column of labels.
    keep : list of str, optional
        Further columns of a data frame, which are carried to every output as text.

    Returns
    -------
    Sequences
        A copy in capitals, without white space, gaps or a final `*`.

    Examples
    --------
    >>> peptides = protlag.as_sequences({"magainin": "GIGKFLHSAK", "aurein": "glfdiikkia*"})
    >>> peptides.ids, peptides[1]
    (['magainin', 'aurein'], 'GLFDIIKKIA')
    """
    with Report() as report:
        batch, _ = collect_sequences(data, report, alphabet)
    if label is None and not keep:
        return batch
    given = facts_of_frame(data, label, names_to_keep(keep))
    return replace(batch, facts=replace(batch.facts, label=given.label, kept=given.kept))


def collect_sequences(
    data: Any, report: Report, alphabet: str | None = None
) -> tuple[Sequences, bool]:
    """The batch, and whether `data` was a single record."""
    if not (single := isinstance(data, str)):
        if isinstance(data, Sequences):
            return data, False
        if isinstance(data, Profiles):
            return data.sequences, False
        if getattr(data, "shape", None) == ():
            data = data.item()
        single = isinstance(data, str | PathLike) or _is_record(data)
    items, ids = ((data,), None) if single else open_container(data)
    if ids and len(ids) < 100 and MAY_BE_FIELD("".join(ids)) and not hasattr(data, "columns"):
        _refuse_fields(ids)
    names = ids or range(len(items))
    try:
        letters, offsets, marks = _pack.pack_letters(items)
    except (TypeError, UnicodeError):
        names = ids or [str(getattr(item, "id", number)) for number, item in enumerate(items)]
        items = tuple(map(_text_of, items, names))
        letters, offsets, marks = _pack.pack_letters(items)
    batch = Sequences(letters, offsets, names)
    if len(letters) > MAX_RECORD_LENGTH and batch.lengths.max() > MAX_RECORD_LENGTH:
        raise batch.error(int(batch.lengths.argmax()), TOO_LONG)
    found = survey(batch, marks, alphabet)
    batch.kind = found.kind
    if marks is not None:
        batch = _cleaned(batch, marks, found, items, report)
    return batch, single


def _refuse_fields(keys: list[str]) -> None:
    """A mapping such as {"name": ..., "sequence": ...} is one record's fields, and holds no ids."""
    if (column := find_heading(keys, SEQUENCE_HEADINGS)) is not None:
        is_field = keys[column].lower() in ("sequence", "seq") and len(keys) > 1
        if is_field or find_heading(keys, ID_HEADINGS) is not None:
            cause = f"the keys {shorten(str(keys))} look like the fields of one record, not ids"
            raise InputError(f"{cause}; pass its {keys[column]!r} alone, or {{id: sequence}}")


def _cleaned(
    batch: Sequences, marks: Marks, found: Survey, texts: tuple[str | bytes, ...], report: Report
) -> Sequences:
    def text_of(index: int) -> bytes:
        return _text_of(texts[index], str(batch.names[index]))

    cleaned, faults = clean(batch, marks, found, text_of, report)
    causes = {index: fault.cause for index, fault in faults.items()}
    # A file's name would pass for letters and gaps, so a dot is none here.
    for index in np.flatnonzero(marks["bits"] & (Mark.DOT | Mark.STRAY) != 0)[:1].tolist():
        text = text_of(index).decode(errors="backslashreplace")
        cause = causes.get(index, "'.' has no place in a string of residues")
        if "has no place" in cause or re.search(r"[>/]|\.[a-z]", text):
            cause = cause.partition("; remove")[0]
            advice = "To read a file, use protlag.read_sequences"
            causes[index] = f"{shorten(text)!r} is not a sequence: {cause}. {advice}"
    if causes:
        raise batch.error(min(causes), causes[min(causes)])
    return cleaned


def _is_record(item: Any) -> bool:
    """Bytes, or Biopython's Seq or SeqRecord. A table can have a column called `seq`, too."""
    return (
        isinstance(item, bytes | bytearray)
        or hasattr(type(item), "__bytes__")
        or hasattr(type(item), "seq")
    )


def _text_of(item: Any, name: str) -> bytes:
    item = getattr(item, "seq", item)
    if isinstance(item, str):
        return item.encode(errors="backslashreplace")
    if isinstance(item, PathLike):
        raise InputError("this is a path: read it first, with protlag.read_sequences", item)
    if _is_record(item):
        return bytes(item)
    what = repr(item) if item is None or isinstance(item, float) else type(item).__name__
    raise InputError(f"expected a sequence, not {what}", record=name)

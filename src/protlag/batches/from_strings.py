"""Sequences from strings, in whatever holds them."""

from os import PathLike
from typing import Any

from ..errors import InputError
from ..kernels import _pack
from ..limits import MAX_RECORD_LENGTH
from ..notices import Notices, Oddity
from .containers import SEQUENCE_HEADINGS, open_container
from .profiles import Profiles
from .sequences import Sequences

GAPS_DROPPED = Oddity("gaps", "with alignment gaps, which were dropped")


def as_sequences(data: Any) -> Sequences:
    """Pack one sequence or many. Gaps are dropped, with a warning."""
    with Notices() as notices:
        return collect_sequences(data, notices)[0]


def collect_sequences(data: Any, notices: Notices) -> tuple[Sequences, bool]:
    """The batch, and whether `data` was a single record."""
    if isinstance(data, Sequences):
        return data, False
    if isinstance(data, Profiles):
        return data.sequences, False
    if getattr(data, "shape", None) == ():
        data = data.item()
    single = isinstance(data, str | PathLike) or _is_record(data)
    items, ids = ((data,), None) if single else open_container(data, SEQUENCE_HEADINGS)
    names = ids or range(len(items))
    try:
        letters, offsets, oddities = _pack.pack_letters(items)
    except (TypeError, UnicodeError):
        names = ids or [str(getattr(item, "id", number)) for number, item in enumerate(items)]
        items = tuple(map(_text_of, items, names))
        letters, offsets, oddities = _pack.pack_letters(items)
    batch = Sequences(letters, offsets, names)
    for index, dropped, stray in oddities:
        if dropped != _pack.GAP or stray is not None:
            raise batch.error(index, _why_not_a_sequence(items[index]))
        notices.add(GAPS_DROPPED, [str(names[index])])
    if len(letters) > MAX_RECORD_LENGTH and batch.lengths.max() > MAX_RECORD_LENGTH:
        cause = f"longer than the limit of {MAX_RECORD_LENGTH:,} residues"
        raise batch.error(int(batch.lengths.argmax()), cause)
    return batch, single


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


def _why_not_a_sequence(item: str | bytes) -> str:
    text = item if isinstance(item, str) else item.decode(errors="backslashreplace")
    position, character = next(
        (position, character)
        for position, character in enumerate(text, 1)
        if not (character.isascii() and character.isalpha())
        and character not in "*- \t\n\v\f\r\xa0"
    )
    shown = text if len(text) <= 60 else text[:57] + "..."
    return (
        f"{shown!r} is not a sequence: it has {character!r} at position {position}. "
        "To read a file, use protlag.read_sequences"
    )

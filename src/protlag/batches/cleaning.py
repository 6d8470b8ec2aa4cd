"""From scanned text to clean sequences, by the same rules for files and for strings."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..kernels import Bytes, Integers, Mark, Marks
from ..limits import MAX_RECORD_LENGTH
from ..report import Report, WarningKind
from .base import offsets_of
from .lookalikes import (
    IF_PROTEIN,
    STATES_ONLY,
    THREE_LETTER_CODES,
    THREE_LETTERS,
    Context,
    Fault,
    find_fault,
    find_parts,
    spells_three_letter_codes,
)
from .sequences import Sequences
from .states import looks_like_states
from .views import PADDING

TOO_LONG = f"longer than the limit of {MAX_RECORD_LENGTH:,} residues"
FIRST_LETTERS, SAMPLE_LETTERS, SAMPLE_RECORDS = 256, 1 << 16, 1000
# Less than both of these could as well be a few peptides rich in A, C, G and T.
ENOUGH_IN_ALL, ENOUGH_IN_ONE = 60, 20
BASES = b"ACGTUN"
NO_BASES = b"EFILPQ"  # no code for any base, and a third of a typical protein
NO_STATES = re.compile(b"[AFKNQRVWY]")
LONGEST_WORD = 20
GAPS = Mark.END_GAP | Mark.INNER_GAP

WARNINGS = {
    GAPS: WarningKind("gaps", "with alignment gaps, which were dropped"),
    Mark.NUMBERING: WarningKind("digits", "with digits, which were dropped"),
    Mark.BASES: WarningKind("bases", "that may be DNA or RNA, among proteins"),
}
PADDED = WarningKind(
    "padded", "padded with gaps to the length of the rest; padding is masked in place"
)


class Survey(NamedTuple):
    """What the first records of a file or a collection say about all of them."""

    kind: str | None = None  # "protein" or "nucleotide", if that is clear
    is_stated: bool = False  # by the user, so that nothing is to be guessed from the letters
    window: int | None = None  # the length that all share, if gaps at their ends count
    is_small: bool = False  # whether they are written in small letters


def survey(batch: Sequences, marks: Marks | None, alphabet: str | None) -> Survey:
    """Look at the first records. A set that holds no residues is refused."""
    window, is_small = None, False
    if marks is not None:
        offsets, first = batch.offsets[: SAMPLE_RECORDS + 1], marks[:SAMPLE_RECORDS]
        lengths = offsets[1:] - offsets[:-1]
        if np.count_nonzero(first["bits"]):
            small = np.count_nonzero(first["bits"] & Mark.SMALL)
            is_small = bool(10 * small >= 9 * np.count_nonzero(lengths))
            window = _window(lengths[lengths > 0], first[lengths > 0])
        else:
            window = _shared_length(lengths[lengths > 0])
    if alphabet:
        return Survey(_stated_kind(alphabet), True, window, is_small)
    start = batch.letters[:FIRST_LETTERS].tobytes()
    if start[:3].decode() in THREE_LETTER_CODES:
        speaks_for_itself = marks is not None and marks["bits"][0] & Mark.DOUBTFUL
        sequences = [text[:300] for text in batch[:SAMPLE_RECORDS] if text]
        if not speaks_for_itself and spells_three_letter_codes(sequences):
            raise batch.error(0, f"{THREE_LETTERS}; if these are one-letter codes, {IF_PROTEIN}")
    if _may_be_states(start) and looks_like_states(
        batch.letters[:SAMPLE_LETTERS].tobytes().decode()
    ):
        raise batch.error(0, STATES_ONLY)
    kind = "protein" if _cannot_be_bases(start) else guess_kind(batch.letters, batch.offsets)
    return Survey(kind, False, window, is_small)


def plain_kind(letters: bytes, bits: int, alphabet: str | None) -> str | None:
    """The kind of a lone record, unless `survey` or `clean` could have more to say of it."""
    if not letters or bits not in (0, Mark.BASES):
        return None
    if alphabet:
        return _stated_kind(alphabet)
    start = letters[:FIRST_LETTERS]
    if start[:3].decode() in THREE_LETTER_CODES or _may_be_states(start):
        return None
    kind = (
        "protein" if _cannot_be_bases(start) else _kind_of(letters[:SAMPLE_LETTERS], len(letters))
    )
    return None if bits and kind == "protein" else kind


def _stated_kind(alphabet: str) -> str:
    return "protein" if alphabet == "protein" else "nucleotide"


def _cannot_be_bases(start: bytes) -> bool:
    return 5 * _count(start, NO_BASES) >= len(start) > 0


def _may_be_states(start: bytes) -> bool:
    return len(start) >= ENOUGH_IN_ALL and not NO_STATES.search(start)


def guess_kind(letters: Bytes, offsets: Integers) -> str | None:
    """Protein or nucleotide, if the first letters make that clear."""
    longest = np.diff(offsets[:SAMPLE_RECORDS]).max(initial=0)
    return _kind_of(letters[:SAMPLE_LETTERS].tobytes(), longest)


def _kind_of(sample: bytes, longest: int) -> str | None:
    if not _is_mostly_bases(sample):
        return "protein" if 50 * _count(sample, NO_BASES) >= len(sample) else None
    # Poly-A and (GA)n are proteins, too.
    common = sum(20 * _count(sample, base) >= len(sample) for base in (b"A", b"C", b"G", b"TU"))
    is_enough = len(sample) >= ENOUGH_IN_ALL or longest >= ENOUGH_IN_ONE
    return "nucleotide" if is_enough and common >= 3 else None


def clean(
    batch: Sequences, marks: Marks, found: Survey, text_of: Callable[[int], bytes], report: Report
) -> tuple[Sequences, dict[int, Fault]]:
    """The batch with its kind and its padding, and the faults by record."""
    batch = replace(batch, kind=found.kind)
    # Few records have any mark, so all that follows looks only at those.
    odd = (marks["bits"] != Mark.SMALL * found.is_small).nonzero()[0]
    faults = _find_faults(batch, odd, marks[odd], found, text_of) if len(odd) else {}
    if len(batch.letters) > MAX_RECORD_LENGTH:
        too_long = np.flatnonzero(batch.lengths > MAX_RECORD_LENGTH).tolist()
        faults |= dict.fromkeys(too_long, Fault(TOO_LONG))
    if faults:
        odd = np.setdiff1d(odd, list(faults))
    return _mended(batch, odd, marks[odd], found, report) if len(odd) else batch, faults


def _find_faults(
    batch: Sequences, odd: Integers, marks: Marks, found: Survey, text_of: Callable[[int], bytes]
) -> dict[int, Fault]:
    """`marks` are those of the `odd` records."""
    bits, lengths, faults = marks["bits"], _lengths_of(batch, odd), {}
    is_doubtful = bits & (Mark.DOUBTFUL | Mark.STRAY | Mark.PARTS) != 0
    if not found.is_small:
        is_doubtful |= (bits & Mark.SMALL != 0) & (lengths <= LONGEST_WORD)
    first = map(text_of, range(min(len(batch), 20)))
    is_aligned = bool((bits & Mark.INNER_GAP).any()) and _is_alignment(list(first))
    has_small_tripeptides = found.is_small and 3 in np.delete(batch.lengths, odd[is_doubtful])
    context = Context(found.is_stated, found.is_small, is_aligned, has_small_tripeptides)
    for index, (own, place, *_) in zip(
        odd[is_doubtful].tolist(), marks[is_doubtful].tolist(), strict=True
    ):
        text = text_of(index)
        stray = len(_decode(text[:place])) if own & Mark.STRAY else None
        fault = find_fault(_decode(text), stray, context)
        if not fault and own & Mark.PARTS and not found.is_stated:
            fault = find_parts(_decode(text))
        if fault:
            faults[index] = fault
    return faults


def _mended(
    batch: Sequences, odd: Integers, marks: Marks, found: Survey, report: Report
) -> Sequences:
    """The batch with padding in its place. What was dropped from the `odd` records is reported."""
    bits, lengths = marks["bits"], _lengths_of(batch, odd)
    lacking = (found.window or -1) - _full_lengths(lengths, marks)

    def for_all(values: NDArray[np.bool_] | Integers) -> Integers:
        spread = np.zeros(len(batch), np.int64)
        spread[odd] = values
        return spread

    def warn(kind: WarningKind, is_so: NDArray[np.bool_]) -> None:
        report.add(kind, (str(batch.names[index]) for index in odd[is_so]), int(is_so.sum()))

    if found.kind != "protein" or found.is_stated:
        bits &= ~Mark.BASES
    for place in np.flatnonzero(bits & Mark.BASES).tolist():
        if not _is_mostly_bases(batch[odd[place]].encode()):
            bits[place] &= ~Mark.BASES
    had_stop = bits & Mark.STOP != 0
    if (is_cut := had_stop & (lacking == 1)).any():  # where it fills a window, * is padding
        letters = np.insert(batch.letters, batch.offsets[odd[is_cut] + 1], ord("*"))
        batch = replace(batch, letters=letters, offsets=batch.offsets + offsets_of(for_all(is_cut)))
    if (had_stop := had_stop & ~is_cut).any():
        batch = replace(batch, facts=replace(batch.facts, had_stop=for_all(had_stop) > 0))
    has_end_gaps = (bits & (GAPS | Mark.NUMBERING) == Mark.END_GAP) & (lengths > 0)
    if (is_padded := has_end_gaps & (lacking == is_cut)).any():
        bits[is_padded] &= ~GAPS
        before, after = (for_all(marks[end] * is_padded) for end in ("gaps_before", "gaps_after"))
        batch = _with_padding(batch, before, after)
        warn(PADDED, is_padded)
    for wanted, kind in WARNINGS.items():
        warn(kind, bits & wanted != 0)
    return batch


def _lengths_of(batch: Sequences, records: Integers) -> Integers:
    return batch.offsets[records + 1] - batch.offsets[records]


def _is_alignment(texts: list[bytes]) -> bool:
    """Whether they have one width, with or without insertions, and gaps in different places."""
    rows = [b"".join(text.split()) for text in texts]
    matches = [re.sub(rb"[a-z.]", b"", row) for row in rows]
    is_even = len(set(map(len, rows))) == 1 or len(set(map(len, matches))) == 1
    return is_even and len({row.find(b"-") for row in rows}) > 1


def _decode(text: bytes) -> str:
    return text.decode(errors="surrogateescape")


def _count(letters: bytes, wanted: bytes) -> int:
    return len(letters) - len(letters.translate(None, wanted))


def _is_mostly_bases(letters: bytes) -> bool:
    return 10 * _count(letters, BASES) >= 9 * len(letters)


def _full_lengths(lengths: Integers, marks: Marks) -> Integers:
    return lengths + marks["gaps_before"] + marks["gaps_after"]


def _window(lengths: Integers, marks: Marks) -> int | None:
    """The length that records share with their padding, unless inner gaps show an alignment."""
    if (marks["bits"] & Mark.INNER_GAP).any():
        return None
    full, had_stop = _full_lengths(lengths, marks), marks["bits"] & Mark.STOP != 0
    if usual := _shared_length(full[~had_stop]):  # a final * may be what a record lacks of it
        full += had_stop & (full == usual - 1)
    return _shared_length(full)


def _shared_length(lengths: Integers) -> int | None:
    """That of nine in ten."""
    if len(lengths) < 2:
        return int(lengths[0]) if len(lengths) else None
    usual = int(np.sort(lengths)[len(lengths) // 2])
    return usual if 10 * np.count_nonzero(lengths == usual) >= 9 * len(lengths) else None


def _with_padding(batch: Sequences, before: Integers, after: Integers) -> Sequences:
    places = np.stack([batch.offsets[:-1], batch.offsets[1:]], 1).ravel()
    letters = np.insert(batch.letters, places.repeat(np.stack([before, after], 1).ravel()), PADDING)
    facts = replace(batch.facts, padding=before + after, padding_before=before)
    offsets = batch.offsets + offsets_of(before + after)
    return replace(batch, letters=letters, offsets=offsets, facts=facts)


def without_padding(batch: Sequences) -> Sequences:
    if batch.facts.padding is None:
        return batch
    before, after = batch.padding
    facts = replace(batch.facts, padding=None, padding_before=None)
    lengths = batch.lengths - before - after
    offsets = offsets_of(lengths)
    positions = np.repeat(batch.offsets[:-1] + before - offsets[:-1], lengths)
    letters = batch.letters[positions + np.arange(len(positions))]
    return replace(batch, letters=letters, offsets=offsets, facts=facts)


def without_written_padding(batch: Sequences, report: Report) -> Sequences:
    """As if no gap or final `*` had been taken for padding. Windows that were cut keep theirs."""
    if batch.facts.parent is not None:
        return batch
    report.forget(PADDED.name)
    batch = without_padding(batch)
    is_stop = batch.lengths > 0
    is_stop[is_stop] = batch.letters[batch.offsets[1:][is_stop] - 1] == ord("*")
    if batch.facts.had_stop is not None:  # these have lost theirs already
        is_stop &= ~batch.facts.had_stop
    letters = np.delete(batch.letters, batch.offsets[1:][is_stop] - 1)
    return replace(batch, letters=letters, offsets=batch.offsets - offsets_of(is_stop))

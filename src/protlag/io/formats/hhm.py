"""HH-suite's .hhm."""

import re

import numpy as np

from ...kernels import _scan
from ...tables.blosum import log_odds
from ..files import InputFile
from ..options import ReadOptions
from ..records import COLUMNS, Parser, Profile
from .sections import Fault, check_model_is_whole, end_of_model, header_word, section_parser

# The null model, the columns, and the two lines on the start state
HEADING = re.compile(rb"\nNULL([^\n]*+)\s++HMM([^\n]*+)\s++M->M[^\n]*+\s++[^\n]*+")
LETTER = re.compile(rb"\n([A-Za-z-]) ")
ROW_SIZE = 32  # position, 20 emissions, alignment column, 7 transitions and 3 Neff
NEFF = 29


def parser(file: InputFile, options: ReadOptions) -> Parser:
    return section_parser(b"HHsearch", _parse)


def _parse(text: bytes) -> Profile:
    name, heading = header_word(text, b"NAME"), HEADING.search(text)
    if not heading:
        raise Fault("truncated or damaged: expected the lines NULL and HMM", 0, name)
    null, columns = _scan.scan_numbers(heading[1])[0], b"".join(heading[2].split())
    if (
        len(null) != 20
        or null.min() < 0
        or null.max() > 30_000
        or sorted(columns) != sorted(COLUMNS)
    ):
        raise Fault("NULL and HMM must each cover the 20 amino acids", heading.start(1), name)

    start, end = heading.end(), end_of_model(text, heading.end())
    parts = LETTER.split(text[start:end])
    letters, length = b"".join(parts[1::2]).upper().replace(b"-", b"X"), len(parts) // 2
    check_model_is_whole(text, end, length)
    values, _ = _scan.scan_numbers(b" ".join(parts[::2]))
    rows = values.reshape(-1, ROW_SIZE) if len(values) == length * ROW_SIZE else None
    if rows is None or (rows[:, 0] != np.arange(1, length + 1)).any():
        raise _first_bad_row(parts, start, name)

    order = [columns.index(letter) for letter in COLUMNS]
    emissions, null = rows[:, 1:21].take(order, axis=1), null[order]
    frequencies, never = np.exp2(emissions.clip(-1000, 99_999) / -1000), np.isinf(emissions)
    wrong = (abs(frequencies.sum(axis=1) - 1) > 0.02) | np.isinf(rows[:, NEFF])
    if wrong.any():
        row = int(wrong.argmax())
        cause = f"the probabilities of row {row + 1} do not sum to 1, or it has no Neff"
        raise Fault(cause, _place_of(row, parts, start), name)
    # hhmake does not always write PCT, but pseudocounts leave no probability at 0.
    if never.any() and not re.search(rb"\nPCT +true", text[:start]):
        weight = (rows[:, NEFF, None] / 1000 - 1).clip(0)
        scores = log_odds(frequencies, weight, np.exp2(null / -1000))
    else:
        scores = (null - np.minimum(emissions, emissions[~never].max())) / 500
    return Profile("hhm", letters, scores.tobytes(), name=name)


def _place_of(row: int, parts: list[bytes], start: int) -> int:
    return start + sum(map(len, parts[: 2 * row + 1 : 2])) + 3 * row + 1


def _first_bad_row(parts: list[bytes], start: int, name: str | None) -> Fault:
    for row, part in enumerate(parts[2::2]):
        values, end = _scan.scan_numbers(part)
        if len(values) != ROW_SIZE or end < len(part) or values[0] != row + 1:
            cause = f"expected position {row + 1} and {ROW_SIZE - 1} more numbers"
            return Fault(cause, _place_of(row, parts, start), name)
    return Fault("expected the first row", start, name)

"""HH-suite's .hhm."""

import re

import numpy as np

from ...kernels import _scan
from ...tables.blosum import log_odds
from ..files import InputFile
from ..options import ReadOptions
from ..records import COLUMNS, Parser, Profile, order_of
from .sections import ParseError, section_parser
from .states import header_word, read_states

# The null model, the columns, and the two lines on the start state
HEADING = re.compile(rb"\nNULL([^\n]*+)\s++HMM([^\n]*+)\s++M->M[^\n]*+\s++[^\n]*+")
# The residue; its position, 20 emissions and alignment column; 7 transitions and 3 Neff
STATE = b"c" + b"n" * 22 + b"$" + b"n" * 10 + b"$"
NEFF = 28


def parser(file: InputFile, options: ReadOptions) -> Parser:
    return section_parser(b"HHsearch", _parse)


def _parse(text: bytes) -> Profile:
    name, heading = header_word(text, b"NAME"), HEADING.search(text)
    if not heading:
        raise ParseError("truncated or damaged: expected the lines NULL and HMM", 0, name)
    null, columns = _scan.scan_numbers(heading[1])[0], b"".join(heading[2].split())
    if (
        len(null) != 20
        or null.min() < 0
        or null.max() > 30_000
        or sorted(columns) != sorted(COLUMNS)
    ):
        raise ParseError("NULL and HMM must each cover the 20 amino acids", heading.start(1), name)

    start = heading.end()
    rows, letters, places = read_states(text, start, STATE, "position {} and 31 more numbers")
    letters = letters.upper().replace(b"-", b"X")
    if odd := re.search(rb"[^A-Z]", letters):
        raise ParseError(f"expected the residue of row {odd.end()}", int(places[odd.start()]), name)

    order = order_of(columns)
    emissions, null = rows.take(order, axis=1), null[order]
    frequencies, never = np.exp2(emissions.clip(-1000, 99_999) / -1000), np.isinf(emissions)
    wrong = (abs(frequencies.sum(axis=1) - 1) > 0.02) | np.isinf(rows[:, NEFF])
    if wrong.any():
        row = int(wrong.argmax())
        cause = f"the probabilities of row {row + 1} do not sum to 1, or it has no Neff"
        raise ParseError(cause, int(places[row]), name)
    # hhmake does not always write PCT, but pseudocounts leave no probability at 0.
    if never.any() and not re.search(rb"\nPCT +true", text[:start]):
        weight = (rows[:, NEFF, None] / 1000 - 1).clip(0)
        scores = log_odds(frequencies, weight, np.exp2(null / -1000))
    else:
        scores = (null - np.minimum(emissions, emissions[~never].max())) / 500
    return Profile("hhm", letters, scores.tobytes(), name=name)

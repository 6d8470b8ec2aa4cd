"""Ids, labels and column names as cells that a spreadsheet leaves as text."""

import re
from collections.abc import Iterable
from functools import cache, partial

from ...batches import Names, Texts
from ...batches.classes import NUMBER
from ...kernels import _render

# Apostrophes already in front get one more, so that taking one off always restores the text.
FORMULA = re.compile(r"'*(?:[\t\r]|\s*[-=+@])")
# Classes are often -1 and +1, or - and +. Those run nothing, and models need them as they are.
HARMLESS_LABEL = f"[-+]|{NUMBER}"
# Where the decimal mark is a comma, spreadsheets split CSV at semicolons.
NEEDS_QUOTES = {",": ',;\t"\r\n', "\t": '\t"\r\n'}
# For each separator, the bytes that may need care anywhere in a cell, and those that do in front
_ANYWHERE = {
    separator: bytes(byte > 126 or chr(byte) in special for byte in range(256))
    for separator, special in NEEDS_QUOTES.items()
}
_IN_FRONT = bytes(byte <= 32 or byte in b"'-=+@" for byte in range(256))


def to_cells(strings: Names, separator: str, are_labels: bool = False) -> Texts:
    texts = Texts.of(strings)
    unusual = _render.find_unusual(texts.data, texts.offsets, _ANYWHERE[separator], _IN_FRONT)
    if not unusual.any():
        return texts
    to_cell = cache(partial(_to_cell, special=NEEDS_QUOTES[separator], is_label=are_labels))
    pairs = zip(texts, unusual.tolist(), strict=True)
    return Texts.of([to_cell(text) if is_unusual else text for text, is_unusual in pairs])


def _to_cell(text: str, special: str, is_label: bool) -> str:
    if FORMULA.match(text) and not (is_label and re.fullmatch(HARMLESS_LABEL, text)):
        text = "'" + text
    if not text or any(character in text for character in special):
        return '"' + text.replace('"', '""') + '"'
    return text


def from_cells(cells: Iterable[str]) -> list[str]:
    """The original texts, from cells that a CSV parser has unquoted."""
    return [cell[1:] if cell[:1] == "'" and FORMULA.match(cell) else cell for cell in cells]

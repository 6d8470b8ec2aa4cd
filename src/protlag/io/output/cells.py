"""Ids, labels and column names as cells that a spreadsheet leaves as text."""

import re
from collections.abc import Iterable

import numpy as np

# Apostrophes already in front get one more, so that taking one off always restores the text.
FORMULA = re.compile(r"'*(?:[\t\r]|\s*[-=+@])")
NUMBER = r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
# Classes are often -1 and +1, or - and +. Those run nothing, and models need them as they are.
HARMLESS_LABEL = f"[-+]|{NUMBER}"
# Where the decimal mark is a comma, spreadsheets split CSV at semicolons.
NEEDS_QUOTES = {",": ',;\t"\r\n', "\t": '\t"\r\n'}
_ORDINARY = bytes(range(33, 127)).translate(None, b"'-=+@")


def to_cells(texts: list[str], separator: str, are_labels: bool = False) -> list[bytes]:
    joined = "\n".join(texts)
    special = NEEDS_QUOTES[separator]
    if not any(character in joined for character in special[:-1]):
        lines = joined.encode(errors="backslashreplace")
        if _start_plainly(lines, len(texts)):
            return lines.split(b"\n")
    return [_to_cell(text, special, are_labels).encode(errors="backslashreplace") for text in texts]


def _start_plainly(lines: bytes, count: int) -> bool:
    """Whether there are `count` lines, and each starts with a character that is harmless."""
    text = np.frombuffer(b"\n%b\n" % lines, np.uint8)
    firsts = text[np.flatnonzero(text[:-1] == ord("\n")) + 1].tobytes()
    return len(firsts) == count and not firsts.translate(None, _ORDINARY)


def _to_cell(text: str, special: str, is_label: bool) -> str:
    if FORMULA.match(text) and not (is_label and re.fullmatch(HARMLESS_LABEL, text)):
        text = "'" + text
    if not text or any(character in text for character in special):
        return '"' + text.replace('"', '""') + '"'
    return text


def from_cells(cells: Iterable[str]) -> list[str]:
    """The original texts, from cells that a CSV parser has unquoted."""
    return [cell[1:] if cell[:1] == "'" and FORMULA.match(cell) else cell for cell in cells]

"""PSI-BLAST's text matrix, from -out_ascii_pssm or blastpgp -Q."""

import re
from collections.abc import Iterator
from functools import lru_cache

from ...errors import InputError
from ...kernels import _scan
from ..files import InputFile, before
from ..options import ReadOptions
from ..records import COLUMNS, Item, Profile
from .rows import describe_row

TITLE = b"Last position-specific"
BOUNDARY = before(TITLE)
HEADING = re.compile(rb"\s*+(?:Last position-specific[^\r\n]*+\s*+)?([A-Z \t]*+)\s*+")
FOOTER = re.compile(rb"K\s+Lambda(?:[^L]{0,300}PSI Gapped +\S+ +(\d\.\d+)\s)?")
NO_FOOTER = (
    "no footer, so the profile may be cut short. To read it, give its sequence (sequences=, "
    "--sequences) or pass allow_no_footer=True (--allow-no-footer)"
)


def read(file: InputFile, options: ReadOptions) -> Iterator[Item]:
    for text in file.texts(BOUNDARY):
        start = 0
        while start >= 0:
            item, end = _read_profile(file, text, start)
            yield item
            start = text.find(TITLE, max(end, start + 1))


def _read_profile(file: InputFile, text: bytes, start: int) -> tuple[Profile | InputError, int]:
    heading = HEADING.match(text, start)
    assert heading  # every part of it is optional
    columns, first_row = _columns_of(heading[1]), heading.end()
    if not columns:
        cause = "expected a heading of the 20 amino acids, once or twice"
        return file.error(cause, text, heading.start(1)), heading.start(1)
    letters, scores, percentages, tail, end = _scan.scan_rows(text, first_row, 1, len(columns) > 20)
    if letters and tail == 1 and percentages:  # the one field may be what is left of two
        letters, end = b"", first_row
    profile = Profile("psiblast", letters, scores, percentages)
    footer = FOOTER.match(text, end)
    if not footer and end < len(text) and not text.startswith((TITLE, b"\xef\xbb\xbf"), end):
        return file.error(describe_row(text, end, len(letters), 1, columns), text, end), end
    if not letters:
        return file.error("the profile has no rows", text, first_row), end
    if not footer:
        profile.doubt = file.error(NO_FOOTER, text, end - 1)
    elif footer[1]:
        profile.scale = float(footer[1])
    if not columns.startswith(COLUMNS):
        profile.reorder(columns[:20])
    return profile, end


@lru_cache(maxsize=16)
def _columns_of(heading: bytes) -> bytes | None:
    columns = b"".join(heading.split())
    is_valid = sorted(columns[:20]) == sorted(COLUMNS) and columns[20:] in (b"", columns[:20])
    return columns if is_valid else None

"""PSI-BLAST's text matrix, from -out_ascii_pssm or blastpgp -Q."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial

from ...kernels.profile_text import scan_rows
from ..files import BOM, Block, InputFile, before
from ..options import ReadOptions
from ..records import COLUMNS, ZEROED, ZEROED_CAUSE, Item, Parser, Profile, profile_parser
from .rows import describe_row
from .sections import ParseError

TITLE = b"Last position-specific"
HEADING = re.compile(rb"\s*+(?:Last position-specific[^\r\n]*+\s*+)?([A-Z \t]*+)\s*+")
FOOTER = re.compile(rb"K\s+Lambda")
SCALE = re.compile(rb"PSI Gapped\s+\S+\s+(\d\.\d+)\s")
FOOTER_SIZE = 400  # more than a footer takes
# What is left of an older, longer file may follow the footer, rows too, but these may not.
OTHER_PROFILE = re.compile(rb"\n(?:Pos\tCns\t|HHsearch|HMMER3|PssmWithParameters|# STOCKHOLM)")
JOINED = "a profile in another format follows the footer; give it a file of its own"
NO_FOOTER = (
    "no footer, so the profile may be cut short. To read it, give its sequence (sequences=, "
    "--sequences) or pass allow_no_footer=True (--allow-no-footer)"
)


def parser(file: InputFile, options: ReadOptions) -> Parser:
    return profile_parser(partial(_profiles_in, options.backend), before(TITLE))


def _profiles_in(backend: str | None, text: bytes, block: Block) -> Iterator[Item]:
    start = -1 if text.isspace() or not text else 0
    while start >= 0:
        is_read = False
        try:
            profile, end = _parse(text, start, backend)
        except ParseError as fault:
            yield block.error(fault.cause, end := fault.place)
        else:
            if not FOOTER.match(text, end):
                profile.doubt = block.error(NO_FOOTER, end - 1)
            yield profile
            is_read = True
        start = text.find(TITLE, max(end, start + 1))
        stop = len(text) if start < 0 else start
        if is_read and stop - end >= FOOTER_SIZE:
            if other := OTHER_PROFILE.search(text, end, stop):
                yield block.error(JOINED, other.start() + 1)
            elif (start >= 0 or not block.is_last) and (place := text.find(ZEROED, end, stop)) >= 0:
                yield block.error(ZEROED_CAUSE, place)


def _parse(text: bytes, start: int, backend: str | None) -> tuple[Profile, int]:
    """A profile, and where its rows end."""
    guess = text.find(b" 1 ", start, start + 500) + 1  # lets files share the work on their heading
    columns, size = _read_heading(text[start : guess or start + 1000])
    first_row = start + size
    if not columns:
        raise ParseError("expected a heading of the 20 amino acids, once or twice", first_row)
    letters, scores, percentages, tail, end = scan_rows(
        text, first_row, 1, len(columns) > 20, backend
    )
    if tail == 1 and percentages:  # the one field may be what is left of two
        letters, end = b"", first_row
    has_footer = FOOTER.match(text, end)
    if not has_footer and end < len(text) and not text.startswith((TITLE, BOM), end):
        raise ParseError(describe_row(text, end, len(letters), 1, columns), end)
    if not letters:
        raise ParseError("the profile has no rows", first_row)
    profile = Profile("psiblast", letters, scores, percentages)
    if has_footer and (scale := SCALE.match(text, text.find(b"PSI Gapped", end, end + 300))):
        profile.gapped_lambda = float(scale[1])
    if not columns.startswith(COLUMNS):
        profile.reorder(columns[:20])
    return profile, end


@lru_cache(maxsize=16)
def _read_heading(text: bytes) -> tuple[bytes | None, int]:
    """The columns, and the size of the title and the heading."""
    heading = HEADING.match(text)
    assert heading  # every part of it is optional
    columns = b"".join(heading[1].split())
    is_valid = sorted(columns[:20]) == sorted(COLUMNS) and columns[20:] in (b"", columns[:20])
    return (columns, heading.end()) if is_valid else (None, heading.start(1))

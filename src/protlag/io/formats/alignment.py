"""Profiles from A3M, A2M and aligned FASTA. The first sequence is the query."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from string import ascii_lowercase, ascii_uppercase, whitespace

import numpy as np
from numpy.typing import NDArray

from ...batches.cleaning import guess_kind
from ...batches.lookalikes import describe_stray
from ...kernels import Bytes, _scan
from ...limits import format_bytes
from ...report import Report, WarningKind
from ...tables.blosum import BACKGROUND, log_odds
from .. import files
from ..files import BOM, Block, InputFile, Text, after, decode, with_blanks, with_line_feeds
from ..options import ReadOptions
from ..records import COLUMNS, MAX_PROFILE_TEXT, Item, Parser, Profile
from .sections import ParseError

Rows = tuple[list[bytes], list[bytes]]  # their headers and their texts

MAX_QUERY_LENGTH = 100_000
HEADER = re.compile(rb"\n[ \t]*>(.*)")
PREAMBLE = re.compile(rb"(?:\s|\xc2\xa0|[#;][^\r\n]*|" + BOM + rb")*+")
NEXT_HEADER = re.compile(rb"(?<=[\r\n])>")
BLANKS = whitespace.encode()
INSERTIONS = f"{ascii_lowercase}.".encode()
ANNOTATIONS = (b"ss_pred", b"ss_conf", b"ss_dssp", b"sa_dssp", b"aa_dssp", b"aa_pred")
NO_HOMOLOGUE = WarningKind(
    "no_homologue", "whose alignment has no homologue, so scores follow BLOSUM62"
)

OTHER, STRAY = 20, 21  # codes for a gap or an unknown residue, and for what no alignment holds
CODES = bytearray([STRAY] * 256)
for _letter in f"{ascii_uppercase}*-.~".encode():
    _code = COLUMNS.index(_letter) if _letter in COLUMNS else OTHER
    CODES[_letter] = CODES[ord(chr(_letter).lower())] = _code


def parser(file: InputFile, options: ReadOptions) -> Parser:
    too_long = f"the alignment here takes more than the limit of {format_bytes(MAX_PROFILE_TEXT)}"
    advice = "keep fewer of its rows, as HH-suite's hhfilter does"
    parse = partial(_parse_block, options)
    return Parser(parse, after(b"\0"), MAX_PROFILE_TEXT, f"{too_long}; {advice}")


def _parse_block(options: ReadOptions, block: Block, _: Report) -> tuple[list[Item], int]:
    text, items, start = block.text, list[Item](), 0
    while start < len(text):
        end = text.find(b"\0", start) % (len(text) + 1)  # MMseqs2 ends each alignment so
        try:
            if re.compile(rb"\S").search(text, start, end):
                items.append(_parse(text, start, end, options))
        except ParseError as fault:
            items.append(block.error(fault.cause, fault.place, fault.record))
        start = end + 1
    return items, 0 if block.is_last else files.count_lines(text)


def _parse(text: Text, start: int, end: int, options: ReadOptions) -> Profile:
    first = PREAMBLE.match(text, start, end).end()  # type: ignore[union-attr]
    if text[first : first + 1] != b">":
        raise ParseError("no header line: an alignment starts with '>' and its query's name", start)
    try:
        pieces = partial(_pieces, text, first, end)
        return profile_of(pieces, options.format != "aligned-fasta", options)
    except ParseError as fault:
        headers = re.compile(rb">([^\r\n]*)").finditer(text, first, end)
        rows = (header.start() for header in headers if not header[1].startswith(ANNOTATIONS))
        fault.place = next(islice(rows, fault.place, None), first)
        raise


def _pieces(text: Text, start: int, end: int) -> Iterator[Rows]:
    """The rows, about a block of them at a time, so that a deep alignment is never copied whole."""
    while start < end:
        found = NEXT_HEADER.search(text, start + files.BLOCK_SIZE, end)
        stop = found.start() if found else end
        body = with_blanks(with_line_feeds(b"\n" + memoryview(text)[start:stop]))
        parts = HEADER.split(re.sub(rb"\n;.*", b"", body) if b";" in body else body)
        names, rows = parts[1::2], parts[2::2]
        for index in reversed([i for i, name in enumerate(names) if name.startswith(ANNOTATIONS)]):
            del names[index], rows[index]
        if names:
            yield names, rows
        start = stop


def profile_of(
    pieces: Callable[[], Iterator[Rows]], has_insertions: bool, options: ReadOptions
) -> Profile:
    """The profile of an alignment's rows. The place of a fault is the index of its row."""
    deleted = BLANKS + INSERTIONS if has_insertions else BLANKS
    names, texts = next(rest := pieces(), ([], []))
    query = b"".join(texts[:1]).translate(None, BLANKS + b"." * has_insertions)
    if not (width := len(query.translate(None, deleted))):
        raise ParseError("the query has no match column")
    spelt = np.frombuffer(query, np.uint8)
    is_residue = (spelt != ord("-")) & (spelt != ord(".")) & (spelt != ord("~"))
    letters = np.frombuffer(query.upper(), np.uint8)[is_residue]
    if not 0 < len(letters) <= MAX_QUERY_LENGTH:
        raise ParseError(f"the query must have from 1 to {MAX_QUERY_LENGTH:,} residues")
    alphabet = options.alphabet or guess_kind(letters, np.array([0, len(letters)]))
    if alphabet not in (None, "protein"):
        raise ParseError("this looks like DNA or RNA; if it is protein, pass alphabet='protein'")
    is_column = spelt < ord("a") if has_insertions else np.ones(width, bool)
    coded = partial(_coded, deleted, is_residue[is_column])
    top = coded((names, texts), 0)
    counts, depth = _scan.count_columns(top), len(top)
    for rows in rest:
        counts += _scan.count_columns(coded(rows, depth))
        depth += len(rows[0])
    weighted = _scan.weigh_columns(top, counts)
    for rows in islice(pieces(), 1, None) if depth > len(top) else ():
        weighted += _scan.weigh_columns(coded(rows, 0), counts)
    if len(weighted) < len(letters):  # where the query itself has an insertion, it stands alone
        own = np.frombuffer(letters.tobytes().translate(CODES), np.uint8)[None]
        aligned, weighted = weighted, _scan.weigh_columns(own, _scan.count_columns(own))
        weighted[is_column[is_residue]] = aligned
    profile = Profile("alignment", letters.tobytes(), *_scores_and_percentages(weighted))
    profile.name = _first_word(names[0])
    if (counts.max(axis=1) == depth).all():
        profile.warnings = (NO_HOMOLOGUE,)
    return profile


def _coded(deleted: bytes, is_kept: NDArray[np.bool_], piece: Rows, before: int) -> Bytes:
    """The match columns in which the query has a residue, of rows that follow so many others."""
    (names, texts), width = piece, len(is_kept)
    rows = [text.translate(CODES, deleted) for text in texts]
    if set(map(len, rows)) != {width}:
        index = next(index for index, row in enumerate(rows) if len(row) != width)
        cause = f"{len(rows[index])} match columns, but the query has {width}"
        raise ParseError(cause, before + index, _first_word(names[index]))
    coded = b"".join(rows)
    if STRAY in coded:
        index, column = divmod(coded.index(STRAY), width)
        rest = texts[index].translate(None, deleted)[column:]
        cause = describe_stray(rest.decode(errors="surrogateescape"))
        raise ParseError(cause, before + index, _first_word(names[index]))
    codes = np.frombuffer(coded, np.uint8).reshape(-1, width)
    return codes if is_kept.all() else codes.compress(is_kept, axis=1)


def _scores_and_percentages(weighted: np.ndarray) -> tuple[bytes, bytes]:
    totals = weighted.sum(axis=1, keepdims=True)
    covered = totals > 0
    frequencies = weighted / np.where(covered, totals, 1)
    seen = frequencies[frequencies > 0]
    entropy = -(seen * np.log(seen)).sum() / max(np.count_nonzero(covered), 1)
    scores = log_odds(np.where(covered, frequencies, BACKGROUND), float(np.expm1(entropy)))
    return scores.tobytes(), (frequencies * 100 + 0.5).astype(np.int8).tobytes()


def _first_word(header: bytes) -> str:
    return decode((header.split(None, 1) or [b""])[0])

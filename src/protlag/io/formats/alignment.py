"""Profiles from A3M, A2M and aligned FASTA. The first sequence is the query."""

import re
from collections.abc import Iterator
from functools import partial
from string import ascii_lowercase, ascii_uppercase, whitespace

import numpy as np

from ...batches.cleaning import guess_kind
from ...batches.lookalikes import describe_stray
from ...errors import InputError
from ...kernels import _scan
from ...report import WarningKind
from ...tables.blosum import BACKGROUND, log_odds
from ..files import BOM, Block, InputFile, after, decode, with_line_feeds
from ..options import ReadOptions
from ..records import COLUMNS, Item, Parser, Profile, profile_parser
from .sections import Fault

MAX_ALIGNMENT_TEXT = 1_000_000_000
MAX_QUERY_LENGTH = 100_000
HEADER = re.compile(rb"\n[ \t]*>(.*)")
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
    return profile_parser(partial(_profiles_in, options), after(b"\0"), MAX_ALIGNMENT_TEXT)


def _profiles_in(options: ReadOptions, text: bytes, block: Block) -> Iterator[Item]:
    line, texts = 1, with_line_feeds(text).split(b"\0")  # MMseqs2 ends each alignment so
    for text in texts:
        try:
            if text and not text.isspace():
                yield _parse(text, options.format != "aligned-fasta", options)
        except Fault as fault:
            place = line + text.count(b"\n", 0, fault.place)
            yield InputError(fault.cause, block.path, place, fault.record)
        line += text.count(b"\n") if len(texts) > 1 else 0


def _parse(text: bytes, has_insertions: bool, options: ReadOptions) -> Profile:
    preamble = re.match(rb"(?:\s|[#;][^\n]*|" + BOM + rb")*+>", text)
    if not preamble:
        raise Fault("no header line: an alignment starts with '>' and its query's name")
    body = b"\n" + text[preamble.end() - 1 :]
    if b";" in body:
        body = re.sub(rb"\n;.*", b"", body)
    parts = HEADER.split(body)
    names, rows = parts[1::2], parts[2::2]
    for index in reversed([i for i, name in enumerate(names) if name.startswith(ANNOTATIONS)]):
        del names[index], rows[index]
    try:
        return profile_of(names, rows, has_insertions, options)
    except Fault as fault:
        if fault.record is not None:
            fault.place = max(text.find(b">" + names[fault.place] + b"\n"), 0)
        raise


def profile_of(
    names: list[bytes], texts: list[bytes], has_insertions: bool, options: ReadOptions
) -> Profile:
    """The profile of an alignment's rows. The place of a fault is the index of its row."""
    deleted = BLANKS + INSERTIONS if has_insertions else BLANKS
    rows = [text.translate(CODES, deleted) for text in texts]
    query = b"".join(texts[:1]).translate(None, BLANKS + b"." * has_insertions)
    if not rows or not rows[0]:
        raise Fault("the query has no match column")
    width = len(rows[0])
    if len(set(map(len, rows))) > 1:
        index = next(index for index, row in enumerate(rows) if len(row) != width)
        cause = f"{len(rows[index])} match columns, but the query has {width}"
        raise Fault(cause, index, _first_word(names[index]))
    coded = b"".join(rows)
    if STRAY in coded:
        index, column = divmod(coded.index(STRAY), width)
        rest = texts[index].translate(None, deleted)[column:]
        cause = describe_stray(rest.decode(errors="surrogateescape"))
        raise Fault(cause, index, _first_word(names[index]))

    spelt = np.frombuffer(query, np.uint8)
    is_residue = (spelt != ord("-")) & (spelt != ord(".")) & (spelt != ord("~"))
    letters = np.frombuffer(query.upper(), np.uint8)[is_residue]
    if not 0 < len(letters) <= MAX_QUERY_LENGTH:
        raise Fault(f"the query must have from 1 to {MAX_QUERY_LENGTH:,} residues")
    alphabet = options.alphabet or guess_kind(letters, np.array([0, len(letters)]))
    if alphabet not in (None, "protein"):
        raise Fault("this looks like DNA or RNA; if it is protein, pass alphabet='protein'")
    codes = np.frombuffer(coded, np.uint8).reshape(-1, width)
    is_column = spelt < ord("a") if has_insertions else np.ones(width, bool)
    if not is_residue.all():
        codes = codes.compress(is_residue[is_column], axis=1)
    weighted = _scan.weigh_columns(codes)
    if len(weighted) < len(letters):  # where the query itself has an insertion, it stands alone
        own = np.frombuffer(letters.tobytes().translate(CODES), np.uint8)
        aligned, weighted = weighted, _scan.weigh_columns(own[None])
        weighted[is_column[is_residue]] = aligned
    profile = Profile("alignment", letters.tobytes(), *_scores_and_percentages(weighted))
    profile.name = _first_word(names[0])
    if all(row == rows[0] for row in rows):
        profile.warnings = (NO_HOMOLOGUE,)
    return profile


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

"""A profile as any table that is headed by the 20 residues, with a row for each position."""

import re
from itertools import pairwise

import numpy as np

from ...batches.headings import ID_HEADINGS, find_heading, plain_heading
from ...batches.lookalikes import is_summary
from ...errors import InputError
from ...kernels import Floats
from ...report import WarningKind
from ...tables import ONE_LETTER, PROFILE_COLUMNS
from ..delimited import Row, as_number, is_comment, is_number, open_table, split_cells
from ..files import Block, InputFile
from ..options import ReadOptions
from ..records import COLUMNS, Item, Parser, Profile, profile_parser
from .psiblast import NO_FOOTER

MAX_ROWS, MAX_TEXT = 200_000, 20_000_000
TITLE_ROWS = 50
RESIDUE_HEADINGS = (
    *("seqresn", "residue", "res", "aa", "resn", "resname", "aminoacid", "letter", "query"),
    *("seq", "sequence", "wt", "pdbresn"),
)
CONSENSUS_HEADINGS = ("cns", "consensus")
POSITION_HEADINGS = ("pos", "position", "seqresi", "resi", "resid", "resnum", "index", "no", "")
PROTEIN_HEADINGS = (*ID_HEADINGS, "protein", "chain", "pdb", "gene")
NO_SCORES = (
    "no value under {!r} is negative, so this looks like frequencies or counts for each residue. "
    "protlag reads log-odds scores, as PSI-BLAST, MMseqs2, HH-suite and HMMER write them; "
    "to take these values as scores, pass format='score-table' (--format score-table)"
)
SUBSTITUTIONS = (
    "each kind of residue has one row, so this looks like a substitution matrix such as BLOSUM62; "
    "if it is a protein's profile, pass format='score-table' (--format score-table)"
)
WITH_TOTALS = WarningKind("table_totals", "whose table has a row of totals, which was left out")


def find_residues(heading: list[str]) -> list[list[int]]:
    """The columns of the residues in a profile's order, for each time that all 20 are there."""
    letters = [ONE_LETTER.get(name, name) for name in (c.lstrip("# ").upper() for c in heading)]
    places = [[i for i, name in enumerate(letters) if name == own] for own in PROFILE_COLUMNS]
    if min(map(len, places)) == 1:  # a column N or I beside them may number the rows
        middle = np.median([found[0] for found in places])
        return [[min(found, key=lambda place: abs(place - middle)) for found in places]]
    return list(map(list, zip(*places, strict=False)))


def parser(file: InputFile, options: ReadOptions) -> Parser:
    delimiter = open_table(file, True, options.sheet, lambda rows: _heading_in(rows) is not None)

    def profiles_in(_: bytes, block: Block) -> list[Item]:
        cells, _lines, fault = split_cells(block, delimiter)
        if len(cells) > MAX_ROWS:
            fault = InputError(f"a table of scores may have up to {MAX_ROWS:,} rows", block.path)
        try:
            rows = [] if fault else [row for row in cells.listed() if any(row[1])]
            return [fault or _parse(rows, block.path, options)]
        except InputError as error:
            return [error]

    return profile_parser(profiles_in, lambda _: 0, MAX_TEXT)


def _parse(rows: list[Row], path: str, options: ReadOptions) -> Profile:
    if (top := _heading_in(rows)) is None:
        raise InputError("no row here is a heading of the 20 residues", path)
    texts = [" ".join(filter(None, cells)) for _, cells in rows]
    end = next((i for i, text in enumerate(texts) if re.fullmatch(r"K\s+Lambda", text)), len(rows))
    if again := next((row for row in rows[top + 1 :] if find_residues(row[1])), None):
        raise InputError("a second profile starts here; give each a file", path, again[0])
    below = [row for row in rows[top + 1 : end] if not is_comment(row[1])]
    kept = [row for row in below if not any(map(is_summary, row[1][:4]))]
    heading, body = _align(rows[top][1], _rows_of_scores(kept), path)
    scores = _numbers(body, find_residues(heading)[0], path)
    if has_sum := _ends_in_sum(scores):
        body, scores = body[:-1], scores[:-1]
    if scores.min() >= 0 and not options.format:
        raise InputError(NO_SCORES.format(texts[top][:60]), path, rows[top][0])
    profile = _profile_of(heading, body, scores, path)
    if not options.format and _is_substitution_matrix(profile.letters, scores):
        raise InputError(SUBSTITUTIONS, path, rows[top][0])
    profile.warnings = (WITH_TOTALS,) * (has_sum or len(kept) < len(below))
    if end < len(rows) or re.search(r"(?i)last\s+position", " ".join(texts[:top])):
        profile.source = "psiblast"
        scale = re.search(r"PSI\s+Gapped\s+\S+\s+(\d[.,]\d+)", " ".join(texts[end:]))
        profile.gapped_lambda = as_number(scale[1]) if scale else None
        if end == len(rows):
            profile.doubt = InputError(NO_FOOTER, path, rows[-1][0])
    return profile


def _heading_in(rows: list[Row]) -> int | None:
    return next((i for i, (_, cells) in enumerate(rows[:TITLE_ROWS]) if find_residues(cells)), None)


def _rows_of_scores(rows: list[Row]) -> list[Row]:
    """Without the units above or the notes below, which have no number."""
    numeric = [index for index, (_, cells) in enumerate(rows) if any(map(is_number, cells))]
    return rows[numeric[0] : numeric[-1] + 1] if numeric else []


def _ends_in_sum(scores: Floats) -> bool:
    last = scores[-1]
    return len(scores) > 2 and last.any() and np.allclose(scores[:-1].sum(axis=0), last, atol=0.05)


def _is_substitution_matrix(letters: bytes, scores: Floats) -> bool:
    """Its rows run through the alphabet, or it is symmetric."""
    if letters.startswith((COLUMNS, bytes(sorted(COLUMNS)))) and len(set(letters)) == len(letters):
        return True
    if all(letters.count(letter) == 1 for letter in COLUMNS):
        scores = scores[list(map(letters.index, COLUMNS))]
    return np.array_equal(scores, scores.T) and len(np.unique(scores, axis=0)) == len(COLUMNS)


def _align(heading: list[str], rows: list[Row], path: str) -> tuple[list[str], list[Row]]:
    """Give each cell a heading. PSI-BLAST and R have none for the first columns."""
    if not rows:
        raise InputError("the profile has no rows", path)
    names = [cell for cell in heading if cell.strip("#")]
    if len(names) == 20 * len(find_residues(names)):
        rows = [(line, list(filter(None, cells))) for line, cells in rows]
        first = rows[0][1]
        letters = [index for index, cell in enumerate(first[:3]) if not is_number(cell)]
        before = letters[-1] + 1 if letters else min(max(len(first) - len(names), 0), 1)
        after = 2 if letters and len(first) == before + len(names) + 2 else 0
        heading = [""] * before + names + ["information", "weight"][:after]
    elif len(rows[0][1]) == len(heading) + 1 and rows[0][1][-1]:
        heading = ["", *heading[heading[0] == "#" :]]
    elif len(rows[0][1]) == len(heading) - 1 and heading[0] == "#":
        heading = heading[1:]
    for line, cells in rows:
        if any(cells[len(heading) :]) or any(heading[len(cells) :]):
            cause = f"this row has {len(cells)} cells, but the heading needs {len(heading)}"
            raise InputError(cause, path, line)
    return heading, [(line, (cells + [""] * len(heading))[: len(heading)]) for line, cells in rows]


def _profile_of(heading: list[str], rows: list[Row], scores: Floats, path: str) -> Profile:
    blocks = find_residues(heading)
    scored = {column for block in blocks for column in block}
    others = {i: [cells[i] for _, cells in rows] for i in range(len(heading)) if i not in scored}
    _check_order(heading, others, [line for line, _ in rows], path)
    spelt = {i: letters for i, cells in others.items() if (letters := _as_letters(cells))}
    names = [heading[index] for index in spelt]
    named = find_heading(names, RESIDUE_HEADINGS + CONSENSUS_HEADINGS + ("",))
    letters = b"X" * len(rows) if named is None else list(spelt.values())[named]
    profile = Profile.of("table", letters, scores)
    profile.has_sequence = named is not None and names[named].lower() not in CONSENSUS_HEADINGS
    if len(blocks) > 1:
        percentages = _numbers(rows, blocks[1], path)
        if len(wrong := np.flatnonzero(((percentages < 0) | (percentages > 100)).any(axis=1))):
            raise InputError("the second 20 values are not percentages", path, rows[wrong[0]][0])
        if percentages.max() > 1 or not percentages.any():  # else they are shares of 1
            profile.percentages = (percentages + 0.5).astype(np.int8).tobytes()
    return profile


def _as_letters(cells: list[str]) -> bytes | None:
    letters = [ONE_LETTER.get(cell, cell) for cell in map(str.upper, cells)]
    return "".join(letters).encode() if all(re.fullmatch("[A-Z*]", c) for c in letters) else None


def _numbers(rows: list[Row], columns: list[int], path: str) -> Floats:
    cells = [[cells[column] for column in columns] for _, cells in rows]
    values = np.array([list(map(as_number, row)) for row in cells], np.float64)
    for row, column in np.argwhere(~np.isfinite(values))[:1]:
        cause = f"{cells[row][column][:20]!r} in column {PROFILE_COLUMNS[column]}"
        raise InputError(f"{cause} is not a finite number", path, rows[row][0])
    return values


def _check_order(
    heading: list[str], columns: dict[int, list[str]], lines: list[int], path: str
) -> None:
    """The rows must be all the positions of one protein, in order."""
    skips = []
    for index, cells in columns.items():
        name = plain_heading(heading[index]) or heading[index].strip("#")
        if name in POSITION_HEADINGS + RESIDUE_HEADINGS and cells[0] and "" in cells:
            cause = "this row has no position or residue; if it is a total or a mean, remove it"
            raise InputError(cause, path, lines[cells.index("")])
        is_name = name in PROTEIN_HEADINGS or not (name or _as_letters(cells))
        if all(map(is_number, cells)):
            steps = [(as_number(b) or 0) - (as_number(a) or 0) for a, b in pairwise(cells)]
            if name in POSITION_HEADINGS:
                skips.append(next(((n, cells) for n, s in enumerate(steps) if s != 1), None))
            is_name = name in PROTEIN_HEADINGS and set(steps) != {1}
        if is_name and len(set(cells)) > 1:
            other = next(row for row, cell in enumerate(cells) if cell != cells[0])
            cause = f"{cells[other][:40]!r} follows {cells[0][:40]!r}"
            raise InputError(f"{cause}: give each profile a file", path, lines[other])
    # An index from pandas may run on where the positions do not, and the reverse.
    if skips and (skip := skips[-1]):
        row, cells = skip
        cause = f"position {cells[row + 1]} follows {cells[row]}; a profile has them all, in order"
        raise InputError(cause, path, lines[row + 1])

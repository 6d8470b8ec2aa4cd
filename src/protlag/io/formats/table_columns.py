"""Find a table's heading, if it has one, and its columns of sequences, ids and labels."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from ...batches.headings import (
    ID_HEADINGS,
    MORE_ID_HEADINGS,
    SEQUENCE_HEADINGS,
    find_heading,
    may_be_sequence,
    may_hold_sequences,
    named_sequence_columns,
    plain_heading,
)
from ...batches.lookalikes import Context, describe_modification, shorten
from ...errors import InputError
from ..delimited import MISSING_NUMBERS, Row, is_comment, is_number
from ..options import PLACES, ReadOptions

TITLE_ROWS = 50  # how far down the heading may be
# Headings that could be taken for a sequence when they are in capitals
WORDS = {*SEQUENCE_HEADINGS, *ID_HEADINGS, *MORE_ID_HEADINGS, "aa", "antigen", "cdr", "chain"}
WORDS |= {"data", "epitope", "fasta", "fragment", "proteins", "residues", "text", "window", "x"}
WRAPPED = (
    "no header line, and these lines look like the parts of a wrapped sequence. Put '>name' above "
    "each sequence or, if each line is a whole one, pass format='table' (--format table)"
)
NAMES_BETWEEN = "every other line looks like a name; put '>' before each name, to make this FASTA"


@dataclass(frozen=True)
class Columns:
    heading: list[str]  # the numbers from 1, if the table has none
    first_line: int  # the first that may hold a record
    sequence: int
    id: int | None
    label: int | None
    kept: dict[str, int]
    has_heading: bool = True


def find_columns(sample: list[Row], options: ReadOptions, path: str) -> Columns:
    """From the first rows. What they leave in doubt is refused."""
    rows = _with_heading_of_row_names([row for row in sample if any(row[1])])
    given = options.sequence_column
    found = _given_heading(rows, given, path) if given else _usual_heading(rows, path)
    if found is None:
        return replace(_without_heading(rows, options, path), has_heading=False)
    (line, heading), sequence = found
    _refuse_records_above(rows, line, sequence, path)
    id_column = _chosen(heading, options.id_column, path, line)
    if id_column is None:
        id_column = find_heading(heading, ID_HEADINGS + MORE_ID_HEADINGS)
    if id_column is None and not heading[0] and sequence:  # row names, from R or pandas
        id_column = 0
    if id_column == sequence and not options.id_column:
        id_column = None
    label, kept = _carried(heading, options, path, line)
    for index in (sequence, id_column, label, *kept.values()):
        if index is not None and heading[index] and heading.count(heading[index]) > 1:
            raise InputError(f"two columns are called {heading[index]!r}; rename one", path, line)
    return Columns(heading, line + 1, sequence, id_column, label, kept)


def _with_heading_of_row_names(rows: list[Row]) -> list[Row]:
    """R's write.table leaves out the heading of its first column, which names the rows."""
    table = _table_rows(rows)
    if len(table) < 3 or {len(cells) for _, cells in table[1:]} != {len(table[0][1]) + 1}:
        return rows
    (line, heading), below = table[0], table[1:]
    found, named = _sequence_columns(below), find_heading(heading, SEQUENCE_HEADINGS)
    is_shifted = 0 not in found and (named is None or (named + 1 in found and named not in found))
    if not found or not is_shifted or not any(_cells(below, len(heading))):
        return rows
    return [(line, ["", *heading]) if row[0] == line else row for row in rows]


def _refuse_records_above(rows: list[Row], line: int, column: int, path: str) -> None:
    """What stands above the heading is passed over as a title, so it must hold no sequences."""
    above = [row for row in rows if row[0] < line and not is_comment(row[1])]
    is_small = not any(map(str.isupper, _cells([row for row in rows if row[0] > line], column)))
    for own, cells in above:
        text = "".join(cells[column : column + 1])
        spelt = text.upper() if is_small and text.islower() else text
        is_row = len(above) > 1 or _filled(cells) > 1 or _is_surely_sequence(spelt)
        if is_row and re.fullmatch("[-AC-IK-NP-TV-Y*]{2,}", spelt) and spelt.strip("-*"):
            cause = f"{shorten(text)!r} looks like a sequence, but the heading is on line {line}"
            advice = "move the heading to the top or, if this is a title, put # before it"
            raise InputError(f"{cause}; {advice}", path, own)


def has_sequences(rows: list[Row], given: str | None) -> bool:
    """Whether a sheet could be the one to read."""
    names = [plain_heading(given)] if given else SEQUENCE_HEADINGS
    is_named = any(find_heading(cells, names) is not None for _, cells in rows[:TITLE_ROWS])
    return is_named or (not given and bool(_sequence_columns(rows[1:])))


def _cells(rows: list[Row], column: int) -> list[str]:
    return [cells[column] for _, cells in rows if column < len(cells) and not is_comment(cells)]


def _below(rows: list[Row], index: int, column: int) -> list[str]:
    """A column's cells under a heading, without the repeats of that heading."""
    name = rows[index][1][column]
    return [cell for cell in _cells(rows[index + 1 :], column) if cell != name]


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _sequence_columns(rows: list[Row]) -> list[int]:
    """Those that may hold sequences. Capitals win over lower case, which is more often words."""
    width = max((len(cells) for _, cells in rows), default=0)
    found = [index for index in range(width) if may_hold_sequences(_cells(rows, index))]
    return [index for index in found if any(map(str.isupper, _cells(rows, index)))] or found


def _usual_heading(rows: list[Row], path: str) -> tuple[Row, int] | None:
    """The row that names a column of sequences. One that starts with # comes second."""
    for index in sorted(range(len(rows[:TITLE_ROWS])), key=lambda i: is_comment(rows[i][1])):
        line, cells = rows[index]
        named = named_sequence_columns(cells, lambda column: _below(rows, index, column))  # noqa: B023
        if not named or not _is_heading(rows, index, named[0]):
            continue
        columns = {tuple(_cells(rows[index + 1 :], column)) for column in named}
        if len(columns) > 1 and len({cells[column] for column in named}) > 1:
            names = " and ".join(repr(cells[column]) for column in named)
            cause = f"{names} could each be the sequences"
            raise InputError(
                f"{cause}; choose with sequence_column= (--sequence-column)", path, line
            )
        return rows[index], named[0]
    top = _table_rows(rows)
    numbers = list(filter(None, top[0][1])) if top else []
    is_from_pandas = numbers and numbers == list(map(str, range(len(numbers))))
    found = _sequence_columns(top[1:]) if is_from_pandas else []
    return (top[0], found[0]) if len(found) == 1 and any(top[0][1][found[0] :][:1]) else None


def _is_heading(rows: list[Row], index: int, column: int) -> bool:
    """Whether the word is the column's name, and not a value in a row of data."""
    cells, below = rows[index][1], _below(rows, index, column)
    above = [row for row in rows[:index] if not is_comment(row[1])]
    is_listed = any(c.isupper() and may_hold_sequences([c]) for c in _cells(above, column))
    if is_listed and cells[column].isupper():  # PEPTIDE is a sequence, too
        return False
    others = _sequence_columns([row for row in rows[index + 1 :] if row[1] != cells])
    is_outdone = bool(others) and column not in others
    if any(_filled(own) >= max(_filled(cells), 2) for _, own in above):
        return may_hold_sequences(below) and not is_outdone
    is_flag = all(len(cell) <= 7 for cell in below) and not may_hold_sequences(below)
    return not (is_outdone and is_flag and max(others) < len(cells))


def _given_heading(rows: list[Row], given: str, path: str) -> tuple[Row, int] | None:
    """The row with that name in it. A number is a column's place, unless a heading has it."""
    top = _table_rows(rows)[:1] if given.isdigit() else rows[:TITLE_ROWS]
    for line, cells in sorted(top, key=lambda row: is_comment(row[1])):
        if (column := _named(cells, given, path, line)) is None:
            continue
        if given.isdigit() and any(map(may_be_sequence, cells)):
            return None
        if _is_surely_sequence(given):
            cause = f"{given!r} looks like a sequence, not a heading; choose its column by number"
            raise InputError(f"{cause}, with sequence_column='{column + 1}'", path, line)
        return (line, cells), column
    if given.isdigit():
        return None
    widest = max((cells for _, cells in top), key=_filled, default=[])
    raise InputError(f"no column called {given!r} among {_show(widest)}", path)


def _table_rows(rows: list[Row]) -> list[Row]:
    """The rows from the first that is no comment and no title of several words."""

    def is_title(cells: list[str]) -> bool:
        text = " ".join(filter(None, cells))
        is_words = " " in text and not text.isupper() and not text.islower()
        return is_comment(cells) or (_filled(cells) == 1 and is_words)

    return rows[next((i for i, row in enumerate(rows) if not is_title(row[1])), len(rows)) :]


def _without_heading(sample: list[Row], options: ReadOptions, path: str) -> Columns:
    rows = _table_rows(sample)
    if not rows:
        raise InputError("no FASTA header line, and no row of a table", path)
    (line, first), given = rows[0], options.sequence_column
    width = Counter(len(cells) for _, cells in rows).most_common(1)[0][0]
    heading = [str(number) for number in range(1, width + 1)]
    if width == 1 and _has_names_between(_cells(rows, 0)):
        raise InputError(NAMES_BETWEEN, path, line)
    sequence = _chosen(heading, given, path, line)
    if sequence is None:
        found = _sequence_columns(rows[1:]) or _sequence_columns(rows)
        found = found or [i for i in range(width) if any(map(_is_modified, _cells(rows, i)))]
        if not found and width == 1 and first[0].isupper() and len(first[0]) > 1:
            found = [0]  # whose records then say what is wrong with them
        if len(found) != 1 or not _is_data(first, rows[1:], found[0]):
            raise _no_column(rows, found, path)
        sequence = found[0]
        if width == 1 and not options.format and _is_wrapped(_cells(rows, 0)):
            raise InputError(WRAPPED, path, line)
    id_column = _chosen(heading, options.id_column, path, line)
    names = _cells(rows, 0)
    is_unique = len(set(names)) == len(names) and not any(map(is_number, names))
    if id_column is None and sequence and is_unique and options.label != "1":
        id_column = 0
    return Columns(heading, line, sequence, id_column, *_carried(heading, options, path, line))


def _is_surely_sequence(cell: str) -> bool:
    is_long = len(cell) >= 8 and cell.isupper() and plain_heading(cell) not in WORDS
    return is_long and may_hold_sequences([cell])


def _is_modified(cell: str) -> bool:
    """Whether it is a peptide with a modification, which the record's own refusal then names."""
    if not re.search("[AC-IK-NP-TVWY]{4}", cell):
        return False
    return bool(re.search(r"[A-Z][(\[]", cell) or describe_modification(cell, Context()))


def _has_names_between(lines: list[str]) -> bool:
    names, sequences = lines[::2], lines[1::2]
    is_name = (not (name.isupper() and may_be_sequence(name)) for name in names)
    return len(sequences) > 1 and all(is_name) and all(map(_is_surely_sequence, sequences))


def _is_data(first: list[str], below: list[Row], sequence: int) -> bool:
    """Whether the first row is like the rest: a sequence, and numbers where they have numbers."""
    cell, others = "".join(first[sequence : sequence + 1]), _cells(below, sequence)
    if _is_surely_sequence(cell) or _is_modified(cell):
        return True
    has_numbers = False
    for column, own in enumerate(first):
        values = [value for value in _cells(below, column) if value.lower() not in MISSING_NUMBERS]
        if values and all(map(is_number, values)) and own.lower() not in MISSING_NUMBERS:
            if not is_number(own):
                return False
            has_numbers = True
    if has_numbers:
        return not is_number(cell)
    is_same_case = cell.isupper() or not any(map(str.isupper, others))
    is_heading = plain_heading(cell) in WORDS and set(map(len, others)) != {len(cell)}
    return may_be_sequence(cell) and is_same_case and not is_heading


def _is_wrapped(lines: list[str]) -> bool:
    lengths = list(map(len, lines))
    width, count = max(lengths), lengths.count(max(lengths))
    if len(lines) < 2 or width < 50 or not 2 * count >= len(lines) or lengths[0] < width:
        return False
    return width in (60, 70, 80) or (1 < count == len(lines) - 1 and lengths[-1] < width)


def _no_column(rows: list[Row], found: list[int], path: str) -> InputError:
    line, first = max(rows[:TITLE_ROWS], key=lambda row: _filled(row[1][1:]))
    cause = f"no FASTA header line, and no column called 'sequence' among {_show(first)}"
    if not found:
        return InputError(f"{cause}, nor one that looks like sequences", path, line)
    names = " or ".join(repr("".join(first[index : index + 1])[:30]) for index in found)
    numbers = " or ".join(repr(str(index + 1)) for index in found)
    advice = f"If this line is the heading, give {names} as sequence_column= (--sequence-column)"
    return InputError(f"{cause}. {advice}; if it is data, give {numbers}", path, line)


def _chosen(heading: list[str], name: str | None, path: str, line: int) -> int | None:
    if name and (index := _named(heading, name, path, line)) is None:
        raise InputError(f"no column is called {name!r}: there are {_show(heading)}", path, line)
    return index if name else None


def _carried(
    heading: list[str], options: ReadOptions, path: str, line: int
) -> tuple[int | None, dict[str, int]]:
    """The column of labels, and those to keep."""
    choose = _named if options.label in PLACES else _chosen
    kept = {name: _chosen(heading, name, path, line) or 0 for name in options.keep or ()}
    return choose(heading, options.label or "", path, line), kept


def _named(heading: list[str], name: str, path: str, line: int) -> int | None:
    if name in heading:
        return heading.index(name)
    plain = plain_heading(name)
    alike = [index for index, cell in enumerate(heading) if plain and plain_heading(cell) == plain]
    if len(alike) > 1:
        names = " and ".join(repr(heading[index]) for index in alike)
        raise InputError(f"{name!r} could be {names}; spell out the one you mean", path, line)
    return next(iter(alike), None)


def _show(heading: list[str]) -> str:
    return ", ".join(repr(cell[:30]) for cell in heading[:20]) + ", ..." * (len(heading) > 20)

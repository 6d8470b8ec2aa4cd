"""The sites or substitutions that a user lists, and the records that they belong to."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from itertools import takewhile
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..batches import Batch, accession_of
from ..batches.classes import WORDS
from ..batches.headings import ID_HEADINGS, find_heading, plain_heading
from ..batches.lookalikes import LEFT_OUT_TOTALS, TOTALS, is_summary
from ..errors import InputError, ParameterError
from ..kernels import Integers
from ..report import EXAMPLES, Report, WarningKind
from ..tables import ONE_LETTER
from .expansion import Strings

Row = tuple[int | None, Sequence[Any]]  # its line, if it is from a file, and its cells

RESIDUE = f"[A-Z]|{'|'.join(ONE_LETTER)}"
RESIDUE_HEADINGS = ("residue", "aa", "aminoacid", "res", "wt", "wtaa", "wildtype")
UNIT = re.compile(r"[-%]?|[(\[]\D*[)\]]")
TWO_RECORDS = "the list names this id, but two records have it"
LACKING = WarningKind("lacking", "that the input lacks", "listed id")


class Place(NamedTuple):
    """A position, from 1, with the letters that should be there and that replace it, if any."""

    old: str
    position: int
    new: str = ""

    def __str__(self) -> str:
        return f"{self.old}{self.position}{self.new}"


class Notation(NamedTuple):
    """How an item is written."""

    headings: tuple[str, ...]  # of a table's column of them
    example: str
    parse: Callable[[str], tuple[Place, ...] | None]  # gets capitals; None if it is no item


class Entry(NamedTuple):
    record: str | None  # None: every record
    places: tuple[Place, ...]
    label: Any = None
    line: int | None = None


def parse_place(pattern: str, text: str) -> Place | None:
    """`pattern` has a group for each field of Place."""
    match = re.fullmatch(pattern, text)
    if not match:
        return None
    old, position, new = (ONE_LETTER.get(part, part) for part in match.groups(""))
    return Place(old, int(position), new)


class ItemList:
    """Items, from text, a list, a list of (id, item[, label]), a mapping from ids, or a table."""

    def __init__(
        self,
        given: Any,
        notation: Notation,
        path: str | None = None,
        label: str | None = None,
        keep: Sequence[str] = (),
    ) -> None:
        """With a `path`, `given` is that file's line numbers and rows. `label` is a heading."""
        self.notation, self.path = notation, path
        self._label_heading = label and plain_heading(label)
        self._keep = keep
        self.kept: dict[str, Strings] = {}  # those of the columns to keep that the table has
        self.flags: list[str] = []  # the headings of unused columns that look like two classes
        self.has_named_label = False  # whether the table has that heading
        self._unread: list[Any] = []  # the other headings of a table in which no ids were found
        self._records_seen = 0
        self.entries = list(self._from_rows(list(given)) if path else self._from_object(given))
        self._by_record: dict[str | None, list[int]] = {}
        for number, entry in enumerate(self.entries):
            self._by_record.setdefault(entry.record, []).append(number)
        self._everywhere = self._by_record.pop(None, [])
        self._found: set[str] = set()
        labels = [entry.label for entry in self.entries]
        kind = object if any(isinstance(label, str) for label in labels) else None
        self._labels = np.array(labels, kind) if any(x is not None for x in labels) else None

    def _entry(self, record: Any, item: Any, label: Any = None, line: int | None = None) -> Entry:
        places = self._parse(item)
        record = None if record is None else str(record)
        if places is None:
            cause = f"{item!r:.60} is not a {self.notation.headings[0]}: {self.notation.example}"
            raise InputError(cause, self.path, line, record)
        return Entry(record, places, label, line)

    def _parse(self, item: Any) -> tuple[Place, ...] | None:
        return self.notation.parse(str(item).strip().upper())

    def _from_object(self, given: Any, record: Any = None) -> Iterator[Entry]:
        if isinstance(given, PathLike):
            raise ParameterError(f"{given} is a path: read the table first, as with pandas")
        indexed_by_id = hasattr(given, "to_frame") and hasattr(getattr(given, "index", 0), "str")
        if isinstance(given, Mapping) or (indexed_by_id and record is None):
            for name, items in given.items():
                yield from self._from_object(items, name)
        elif hasattr(given, "columns"):
            if hasattr(getattr(given, "index", 0), "str") and given.index.name not in given.columns:
                given = given.rename_axis(given.index.name or "id").reset_index()
            rows = [list(given.columns), *zip(*(given[c] for c in given.columns), strict=True)]
            yield from self._from_rows([(None, row) for row in rows])
        elif isinstance(given, str):
            yield from (self._entry(record, item) for item in given.replace(",", " ").split())
        elif not isinstance(given, Iterable):
            yield self._entry(record, given)
        else:
            for item in sorted(given) if isinstance(given, Set) else given:
                is_row = record is None and isinstance(item, tuple | list) and len(item) in (2, 3)
                yield self._entry(*item) if is_row else self._entry(record, item)

    def _is_heading(self, cells: Sequence[Any]) -> bool:
        return find_heading(cells, self.notation.headings) is not None

    def _from_rows(self, rows: Sequence[Row]) -> Iterator[Entry]:
        top = takewhile(lambda row: not any(map(self._parse, row[1])), rows)
        named = (n for n, (_, cells) in enumerate(top) if self._is_heading(cells))
        rows = self._without_totals(rows[next(named, 0) :])  # past any title
        if not rows or (len(rows) == 1 and self.path and self._is_heading(rows[0][1])):
            raise InputError("this list is empty", self.path)
        first = rows[0][1]
        wanted = ((*ID_HEADINGS, "protein"), self.notation.headings, ("label",))
        columns = [find_heading(first, headings) for headings in wanted]
        if self._label_heading and (own := find_heading(first, [self._label_heading])) is not None:
            columns[2], self.has_named_label = own, True
        residue = None
        if columns[1] is not None:
            columns[1], residue = self._column_of_items(rows), find_heading(first, RESIDUE_HEADINGS)
            for name in (first[c] for c in (columns[0], columns[2]) if c is not None):
                if list(map(plain_heading, first)).count(plain_heading(name)) > 1:
                    cause = f"two columns are called {name!r}; rename one"
                    raise InputError(cause, self.path, rows[0][0])
            has_units = len(rows) > 2 and all(UNIT.fullmatch(str(cell)) for cell in rows[1][1])
            rows = rows[1 + has_units :]
            self._take_other_columns(first, rows, columns)
            if columns[0] is None:
                self._unread = [name for n, name in enumerate(first) if n not in columns]
        elif self.path and len(first) <= 3 and self._parse(first[:2][-1]) is not None:
            columns = [[None, 0, None], [0, 1, None], [0, 1, 2]][len(first) - 1]  # type: ignore[assignment]
        else:
            cause = f"expected the columns id, {wanted[1][0]} and perhaps label, not {list(first)}"
            raise InputError(cause, self.path, rows[0][0])
        for line, cells in rows:
            if any(cells[len(first) :]) or len(cells) <= max(c or 0 for c in columns):
                cause = f"this row has {len(cells)} cells, but the first has {len(first)}"
                raise InputError(cause, self.path, line)
            record, item, label = (None if c is None else cells[c] for c in columns)
            entry = self._entry(record, item, label, line)
            yield entry if residue is None else self._with_residue(entry, cells[residue:][:1])

    def _take_other_columns(
        self, heading: Sequence[Any], rows: Sequence[Row], used: list[int | None]
    ) -> None:
        def texts_of(column: int) -> list[str]:
            return ["".join(map(str, cells[column : column + 1])) for _, cells in rows]

        for name in self._keep:
            if (column := find_heading(heading, [plain_heading(name)])) is not None:
                self.kept[name] = np.array(texts_of(column), object)
        for column, name in enumerate(heading):
            classes = {WORDS.get(text.lower()) for text in set(texts_of(column))}
            if column not in used and classes == {"0", "1"} and str(name).strip():
                self.flags.append(str(name))

    def _without_totals(self, rows: Sequence[Row]) -> Sequence[Row]:
        end = len(rows)
        while end > 1 and is_summary(word := str(next(filter(str, rows[end - 1][1]), "")), TOTALS):
            end -= 1
            with Report() as report:
                report.add(LEFT_OUT_TOTALS, [word])
        return rows[:end]

    def _column_of_items(self, rows: Sequence[Row]) -> int:
        """Of several with such a heading, those that hold items must agree. The fullest is used."""
        (line, heading), *below = rows
        named = [n for n, name in enumerate(heading) if self._is_heading([name])]
        if len(named) == 1:
            return named[0]
        read = {n: [self._parse(x) for _, cells in below for x in cells[n:][:1]] for n in named}
        most = max(sum(map(bool, items)) for items in read.values())
        found = {
            n: [place for places in items for place in places or ()]
            for n, items in read.items()
            if sum(map(bool, items)) == most
        }
        if len({tuple(place[1:] for place in places) for places in found.values()}) > 1:
            names = " and ".join(repr(heading[n]) for n in found)
            cause = f"{names} could each hold the {self.notation.headings[0]}s; rename one"
            raise InputError(cause, self.path, line)
        return max(found, key=lambda n: sum(bool(place.old) for place in found[n]))

    def _with_residue(self, entry: Entry, cell: Sequence[object]) -> Entry:
        """A column of residues says what should be at each position."""
        found = re.fullmatch(rf"({RESIDUE})\d*", "".join(map(str, cell)).strip().upper())
        if not found or len(entry.places) != 1:
            return entry
        old, (place,) = ONE_LETTER.get(found[1], found[1]), entry.places
        if place.new == old:  # in a list of mutants, such a column may hold the new residue
            return entry
        if place.old not in ("", old):
            cause = f"{place} does not fit the residue in its row, {old}"
            raise InputError(cause, self.path, entry.line, entry.record)
        return entry._replace(places=(place._replace(old=old),))

    def match(self, batch: Batch[Any], as_listed: bool) -> tuple[Integers, Integers]:
        """Pairs of a record and an entry, checked, in the records' order or else in the list's."""
        self._records_seen += len(batch)
        if self._unread and self._records_seen > 1:
            cause = f"there are several records: which of {self._unread} names them? Call it id"
            raise InputError(cause, self.path)
        pairs = []
        for record, name in enumerate(batch.ids):
            numbers = self._everywhere + self._entries_of(name, batch)
            if numbers:
                letters = batch.letters[batch.offsets[record] : batch.offsets[record + 1]].tobytes()
                for number in numbers:
                    self._check(self.entries[number], letters, name)
                    pairs.append((record, number))
        if as_listed and not self._everywhere:
            pairs.sort(key=lambda pair: pair[1])
        records, entries = np.array(pairs, np.int64).reshape(-1, 2).T
        return records, entries

    def _entries_of(self, name: str, batch: Batch[Any]) -> list[int]:
        spellings = dict.fromkeys((name, accession_of(name)))
        listed = [spelling for spelling in spellings if spelling in self._by_record]
        if self._found.intersection(listed):
            raise InputError(TWO_RECORDS, batch.path, record=name)
        self._found.update(listed)
        return [number for spelling in listed for number in self._by_record[spelling]]

    def _check(self, entry: Entry, letters: bytes, name: str) -> None:
        for place in entry.places:
            if not 1 <= place.position <= len(letters):
                cause = f"positions run from 1 to {len(letters)}"
            elif place.old and place.old != (found := chr(letters[place.position - 1])):
                cause = f"position {place.position}, counted from 1, holds {found}"
            else:
                continue
            raise InputError(f"{place} does not fit: {cause}", self.path, entry.line, name)

    def labels(self, entries: Integers) -> Strings | None:
        return None if self._labels is None else self._labels[entries]

    def kept_for(self, entries: Integers) -> dict[str, Strings]:
        return {name: texts[entries] for name, texts in self.kept.items()}

    @property
    def file(self) -> Path | None:
        return Path(self.path) if self.path else None

    @property
    def has_labels(self) -> bool:
        return self._labels is not None

    @property
    def ids(self) -> list[str]:
        return list(map(str, self._by_record))

    def found(self) -> list[bool]:
        """Whether each of the `ids` has been met."""
        return [name in self._found for name in self._by_record]

    def check_all_found(self, report: Report | None = None) -> None:
        check_found(self.ids, self.found(), self.path, report)


def check_found(
    ids: list[str], counts: Iterable[int], path: str | None, report: Report | None
) -> None:
    """Each listed id must be met once. With a report, those that were not are only reported."""
    met = dict(zip(ids, counts, strict=True))
    for name in (name for name in ids if met[name] > 1):
        raise InputError(TWO_RECORDS, path, record=name)
    lacking = [name for name in ids if not met[name]]
    if report:
        report.add(LACKING, lacking, len(lacking))
    elif lacking:
        shown = ", ".join(map(repr, lacking[:EXAMPLES])) + ", ..." * (len(lacking) > EXAMPLES)
        raise InputError(f"the input lacks {len(lacking):,} of the listed ids: {shown}", path)

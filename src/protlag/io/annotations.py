"""Annotations from InterProScan TSV, GAF or a two-column table, and lists of terms."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

from ..batches.headings import ID_HEADINGS, find_heading
from ..batches.lookalikes import LEFT_OUT_TOTALS, TOTALS, is_summary
from ..errors import InputError
from ..report import Report
from ..tables.annotations import AnnotationTable, split_accessions
from .delimited import MAX_ROW_TEXT, MISSING_NUMBERS, ROW_TOO_LONG, is_number, read_delimited
from .files import InputFile, after, decode, with_blanks
from .options import Location

Hit = tuple[str, str, str]  # the kind of term, the id, the term
Rows = Iterable[tuple[int, list[str]]]

KINDS = ("interpro", "signature", "go", "term")  # the first that a file has is its usual one
GO_TERM = r"GO:\d{7}"
QUOTED = "'[^']*'|\"[^\"]*\""
ID_COLUMN = (*ID_HEADINGS, "protein", "gene", "geneid", "query", "entryid", "sequence")
TERM_COLUMN = ("term", "terms", "go", "goid", "goterm", "domain", "domains", "annotation")


def read_annotations(path: Location) -> AnnotationTable:
    r"""Read which terms each protein has.

    Parameters
    ----------
    path : str or path
        InterProScan TSV, GAF, or a table with columns of ids and terms. The format is recognised
        by content.

    Returns
    -------
    AnnotationTable
        The `table` for `Annotations`.

    Examples
    --------
    >>> _ = (tmp_path / "go.csv").write_text("id,terms\na,GO:0003746;GO:0006415\n")
    >>> protlag.Annotations(protlag.read_annotations(tmp_path / "go.csv")).vocabulary
    ('GO:0003746', 'GO:0006415')
    """
    path = os.fspath(path)
    with InputFile(path) as file, Report() as report:
        # These two formats have no quoting, and their descriptions hold stray quotes.
        if re.search(rb"(?m)^[^\t\n]+\t[0-9a-fA-F]{32}\t\d+\t", file.head):
            hits = _interproscan(path, _tabbed_rows(file))
        elif re.search(rb'(?m)^"?!gaf-version|^(?:[^\t\n]*\t){4}GO:\d{7}\t', file.head):
            hits = _gaf(path, _tabbed_rows(file))
        else:
            hits = _two_columns(path, report)
        found: dict[str, dict[str, list[str]]] = {kind: defaultdict(list) for kind in KINDS}
        shared: dict[str, str] = {}  # one string for each term, however often it occurs
        for kind, name, term in hits:
            found[kind][name].append(shared.setdefault(term, term))
    if not shared:
        raise InputError("no annotations here", path)
    kinds = {kind: by_id for kind, by_id in found.items() if by_id}
    return AnnotationTable(
        {kind: {name: tuple(terms) for name, terms in kinds[kind].items()} for kind in kinds}
    )


def read_vocabulary(path: Location) -> tuple[str, ...]:
    r"""Read the terms that `Annotations` is to give a column.

    Parameters
    ----------
    path : str or path
        A file with one term on each line. What follows a tab is a description.

    Returns
    -------
    tuple of str
        The `vocabulary`, in the file's order.

    Examples
    --------
    >>> _ = (tmp_path / "terms.tsv").write_text("GO:0005737\tcytoplasm\nGO:0005634\tnucleus\n")
    >>> protlag.read_vocabulary(tmp_path / "terms.tsv")
    ('GO:0005737', 'GO:0005634')
    """
    with InputFile(os.fspath(path)) as file:
        terms = [cells[0].strip('"') for _, cells in _tabbed_rows(file)]
    return tuple(terms[find_heading(terms[:1], TERM_COLUMN) is not None :])


def _tabbed_rows(file: InputFile) -> Iterator[tuple[int, list[str]]]:
    if b"\0" in file.head:
        raise InputError("not UTF-8 text", file.name)
    blocks = file.blocks(after(b"\n"), MAX_ROW_TEXT, ROW_TOO_LONG)
    lines = (line for block in blocks for line in with_blanks(bytes(block.text)).splitlines())
    for number, line in enumerate(lines, 1):
        if line.strip() and not line.startswith((b"!", b"#", b'"!')):
            yield number, [cell.strip() for cell in decode(line).lstrip("\ufeff").split("\t")]


def _interproscan(path: str, rows: Rows) -> Iterator[Hit]:
    started = False
    for line, cells in rows:
        if not started and not "".join(cells[2:3]).isdigit():
            continue  # a heading that somebody added
        started = True
        if len(cells) < 11:
            raise InputError(f"{len(cells)} of InterProScan's 11 or more columns", path, line)
        name, entry, go = cells[0], "".join(cells[11:12]), "".join(cells[13:14])
        yield "signature", name, cells[4]
        if entry.startswith("IPR"):
            yield "interpro", name, entry
        for term in dict.fromkeys(re.findall(GO_TERM, go)):
            yield "go", name, term


def _gaf(path: str, rows: Rows) -> Iterator[Hit]:
    for line, cells in rows:
        if len(cells) < 15 or not re.fullmatch(GO_TERM, cells[4]):
            raise InputError("a GAF row has 15 or more columns, the fifth a GO term", path, line)
        if not _is_negated(cells[3]):
            yield "go", cells[1], cells[4]


def _is_negated(qualifier: str) -> bool:
    """NOT says that the protein lacks the term."""
    return "NOT" in re.split(r"[|\s_]", qualifier.upper())


def _two_columns(path: str, report: Report) -> Iterator[Hit]:
    rows = (row for row in read_delimited(path) if not row[1][0].startswith("#"))
    line, first = next((row for row in rows if any(row[1][1:])), (0, ["", ""]))  # past any title
    id_column, term_column = find_heading(first, ID_COLUMN), find_heading(first, TERM_COLUMN)
    if id_column is None and term_column is None:
        rows = chain([(line, first)], rows)  # type: ignore[assignment]
    width, qualifier = len(first), find_heading(first, ("qualifier", "qualifiers", "relation"))
    if id_column is None and term_column == 1:
        id_column = 0
    if id_column is None or term_column is None:
        width, (id_column, term_column) = (
            2,
            (1, 0) if id_column == 1 or term_column == 0 else (0, 1),
        )
    for line, cells in rows:
        if any(cells[width:]):
            cause = f"{len(cells)} columns: expected InterProScan TSV, GAF, or an id and its terms"
            raise InputError(cause, path, line)
        cells += [""] * (width - len(cells))
        name, terms = cells[id_column], cells[term_column]
        if is_summary(name, TOTALS) and (not terms or is_number(terms)):
            report.add(LEFT_OUT_TOTALS, [name])
        elif qualifier is None or not _is_negated(cells[qualifier]):
            for term in _terms_in(terms):
                if not name:
                    raise InputError(f"{term!r} has no id; give each row its protein's", path, line)
                yield "term", name, term


def _terms_in(cell: str) -> list[str]:
    """A cell may hold a list, with separators or as Python and R print one."""
    if re.fullmatch(rf"(?:[\[{{(]|c\()(?:\s*(?:{QUOTED}),?)*[\]}})]", cell):
        return [term[1:-1] for term in re.findall(QUOTED, cell) if len(term) > 2]
    # Other terms can have commas of their own, as in "kinase, putative".
    separators = "[;|,]" if re.match(rf"{GO_TERM}|IPR\d|PF\d", cell) else "[;|]"
    parts = (part for text in split_accessions(cell) for part in re.split(separators, text))
    terms = (term for part in parts for term in split_accessions(part.strip()))
    return [term for term in terms if term.lower() not in MISSING_NUMBERS]

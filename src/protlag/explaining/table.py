"""Stream a table of id, position, residue and share, and read one record of it back."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ..batches import Batch, Profiles, Texts
from ..errors import InputError, ParameterError
from ..io.delimited import as_number, read_delimited
from ..io.output.cells import from_cells, to_cells
from ..io.output.destination import Destination
from ..io.output.numbers import render_lines
from ..io.output.rows import Schema
from ..io.output.text import CsvWriter
from ..io.output.writer import VALUES, Segment
from ..io.source import Source
from ..kernels import SHORT, Bytes, Floats
from ..pipeline.progress import progress_bar
from ..pipeline.settings import Settings
from ..report import Report, WarningKind
from ..scans.recorded import check_cut_alike
from ..workers import Workers
from .score import Score

HEADING = ["id", "position", "residue", "share"]
PIECE_POSITIONS = 1 << 16
NO_SEQUENCE = WarningKind(
    "no sequence", "without the protein's letters, so each residue is X (--sequences gives them)"
)


def write_shares(
    score: Score,
    source: Source,
    settings: Settings,
    destination: Destination,
    report: Report,
    progress: bool,
) -> tuple[int, int]:
    """Return the number of records that were read, and of rows that were written."""
    destination.protect([source.files, *source.pipes, *settings.files])
    schema, records = Schema(HEADING[1:].__iter__, 3, "float64", {}), 0
    with (
        Workers(source.threads) as workers,
        progress_bar(progress) as show,
        destination.open(schema, workers) as writer,
    ):
        assert isinstance(writer, CsvWriter)
        slabs = (
            batch[rows]
            for read in source.batches(workers, report, (1, 1))
            for batch in [score.encoding.trimmed(read, report)]
            for rows in score.slabs(batch, PIECE_POSITIONS)
        )
        render = partial(_render, score, settings, writer)
        for count, rows, segment, own in workers.map(render, slabs):
            records += count
            report.update(own)
            writer.append((rows, {VALUES: segment}))
            show(source.progress, f"{records:,} records")
        writer.finish(None)
    return records, writer.rows


def read_shares(path: Path, name: str | None) -> tuple[str, str, Floats]:
    """The id, the residues and the shares of the record of that name, or else of the only one."""
    rows = read_delimited(path)
    if next(rows, (1, []))[1] != HEADING:
        raise InputError(f"a table of shares has the columns {', '.join(HEADING)}", path, 1)
    wanted, residues, shares = name, [], list[float]()
    for line, cells in rows:
        (own,) = from_cells(cells[:1])
        wanted = own if wanted is None else wanted
        if own != wanted and name is None:
            raise InputError(
                f"this is a second record: choose one, as in --id {wanted}", path, line
            )
        if own == wanted:
            share = as_number(cells[-1])
            if len(cells) != 4 or cells[1] != str(len(shares) + 1) or share is None:
                cause = f"expected position {len(shares) + 1} here, with its residue and its share"
                raise InputError(cause, path, line, own)
            residues.append(cells[2])
            shares.append(share)
    if not shares:
        raise InputError(f"no record has the id {name!r}" if name else "it has no rows", path)
    return str(wanted), "".join(residues), np.array(shares)


def table_destination(path: str | None, format: str | None, precision: int | None) -> Destination:
    destination = Destination(path, format, precision)
    if not issubclass(destination.format.writer, CsvWriter):
        raise ParameterError(f"{path}: shares are written as .csv or .tsv, perhaps compressed")
    return destination


def _render(
    score: Score, settings: Settings, writer: CsvWriter, slab: Batch[Any]
) -> tuple[int, int, Segment, Report]:
    if settings.recorded_scan:
        check_cut_alike(settings.recorded_scan, slab)
    shares, report = np.zeros(len(slab.letters)), Report()
    try:
        flags = score.fill(slab, shares, report)
    except InputError as error:
        raise InputError(error.cause, error.path or slab.path, error.line, error.record) from None
    owners = np.repeat(np.arange(len(slab)), slab.lengths)
    rows = np.arange(len(owners))
    if score.encoding.options.short == "skip":
        rows = rows[flags[owners] & SHORT == 0]
    owners, numbers = owners[rows], Texts.of(range(1, slab.lengths.max() + 1))
    cells = [
        to_cells(slab.names, writer.separator).take(owners),
        numbers.take(rows - slab.offsets[owners]),
        Texts(_residues(slab, report)[rows], np.arange(len(rows) + 1)),
    ]
    lines = render_lines(cells, shares[rows, None], writer.separator, writer.precision)
    return len(slab), len(rows), writer.segment(lines), report


def _residues(slab: Batch[Any], report: Report) -> Bytes:
    """Some profiles hold a consensus, which must not pass for the protein."""
    if not isinstance(slab, Profiles):
        return slab.letters
    known = slab.facts.known().get("has_sequence", np.zeros(len(slab), bool))
    lacking = np.flatnonzero(~known)
    report.add(NO_SEQUENCE, (str(slab.names[index]) for index in lacking), len(lacking))
    return np.where(known.repeat(slab.lengths), slab.letters, np.uint8(ord("X")))

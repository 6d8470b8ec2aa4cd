"""Read outputs again, and join the parts that shards wrote."""

import time
from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path

import numpy as np

from ..core.options import checked_fill
from ..core.policies import fill_undefined
from ..core.sparse import SparseRows, as_dense
from ..errors import ParameterError
from ..io.options import Inputs, Location
from ..io.output.destination import Destination
from ..io.output.parts import open_parts, read_parts, whole_recipe
from ..io.output.rows import Rows, Table, joined_fields, sparse_whole
from ..io.output.stored import Stored
from ..io.recipe import reading, sources_in
from ..io.repeats import SeenIds
from ..kernels import default_threads
from ..limits import check_fits_in_memory
from ..report import Report, WarningKind
from ..scans.lists import check_found
from ..workers import Workers
from .features import Features
from .provenance import found_in
from .run import Summary

MIXED = WarningKind(
    "mixed", "of profiles from other sources or search matrices than the first", "part"
)


def read_features(path: Location, sparse: bool | None = None) -> Features:
    """Open an output again, in any format, and check it against its recipe.

    Parameters
    ----------
    path : path
        The output, or a folder that holds all the parts of one.
    sparse : bool, optional
        Whether the values are a `scipy.sparse.csr_array`. By default only those of .npz are.

    Examples
    --------
    >>> _ = protlag.encode_file("examples/proteins.fasta", tmp_path / "features.npy", "aac")
    >>> protlag.read_features(tmp_path / "features.npy")
    <Features: 8 records, 20 columns (aac.A, aac.C, ..., aac.Y)>
    """
    path = Path(path).expanduser()
    with Report() as report:
        parts = open_parts([path]) if path.is_dir() else [Stored(path)]
        sparse = parts[0].format.name == "npz" if sparse is None else sparse
        schema, blocks = (
            _as_one_run(parts, report, sparse) if path.is_dir() else read_parts(parts, sparse)
        )
        if sparse:
            return Features.of(sparse_whole(schema, blocks), schema.columns)
        ids: list[str] = []
        fields = []
        expected = sum(part.rows for part in parts)
        check_fits_in_memory(expected, schema.width, np.dtype(schema.dtype).itemsize)
        values = np.empty((expected, schema.width), schema.dtype)
        for rows in blocks:
            start = len(ids)
            ids += map(str, rows.ids)
            if len(ids) > len(values):  # without a recipe, the count is not known
                values.resize((2 * len(ids), schema.width), refcheck=False)
            values[start : len(ids)] = as_dense(rows.values)
            fields.append(rows.fields)
    values.resize((len(ids), schema.width), refcheck=False)
    joined = joined_fields(schema.fields, fields)
    return Features.of(Rows(ids, values, joined), list(schema.columns()))


def merge(
    parts: Inputs,
    output: Location | None,
    *,
    output_format: str | None = None,
    precision: int | None = None,
    fill: float | None = None,
    copied: bool = False,
) -> Summary:
    """Join the outputs of all the shards of a run into one file.

    Parameters
    ----------
    parts : path or list of paths
        The outputs, in any order, or a folder or a glob that holds them.
    output : path or None
        The file to write, or None for standard output. Its suffix chooses the format.
    output_format : str, optional
        The format, such as "csv" or "parquet", if the suffix does not show it.
    precision : int, optional
        The significant digits of numbers in text. Without it, they read back exactly.
    fill : float, optional
        The number for every value that the shards left undefined.
    copied : bool
        Whether the shards read copies of a large input, whose times of modification may differ.

    Examples
    --------
    >>> parts = [tmp_path / "1.npy", tmp_path / "2.npy"]
    >>> for number, part in enumerate(parts, 1):
    ...     _ = protlag.encode_file("examples/pssm", part, shard=(number, 2))
    >>> protlag.merge(parts, tmp_path / "all.csv").rows
    8
    """
    started, destination = time.perf_counter(), Destination(output, output_format, precision)
    stored = open_parts([parts] if isinstance(parts, str | PathLike) else parts, copied)
    destination.protect(path for part in stored for path in part.files)
    recipe = whole_recipe(stored)
    fill = checked_fill(fill, recipe["options"]["dtype"])
    if fill is not None and (used := recipe["options"].setdefault("fill", fill)) != fill:
        cause = f"the parts are already filled with {used:g}: for {fill:g}, encode them again"
        raise ParameterError(cause)
    with Report() as report, Workers(default_threads()) as workers:
        schema, blocks = _as_one_run(stored, report, destination.format.is_sparse)
        with destination.open(schema, workers) as writer:
            for rendered in workers.map(lambda rows: writer.render(_filled(rows, fill)), blocks):
                writer.append(rendered)
            precisions = (precision, recipe["output"]["precision"])
            recipe["output"] = destination.entry(writer.rows)
            recipe["output"]["precision"] = min(filter(None, precisions), default=None)
            writer.finish(recipe)
    return Summary.of(recipe, time.perf_counter() - started, report)


def check_across(parts: Sequence[Stored], report: Report) -> None:
    """Make the checks on listed ids and on sources, which no one shard can."""
    recipes = {part.path: part.recipe for part in parts if part.recipe}
    first, *_ = recipes.values()
    with reading(parts[0].path):
        shards = [recipe["shard"] for recipe in recipes.values() if recipe["shard"]]
        if ids := shards[0].get("listed"):
            counts = np.sum([found_in(shard, len(ids)) for shard in shards], axis=0)
            may_skip = first["read"].get("on_error") == "skip"
            check_found(ids, counts.tolist(), None, report if may_skip else None)
        sources = {path.name: sources_in(recipe["input"]) for path, recipe in recipes.items()}
    programs = next((own.programs for own in sources.values() if own.programs), frozenset())
    lambdas = next((own.lambdas for own in sources.values() if own.lambdas), frozenset())
    odd = [
        name
        for name, own in sources.items()
        if len(own.programs | programs) > 1 or len(own.lambdas | lambdas) > 1
    ]
    report.add(MIXED, odd, len(odd))


def _as_one_run(parts: Sequence[Stored], report: Report, may_be_sparse: bool) -> Table:
    check_across(parts, report)
    schema, blocks = read_parts(parts, may_be_sparse)

    def checked() -> Iterator[Rows]:
        seen = SeenIds()
        for rows in blocks:
            seen.add(rows.ids, report)
            yield rows

    return schema, checked()


def _filled(rows: Rows, fill: float | None) -> Rows:
    if fill is None:
        return rows
    values = rows.values  # a reader's own array may be read-only
    numbers = (values.data if isinstance(values, SparseRows) else values).copy()
    fill_undefined(numbers, fill)
    return rows._replace(
        values=values.with_data(numbers) if isinstance(values, SparseRows) else numbers
    )

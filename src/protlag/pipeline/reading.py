"""Read an output again, or the parts that shards wrote."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ..core.sources import Sources
from ..core.sparse import as_dense
from ..io.options import Location
from ..io.output.parts import open_parts, read_parts
from ..io.output.rows import Rows, Table, joined_fields, sparse_whole
from ..io.output.stored import Stored
from ..io.recipe import reading, sources_in
from ..io.repeats import SeenIds
from ..limits import check_fits_in_memory
from ..report import Report, WarningKind
from ..scans.lists import check_found
from .features import Features
from .provenance import found_in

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
            as_one_run(parts, report, sparse) if path.is_dir() else read_parts(parts, sparse)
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
    first_sources, odd = Sources(), []
    for name, own in sources.items():
        if (first_sources | own).is_mixed:
            odd.append(name)
        else:
            first_sources |= own
    report.add(MIXED, odd, len(odd))


def as_one_run(parts: Sequence[Stored], report: Report, may_be_sparse: bool) -> Table:
    check_across(parts, report)
    schema, blocks = read_parts(parts, may_be_sparse)

    def checked() -> Iterator[Rows]:
        seen = SeenIds()
        for rows in blocks:
            seen.add(rows.ids, report)
            yield rows

    return schema, checked()

"""Join the parts that shards wrote."""

import time
from os import PathLike

from ..core.options import checked_fill
from ..core.policies import fill_undefined
from ..core.sparse import SparseRows
from ..errors import ParameterError
from ..io.options import Inputs, Location
from ..io.output.destination import Destination
from ..io.output.parts import open_parts, whole_recipe
from ..io.output.rows import Rows
from ..kernels import default_threads
from ..report import Report
from ..workers import Workers
from .reading import as_one_run
from .run import Summary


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
    if fill is not None:
        if (used := recipe["options"].get("fill")) not in (None, fill):
            cause = f"the parts are already filled with {used:g}: for {fill:g}, encode them again"
            raise ParameterError(cause)
        recipe["options"]["fill"] = fill
    with Report() as report, Workers(default_threads()) as workers:
        schema, blocks = as_one_run(stored, report, destination.format.is_sparse)
        with destination.open(schema, workers) as writer:
            for rendered in workers.map(lambda rows: writer.render(_filled(rows, fill)), blocks):
                writer.append(rendered)
            precisions = (precision, recipe["output"]["precision"])
            recipe["output"] = destination.entry(writer.rows)
            recipe["output"]["precision"] = min(filter(None, precisions), default=None)
            writer.finish(recipe)
    return Summary.of(recipe, time.perf_counter() - started, report)


def _filled(rows: Rows, fill: float | None) -> Rows:
    if fill is None:
        return rows
    values = rows.values  # a reader's own array may be read-only
    numbers = (values.data if isinstance(values, SparseRows) else values).copy()
    fill_undefined(numbers, fill)
    return rows._replace(
        values=values.with_data(numbers) if isinstance(values, SparseRows) else numbers
    )

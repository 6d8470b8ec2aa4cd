"""The parts that shards wrote: check that they make one whole, and read or join them."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ..descriptors.options import checked_fill
from ..descriptors.policies import fill_undefined
from ..errors import InputError, ParameterError
from ..io.options import Inputs
from ..io.output.rows import FIELDS, Layout, Rows
from ..limits import check_fits_in_memory
from .features import Features
from .files import Summary, describe_output, write_behind
from .memory import as_features
from .recipes import Recipe
from .sources import join_sources

if TYPE_CHECKING:
    from ..io.output.stored import Stored


def read_features(path: str | PathLike[str]) -> Features:
    """Open any output again, or a folder that holds all the parts of one."""
    from ..io.output.stored import Stored

    path = Path(path).expanduser()
    parts = open_parts([path]) if path.is_dir() else [Stored(path)]
    layout, blocks = _joined(parts)
    ids: list[str] = []
    fields = {name: [np.empty(0, FIELDS[name])] for name in layout.fields}
    expected = sum(_rows_in(part) for part in parts)
    check_fits_in_memory(expected, layout.width, np.dtype(layout.dtype).itemsize)
    values = np.empty((expected, layout.width), layout.dtype)
    for rows in blocks:
        start = len(ids)
        ids += rows.ids
        if len(ids) > len(values):  # without a recipe, the count is not known
            values.resize((2 * len(ids), layout.width), refcheck=False)
        values[start : len(ids)] = rows.values
        for name, pieces in fields.items():
            pieces.append(rows.fields[name])
    values.resize((len(ids), layout.width), refcheck=False)
    joined = {name: np.concatenate(pieces) for name, pieces in fields.items()}
    return as_features(Rows(ids, values, joined), list(layout.columns))


def merge(
    parts: Inputs,
    output: str | PathLike[str] | None,
    *,
    output_format: str | None = None,
    precision: int | None = None,
    fill: float | None = None,
) -> Summary:
    """Join the outputs of all the shards of a run, given in any order, into any format.

    `fill` is the number for every value that the shards left undefined.
    """
    from ..io.output.destination import Destination

    started = time.perf_counter()
    destination = Destination(output, output_format, precision)
    stored = open_parts([parts] if isinstance(parts, str | PathLike) else parts)
    destination.protect(path for part in stored for path in part.files)
    recipe = whole_recipe(stored)
    layout, blocks = _joined(stored)
    if (fill := checked_fill(fill, layout.dtype)) is not None:
        if (used := recipe["options"].setdefault("fill", fill)) != fill:
            raise ParameterError(
                f"the parts are already filled with {used:g}: for {fill:g}, encode them again"
            )
        blocks = (_filled(rows, fill) for rows in blocks)
    with destination.open(layout) as writer:
        described = describe_output(destination, write_behind(writer, blocks))
        precisions = (precision, recipe["output"]["precision"])
        described["precision"] = min(filter(None, precisions), default=None)
        writer.finish(recipe | {"output": described})
    return summary_of(recipe, time.perf_counter() - started)


def _filled(rows: Rows, fill: float) -> Rows:
    values = rows.values.copy()  # a reader's own array may be read-only
    fill_undefined(values, fill)
    return rows._replace(values=values)


def summary_of(recipe: Recipe, seconds: float) -> Summary:
    rows, width = recipe["output"]["rows"], recipe["width"]
    return Summary(**recipe["counts"], rows=rows, width=width, seconds=seconds)


def open_parts(given: Iterable[str | PathLike[str]]) -> list["Stored"]:
    """Every part of one run, in input order."""
    from ..io.output.stored import Stored, reading

    by_number: dict[int, Stored] = {}
    common: dict[str, Any] = {}
    for path in _part_paths(given):
        part = Stored(path)
        if not part.recipe or not part.recipe.get("shard"):
            cause = "--shard did not write it" if part.recipe else "its recipe is missing"
            raise InputError(f"this is not a part: {cause}", path)
        with reading(path):
            number, own = part.recipe["shard"]["number"], _what_parts_share(part.recipe)
        common = common or own
        for name in (name for name in own if own[name] != common[name]):
            first = next(iter(by_number.values())).path.name
            raise InputError(f"not from the same run as {first}: they differ in {name}", path)
        if number in by_number:
            raise InputError(f"part {number} is repeated: {by_number[number].path.name} too", path)
        by_number[number] = part
    if not by_number:
        raise ParameterError("there are no parts")
    count = common["the number of shards"]
    if len(by_number) != count:
        missing = [
            str(n) for n in range(1, min(count, len(by_number) + 20) + 1) if n not in by_number
        ]
        shown = ", ".join(missing) + ", ..." * (len(missing) < count - len(by_number))
        raise InputError(f"{count - len(by_number):,} of {count:,} parts missing: {shown}")
    return [by_number[number] for number in sorted(by_number)]


def _part_paths(given: Iterable[str | PathLike[str]]) -> Iterator[Path]:
    """Folders and patterns are opened up, and the side files that they sweep in are left out."""
    from glob import glob

    from ..io.output.formats import COLUMNS, IDS, RECIPE

    for path in (Path(item).expanduser() for item in given):
        paths = [path]
        if path.is_dir():
            paths = sorted(p for p in path.iterdir() if not p.name.startswith((".", "_")))
            if not paths:
                raise InputError("this folder holds no parts", path)
        elif not path.exists():
            paths = sorted(map(Path, glob(str(path)))) or paths
        yield from (p for p in paths if not p.name.endswith((IDS, COLUMNS, RECIPE)))


def _what_parts_share(recipe: Recipe) -> dict[str, Any]:
    return {
        "the number of shards": recipe["shard"]["count"],
        "their input": recipe["shard"]["of"],
        "their descriptors": recipe["descriptors"],
        "their table of annotations": recipe["input"].get("annotations_crc32"),
        "their options": (recipe["options"], recipe["read"], recipe["step"]),
        "their precision": recipe["output"]["precision"],
        "protlag's version": (recipe["protlag_version"], recipe["recipe_version"]),
    }


def whole_recipe(parts: Sequence["Stored"]) -> Recipe:
    """The recipe that one run over the whole input would have written."""
    from ..io.checksums import join_shares

    recipes = [part.recipe for part in parts if part.recipe]
    first, counts = recipes[0], Counter[str]()
    for recipe in recipes:
        counts.update(recipe["counts"])
    shares = ((int(recipe["shard"]["crc32"], 16), recipe["shard"]["bytes"]) for recipe in recipes)
    described = first["input"] | {"crc32": f"{join_shares(shares):08x}"}
    if "profile_sources" in described:
        described |= join_sources(*(recipe["input"] for recipe in recipes))
    output = first["output"] | {"rows": sum(map(_rows_in, parts))}
    whole = first | {"input": described, "shard": None, "counts": dict(counts), "output": output}
    return {key: value for key, value in whole.items() if key != "files"}


def _rows_in(part: "Stored") -> int:
    return part.recipe["output"]["rows"] if part.recipe else 0


def _joined(parts: Sequence["Stored"]) -> tuple[Layout, Iterator[Rows]]:
    first, *others = [part for part in parts if _rows_in(part)] or parts[:1]
    layout, first_blocks = first.read()

    def blocks() -> Iterator[Rows]:
        yield from first_blocks
        for part in others:
            own, own_blocks = part.read()
            if own != layout:
                raise InputError(f"its columns are not those of {first.path.name}", part.path)
            yield from own_blocks

    return layout, blocks()

"""The parts that shards wrote: check that they make one whole, and join their recipes."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from glob import glob
from operator import or_
from pathlib import Path
from typing import cast

from ...errors import InputError, ParameterError
from ..checksums import Checksum, join_checksums
from ..options import Location
from ..recipe import Counts, Recipe, ShardEntry, reading, sources_entry, sources_in
from .paths import COLUMNS, IDS, RECIPE
from .rows import Rows, Table
from .stored import Stored

TIMES = (
    "their input's time of modification. If each shard read a copy of it, and it was not edited, "
    "merge with copied=True (--copied)"
)


def open_parts(given: Iterable[Location], copied: bool = False) -> list[Stored]:
    """Every part of one run, in input order."""
    by_number: dict[int, Stored] = {}
    common: dict[str, object] = {}
    count = 0
    for path in _part_paths(given):
        part = Stored(path)
        if not part.recipe or not (shard := part.recipe.get("shard")):
            cause = "--shard did not write it" if part.recipe else "its recipe is missing"
            raise InputError(f"this is not a part: {cause}", path)
        with reading(path):
            number, count, own = (
                shard["number"],
                shard["count"],
                _shared_by_parts(part.recipe, shard),
            )
        if copied:
            del own[TIMES]
        common = common or own
        for name in (name for name in own if own[name] != common[name]):
            first = next(iter(by_number.values())).path.name
            raise InputError(f"not from the same run as {first}: they differ in {name}", path)
        if number in by_number:
            raise InputError(f"part {number} is repeated: {by_number[number].path.name} too", path)
        by_number[number] = part
    if not by_number:
        raise ParameterError("there are no parts")
    if len(by_number) != count:
        tried = range(1, min(count, len(by_number) + 20) + 1)
        missing = [str(number) for number in tried if number not in by_number]
        shown = ", ".join(missing) + ", ..." * (len(missing) < count - len(by_number))
        raise InputError(f"{count - len(by_number):,} of {count:,} parts missing: {shown}")
    return [by_number[number] for number in sorted(by_number)]


def whole_recipe(parts: Sequence[Stored]) -> Recipe:
    """The recipe that one run over the whole input would have written."""
    recipes = [part.recipe for part in parts if part.recipe]
    whole, counts = recipes[0].copy(), Counter[str]()
    for recipe in recipes:
        counts.update(cast(dict[str, int], recipe["counts"]))
    shards = (recipe["shard"] for recipe in recipes if recipe["shard"])
    checksum = join_checksums(Checksum(shard["bytes"], int(shard["crc32"], 16)) for shard in shards)
    whole["input"] = {**whole["input"], "crc32": f"{checksum.crc:08x}"}
    if "profile_sources" in whole["input"]:
        whole["input"] |= sources_entry(reduce(or_, (sources_in(r["input"]) for r in recipes)))
    whole["output"] = {**whole["output"], "rows": sum(part.rows for part in parts)}
    whole["shard"], whole["counts"] = None, cast(Counts, dict(counts))
    whole.pop("files", None)
    return whole


def read_parts(parts: Sequence[Stored], may_be_sparse: bool = False) -> Table:
    """Their rows, end to end."""
    first, *others = [part for part in parts if part.rows] or parts[:1]
    schema, first_blocks = first.read(may_be_sparse)

    def blocks() -> Iterator[Rows]:
        yield from first_blocks
        for part in others:
            own, own_blocks = part.read(may_be_sparse)
            if own[1:] != schema[1:] or list(own.columns()) != list(schema.columns()):
                raise InputError(f"its columns are not those of {first.path.name}", part.path)
            yield from own_blocks

    return schema, blocks()


def _part_paths(given: Iterable[Location]) -> Iterator[Path]:
    """Folders and patterns are opened up, and the side files that they sweep in are left out."""
    for path in (Path(item).expanduser() for item in given):
        paths = [path]
        if path.is_dir():
            paths = sorted(p for p in path.iterdir() if not p.name.startswith((".", "_")))
            if not paths:
                raise InputError("this folder holds no parts", path)
        elif not path.exists():
            paths = sorted(map(Path, glob(str(path)))) or paths
        yield from (p for p in paths if not p.name.endswith((IDS, COLUMNS, RECIPE)))


def _shared_by_parts(recipe: Recipe, shard: ShardEntry) -> dict[str, object]:
    size, content, *times, names = shard["of"].split(":")
    return {
        "the number of shards": shard["count"],
        "protlag's version": (recipe["protlag_version"], recipe["recipe_version"]),
        "their input": (size, content, names),
        "their descriptors": recipe["descriptors"],
        "their table of annotations": recipe["input"].get("annotations_crc32"),
        "their options": (recipe["options"], recipe["read"], recipe["step"]),
        "their precision": recipe["output"]["precision"],
        TIMES: times,
    }

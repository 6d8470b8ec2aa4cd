"""A recipe: how an output was made, as plain JSON."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NotRequired, TypedDict, cast

from ..core.sources import Sources
from ..errors import InputError, ProtlagError

# A recipe has version 2 only if it names a mended scale. In version 1 that name is the misprint.
RECIPE_VERSIONS = (1, 2)

Settings = dict[str, Any]  # parameters or options by name, as JSON holds them


class DescriptorEntry(TypedDict):
    name: str
    parameters: Settings
    inherits: NotRequired[str]  # the name of its parent, if it has none of its own


class InputEntry(TypedDict, total=False):
    kind: str
    names: list[str]  # of the first few files
    files: int
    bytes: int
    crc32: str | None  # of the files end to end; None in a shard
    sha256: str  # of a pipe
    profile_sources: list[str]
    gapped_lambdas: list[float]
    annotations_crc32: str


class ShardEntry(TypedDict):
    number: int
    count: int
    crc32: str  # of this shard's equal share of the input's bytes
    bytes: int
    of: str  # the same in all the shards of one input
    found: NotRequired[str]  # which of the ids in a list of sites or mutants it met, as bits
    listed: NotRequired[list[str]]  # those ids, in the first shard


class Counts(TypedDict):
    records: int
    residues: int
    masked: int
    short: int
    rejected: int


class OutputEntry(TypedDict):
    format: str
    precision: int | None
    rows: int
    kept: NotRequired[dict[str, str]]  # the further columns, with their dtypes


class Method(TypedDict):
    """The part of a recipe that is known before the run."""

    recipe_version: int
    protlag_version: str
    descriptors: list[DescriptorEntry]
    width: int
    options: Settings
    read: Settings
    step: Settings | None  # the windows or mutants


class Recipe(Method):
    input: InputEntry
    shard: ShardEntry | None
    counts: Counts
    output: OutputEntry
    files: NotRequired[dict[str, str]]  # the checksum of each file of the output


def sources_in(entry: InputEntry) -> Sources:
    programs, lambdas = entry.get("profile_sources", ()), entry.get("gapped_lambdas", ())
    return Sources(frozenset(programs), frozenset(lambdas))


def sources_entry(sources: Sources) -> InputEntry:
    return {"profile_sources": sorted(sources.programs), "gapped_lambdas": sorted(sources.lambdas)}


def to_json(value: object, indent: int | None = None) -> bytes:
    separators = (",", ": " if indent else ":")
    text = json.dumps(value, ensure_ascii=False, indent=indent, separators=separators)
    return text.encode(errors="backslashreplace")


def parse_recipe(text: bytes, path: Path) -> Recipe:
    with reading(path):
        recipe = json.loads(text)
    if not isinstance(recipe, dict) or "recipe_version" not in recipe:
        raise InputError("this is not a recipe", path)
    if recipe["recipe_version"] not in RECIPE_VERSIONS:
        cause = f"this recipe has version {recipe['recipe_version']!r}, and needs a newer protlag"
        raise InputError(cause, path)
    return cast(Recipe, recipe)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Name the file in whatever a library says about its content."""
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, EOFError, RecursionError) as error:
        if isinstance(error, ProtlagError):
            raise
        raise InputError(f"damaged, or not written by protlag ({error!s})", path) from None

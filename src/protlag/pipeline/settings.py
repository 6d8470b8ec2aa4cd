"""What a run is to do, from descriptors and options or from a recipe."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from .._version import __version__
from ..core.definition import Kind
from ..core.descriptor import Descriptor
from ..core.encoding import Encoding
from ..core.options import Options, OptionSet
from ..core.sources import Sources
from ..descriptors import PSSMDT, PseAAC
from ..errors import ParameterError
from ..io.options import Location, ReadOptions
from ..io.recipe import Method, Recipe, reading, sources_in
from ..scans.scan import Scan
from .recipes import (
    describe,
    descriptors_of,
    input_tables,
    plain,
    read_recipe,
    recipe_files,
    recipe_version,
)
from .specs import parse_descriptor

# A descriptor, its text as on the command line, or several of them
Descriptors = Descriptor | str | Iterable[Descriptor | str]
RecipeSource = Recipe | Location | None


@dataclass(frozen=True)
class Settings:
    descriptors: tuple[Descriptor, ...]  # none, for the usual one of the input's kind
    options: Options
    read: ReadOptions
    files: tuple[Path, ...]  # that parameters or the recipe were read from
    # What the recipe that is followed, if any, asks of the records
    sources: Sources
    recorded_scan: Mapping[str, object] | None
    follows_recipe: bool

    @classmethod
    def of(
        cls,
        given: Iterable[Descriptors],
        keywords: Mapping[str, object],
        recipe: RecipeSource = None,
        annotations: object = None,
    ) -> "Settings":
        """Check the arguments of a public function. Options that are given win over a recipe's."""
        files = [Path(annotations).expanduser()] if isinstance(annotations, str | PathLike) else []
        descriptors, sources, scan = tuple(each_descriptor(given, files)), Sources(), None
        keywords = {name: value for name, value in keywords.items() if value is not None}
        if recipe is not None:
            if descriptors:
                raise ParameterError("give descriptors or a recipe, not both")
            path = Path(recipe) if isinstance(recipe, str | PathLike) else None
            with reading(path or Path("recipe")):
                followed: Any = read_recipe(path) if path else recipe
                files += recipe_files(path) if path else []
                descriptors = tuple(descriptors_of(followed, annotations))
                sources, scan = sources_in(followed.get("input", {})), followed.get("step")
                keywords = _options_of(followed, "sequences" in keywords) | keywords
        if annotations is not None and not (recipe and any(map(input_tables, descriptors))):
            raise ParameterError(
                "annotations= (--annotations) goes with a recipe that has annotations; "
                "otherwise use -d annotations:table=FILE"
            )
        options, read = Options.of(keywords, ReadOptions), ReadOptions.of(keywords, Options)
        return cls(descriptors, options, read, tuple(files), sources, scan, recipe is not None)

    @property
    def needs(self) -> Kind | None:
        """Profiles, if the descriptors need them. Those of sequences take either kind."""
        return "profiles" if any(d.takes == "profiles" for d in self.descriptors) else None

    def descriptors_for(self, kind: Kind) -> tuple[Descriptor, ...]:
        return self.descriptors or (PSSMDT() if kind == "profiles" else PseAAC(),)

    def encoding(self, kind: Kind) -> Encoding:
        return Encoding(self.descriptors_for(kind), self.options, self.sources, self.follows_recipe)

    def method(self, kind: Kind, scan: Scan | None) -> Method:
        descriptors = self.descriptors_for(kind)
        return {
            "recipe_version": recipe_version(descriptors),
            "protlag_version": __version__,
            "descriptors": list(map(describe, descriptors)),
            "width": sum(descriptor.width for descriptor in descriptors),
            "options": _recorded(self.options, vars(self.options)),
            "read": _recorded(self.read, self.read.changed()),
            "step": plain(scan and scan.description()),
        }


def each_descriptor(given: object, files: list[Path]) -> Iterator[Descriptor]:
    """The files that descriptors given as text are read from are added to `files`."""
    if isinstance(given, Descriptor):
        yield given
    elif isinstance(given, str):
        yield parse_descriptor(given, files)
    elif isinstance(given, Iterable):
        for item in given:
            yield from each_descriptor(item, files)
    else:
        hint = f": write {given.__name__}()" if isinstance(given, type) else ""
        raise ParameterError(f"expected a descriptor, not {given!r}{hint}")


def _recorded(options: OptionSet, values: Mapping[str, object]) -> dict[str, object]:
    declared = options.declared()
    return {name: plain(value) for name, value in values.items() if declared[name][1].recorded}


def _options_of(recipe: Recipe, has_sequences: bool) -> dict[str, object]:
    if unknown := recipe["options"].keys() - Options.declared().keys():
        raise ParameterError(f"this recipe has the option {min(unknown)!r}: upgrade protlag")
    followed = {name for name, (_, option) in ReadOptions.declared().items() if option.followed}
    read = {name: value for name, value in recipe.get("read", {}).items() if name in followed}
    if not has_sequences:
        read.pop("missing", None)
    options = {"padding": "drop"} | recipe["options"]  # as 0.1.0 did, which had no such option
    return read | {name: value for name, value in options.items() if value is not None}

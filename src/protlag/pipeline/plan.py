"""What a run is to do, from descriptors and options or from a recipe."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .._version import __version__
from ..batches import Batch
from ..descriptors import PSSMDT, Descriptor, PseAAC
from ..descriptors.options import Options, RunOptions
from ..descriptors.run import Input, run
from ..errors import ParameterError
from ..io.options import ReadOptions
from ..io.output.rows import FIELDS, Rows
from ..kernels import SHORT
from ..limits import check_width
from ..notices import Notices
from .columns import Columns
from .recipes import (
    Recipe,
    describe,
    descriptors_of,
    input_tables,
    plain,
    read_recipe,
    recipe_files,
    recipe_version,
)
from .sources import check_sources, join_sources
from .specs import parse_descriptor
from .steps import check_cut_alike, check_same_step

# A descriptor, its text as on the command line, or several of them
Descriptors = Descriptor | str | Iterable[Descriptor | str]
RecipeSource = Recipe | str | PathLike[str] | None

POLICIES = ("dtype", "unknown", "short", "alphabet", "fill")  # the options that change the values
PATHS = ("sequences", "lookup")  # read options that are input, and so count in the checksum
# Read options that describe one input, and so do not pass from a recipe to another
ABOUT_ONE_INPUT = (
    *("format", "id_column", "sequence_column", "label"),
    *("sequences", "lookup", "on_error", "allow_no_footer"),
)


class Step(NamedTuple):
    """A change to the records between reading and encoding, such as cutting them into windows."""

    description: dict[str, Any]  # for the recipe: a "name", and any settings
    apply: Callable[[Batch[Any]], Iterable[Batch[Any]]]  # called for each batch, in order
    finish: Callable[[], None] | None = None  # called after the last; an error stops the output


class Plan:
    """Descriptors and options, checked. Options that are given win over a recipe's."""

    def __init__(
        self,
        descriptors: Iterable[Descriptors],
        options: Mapping[str, Any],
        recipe: RecipeSource = None,
        annotations: Any = None,
    ) -> None:
        self.files: list[Path] = []  # that parameters or the recipe were read from
        self.descriptors = list(self._each_descriptor(descriptors))
        known = RunOptions.__annotations__ | ReadOptions.__annotations__
        for name in options.keys() - known:
            raise ParameterError(f"there is no option {name!r}; there are {', '.join(known)}")
        given = {name: value for name, value in options.items() if value is not None}
        self._recipe_sources = join_sources()
        self._recipe_step: dict[str, Any] = {}
        if recipe is not None:
            given = self._follow(recipe, annotations, "sequences" in given) | given
        if annotations is not None and not (recipe and any(map(input_tables, self.descriptors))):
            raise ParameterError(
                "annotations= (--annotations) goes with a recipe that has annotations; "
                "otherwise use -d annotations:table=FILE"
            )
        if isinstance(annotations, str | PathLike):
            self.files.append(Path(annotations).expanduser())
        self.options = Options(
            **{k: v for k, v in given.items() if k in RunOptions.__annotations__}
        )
        self.read = {k: v for k, v in given.items() if k in ReadOptions.__annotations__}
        check_width(self.width, "this set of descriptors")

    def _each_descriptor(self, given: Any) -> Iterator[Descriptor]:
        if isinstance(given, Descriptor):
            yield given
        elif isinstance(given, str):
            yield parse_descriptor(given, self.files)
        elif isinstance(given, Iterable):
            for item in given:
                yield from self._each_descriptor(item)
        else:
            hint = f": write {given.__name__}()" if isinstance(given, type) else ""
            raise ParameterError(f"expected a descriptor, not {given!r}{hint}")

    def _follow(self, source: Any, annotations: Any, has_sequences: bool) -> dict[str, Any]:
        """Take the recipe's descriptors, and return its options."""
        from ..io.output.stored import reading

        if self.descriptors:
            raise ParameterError("give descriptors or a recipe, not both")
        is_path = isinstance(source, str | PathLike)
        with reading(Path(source if is_path else "recipe")):
            recipe = read_recipe(source) if is_path else source
            self.files += recipe_files(source) if is_path else []
            self._recipe_sources = join_sources(recipe.get("input", {}))
            self._recipe_step = dict(recipe.get("step") or {})
            self.descriptors = descriptors_of(recipe, annotations)
            if not self.descriptors or self.width != recipe.get("width", self.width):
                raise ParameterError("the recipe's descriptors do not give its number of columns")
            ignored = ABOUT_ONE_INPUT if has_sequences else (*ABOUT_ONE_INPUT, "missing")
            read = {k: v for k, v in recipe.get("read", {}).items() if k not in ignored}
            policies = {k: v for k, v in recipe["options"].items() if k in POLICIES}
            return read | {k: v for k, v in policies.items() if v is not None}

    def suit(self, kind: str) -> None:
        """Without descriptors, take the usual one for this kind of input."""
        self.descriptors = self.descriptors or [PSSMDT() if kind == "profiles" else PseAAC()]

    def check_step(self, step: Step | None, kind: str) -> None:
        if self._recipe_step and step:
            check_same_step(self._recipe_step, step.description, kind)

    def check_records(self, batch: Input, step: Step | None, notices: Notices) -> None:
        """Refuse records that would give other features than the recipe's, under the same names."""
        check_sources(self._recipe_sources, batch, self.descriptors, self.options, notices)
        if self._recipe_step and not step:
            check_cut_alike(self._recipe_step, batch)

    @property
    def width(self) -> int:
        return sum(descriptor.width for descriptor in self.descriptors)

    @property
    def columns(self) -> Columns:
        return Columns(self.descriptors)

    @property
    def fields(self) -> tuple[str, ...]:
        """Those that the read options ask for."""
        asked = {"label": self.read.get("label"), "filled": self.read.get("missing") == "blosum62"}
        return tuple(filter(asked.get, asked))

    def recipe(self, step: Step | None) -> Recipe:
        """The part of a recipe that is known before the run."""
        options = {name: getattr(self.options, name) for name in POLICIES}
        if options["fill"] is None:
            del options["fill"]
        return {
            "recipe_version": recipe_version(self.descriptors),
            "protlag_version": __version__,
            "descriptors": list(map(describe, self.descriptors)),
            "width": self.width,
            "options": options,
            "read": plain({k: v for k, v in self.read.items() if k not in PATHS}),
            "step": plain(step and step.description),
        }

    def encode(self, batch: Input, options: Options, notices: Notices) -> Rows:
        values, flags = run(self.descriptors, batch, options, notices)
        ids = list(batch.names if isinstance(batch.names, list) else map(str, batch.names))
        held = getattr(batch, "fields", {})
        fields = {name: held[name].astype(kind) for name, kind in FIELDS.items() if name in held}
        kept = None
        if options.short == "skip" and (flags & SHORT).any():
            kept = np.flatnonzero(flags & SHORT == 0)
            ids, values = [ids[index] for index in kept.tolist()], values[kept]
            fields = {name: field[kept] for name, field in fields.items()}
        return Rows(ids, values, fields, kept)

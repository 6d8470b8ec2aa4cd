"""Recipes: how an output was made, as plain JSON from which the same columns can be made again."""

import dataclasses
import math
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ..core.registry import descriptor_class
from ..descriptors import Descriptor
from ..descriptors.word_scales import with_published_scales
from ..errors import InputError, ParameterError
from ..io.annotations import read_annotations
from ..io.output.parts import open_parts, whole_recipe
from ..io.output.stored import Stored
from ..io.recipe import DescriptorEntry, Recipe, parse_recipe
from ..tables import Scale
from .specs import check_keys, holds_descriptor


def read_recipe(path: str | PathLike[str]) -> Recipe:
    """Read the record of how an output was made, as a dict.

    Parameters
    ----------
    path : path
        An output, a folder of parts, or a recipe file itself.

    Examples
    --------
    >>> _ = protlag.encode_file("examples/proteins.fasta", tmp_path / "features.csv", "aac")
    >>> protlag.read_recipe(tmp_path / "features.csv")["descriptors"][0]["name"]
    'aac'
    """
    path = Path(path).expanduser()
    if path.is_dir():
        return whole_recipe(open_parts([path]))
    if path.suffix.lower() == ".json":
        return parse_recipe(path.read_bytes(), path)
    recipe = Stored(path).recipe
    if recipe is None:
        raise InputError(f"it carries no recipe, and {path.name}.recipe.json is not there", path)
    return recipe


def recipe_files(path: str | PathLike[str]) -> list[Path]:
    """The files that `read_recipe` rests on."""
    path = Path(path).expanduser()
    if path.is_dir():
        return list(path.iterdir())
    return [path] if path.suffix.lower() == ".json" else Stored(path).files


def recipe_version(descriptors: Iterable[Descriptor]) -> int:
    """The oldest version in which the descriptors' names and settings mean what they do now."""
    return 1 if all(with_published_scales(d) is d for d in descriptors) else 2


def descriptors_of(recipe: Recipe, annotations: Any) -> list[Descriptor]:
    descriptors = [rebuild(entry, annotations) for entry in recipe["descriptors"]]
    width = sum(descriptor.width for descriptor in descriptors)
    if not descriptors or width != recipe.get("width", width):
        raise ParameterError("the recipe's descriptors do not give its number of columns")
    if recipe.get("recipe_version") == 1:
        return list(map(with_published_scales, descriptors))
    return descriptors


def describe(descriptor: Descriptor) -> DescriptorEntry:
    """The name and the settings. A parameter that is input data is left out."""
    settings = [
        field.name
        for field in dataclasses.fields(descriptor)
        if field.init and not _is_input(field)
    ]
    parameters = {name: plain(getattr(descriptor, name)) for name in settings}
    if "name" in vars(cls := type(descriptor)):
        return {"name": descriptor.name, "parameters": parameters}
    # The name that it inherits would be looked up as its parent.
    return {"name": cls.__qualname__, "inherits": descriptor.name, "parameters": parameters}


def rebuild(described: DescriptorEntry, annotations: Any) -> Descriptor:
    """The inverse of `describe`. The name is only ever looked up among known descriptors."""
    if "inherits" in described:
        raise ParameterError(
            f"the recipe's {described['name']} is a subclass of {described['inherits']} with no "
            "`name` of its own, so it cannot be looked up: pass the descriptor itself, or give "
            "the class a name and write the recipe again"
        )
    cls = descriptor_class(described["name"])
    parameters = {name: _frozen(value) for name, value in described["parameters"].items()}
    for field in filter(holds_descriptor, dataclasses.fields(cls)):
        if field.name in parameters:
            parameters[field.name] = rebuild(parameters[field.name], None)
    for field in filter(_is_input, dataclasses.fields(cls)):
        if annotations is None:
            raise ParameterError(
                f"the recipe's {cls.name} needs a table for the new records: "
                "give it with annotations= (--annotations FILE)"
            )
        is_path = isinstance(annotations, str | PathLike)
        parameters[field.name] = (
            read_annotations(Path(annotations).expanduser()) if is_path else annotations
        )
    check_keys(cls, parameters)
    return cls(**parameters)


def input_tables(descriptor: Descriptor) -> list[Any]:
    return [getattr(descriptor, f.name) for f in dataclasses.fields(descriptor) if _is_input(f)]


def _is_input(field: dataclasses.Field[Any]) -> bool:
    return bool(field.metadata.get("input"))


def plain(value: Any) -> Any:
    """A value as JSON holds it."""
    if isinstance(value, Descriptor):
        return describe(value)
    if isinstance(value, Scale):
        return {value.name: list(value.values)}
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist())
    if isinstance(value, tuple | list | range):
        return list(map(plain, value))
    if isinstance(value, Mapping) and all(isinstance(key, str) for key in value):
        return {key: plain(entry) for key, entry in value.items()}
    if isinstance(value, str | PathLike):
        return str(value).encode(errors="backslashreplace").decode()
    if isinstance(value, int | None) or (isinstance(value, float) and math.isfinite(value)):
        return value
    raise ParameterError(f"a recipe holds numbers, text, lists and dicts, but not {value!r}")


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value

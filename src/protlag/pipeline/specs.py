"""Descriptors from text such as `pseaac:lag=10,properties=mass+pI`."""

import dataclasses
import os
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..core.definition import is_required
from ..core.registry import find_class
from ..descriptors import Descriptor, Region, Split
from ..errors import ParameterError
from ..io.annotations import read_annotations, read_vocabulary
from ..io.scale_tables import read_matrix, read_scales

WORDS = {"none": None, "null": None, "true": True, "yes": True, "false": False, "no": False}
# The parameters that can name a file, and the functions that read it
FILE_READERS: dict[str, Callable[[Path], object]] = {
    "properties": read_scales,
    "code": read_scales,
    "matrix": read_matrix,
    "table": read_annotations,
    "vocabulary": read_vocabulary,
}
OTHER_TOOLS_NAMES = {"lambda": "lag", "lamda": "lag", "nlag": "lag", "w": "weight"}


def parse_descriptor(spec: str, files: list[Path] | None = None) -> Descriptor:
    """The descriptor that `spec` stands for. The files that it reads are added to `files`."""
    name, rest = re.split(r"\s*[:,\s]\s*", spec.strip() + ":", maxsplit=1)
    cls, implied = find_class(name)
    before, *pairs = re.split(r"(?:^|[,;:\s]\s*)([A-Za-z_][\w-]*)\s*=", rest.rstrip(":,; "))
    if before:
        raise ParameterError(
            f"{spec!r}: write parameters as {cls.name}:key=value,key=value, "
            "and give each descriptor its own -d"
        )
    texts: dict[str, str] = {}
    for key, text in zip(pairs[::2], pairs[1::2], strict=True):
        key = key.lower().replace("-", "_")
        if key in texts:
            raise ParameterError(f"{spec!r} gives {key} twice")
        texts[key] = text.strip()
    return _build(cls, implied | texts, [] if files is None else files)


def holds_descriptor(field: dataclasses.Field[Any]) -> bool:
    return field.type is Descriptor


def _build(cls: type[Descriptor], texts: dict[str, str], files: list[Path]) -> Descriptor:
    """Keys that `cls` lacks go to the descriptor within it, or to a Region or a Split around it."""
    fields = {field.name.lower(): field for field in dataclasses.fields(cls)}
    others = {key: text for key, text in texts.items() if key not in fields}
    for key, field in fields.items():
        if holds_descriptor(field) and key in texts:
            inner, implied = find_class(texts[key])
            own = {k: text for k, text in texts.items() if k in fields and k != key}
            return _make(cls, own, files, **{field.name: _build(inner, implied | others, files)})
    for around in (Region, Split):
        keys = {field.name for field in dataclasses.fields(around) if not holds_descriptor(field)}
        if outer := {key: text for key, text in others.items() if key in keys}:
            rest = {key: text for key, text in texts.items() if key not in outer}
            return _make(around, outer, files, descriptor=_build(cls, rest, files))
    return _make(cls, texts, files)


def _make(
    cls: type[Descriptor], texts: dict[str, str], files: list[Path], **given: Descriptor
) -> Descriptor:
    fields = {field.name.lower(): field for field in dataclasses.fields(cls)}
    texts = {fields[key].name if key in fields else key: text for key, text in texts.items()}
    check_keys(cls, texts | given)

    def build(loosely: bool) -> Descriptor:
        values = {k: _value(fields[k.lower()], text, loosely, files) for k, text in texts.items()}
        return cls(**values, **given)

    try:
        return build(loosely=False)
    except ParameterError as error:
        with suppress(ParameterError):
            return build(loosely=True)
        raise ParameterError(f"{cls.name}: {error}") from None


def check_keys(cls: type[Descriptor], given: Mapping[str, Any]) -> None:
    fields = {field.name: field for field in dataclasses.fields(cls)}
    for key in given:
        if key not in fields:
            ours = OTHER_TOOLS_NAMES.get(key)
            hint = f"it is called {ours}" if ours in fields else f"it has {', '.join(fields)}"
            raise ParameterError(
                f"{cls.name} has no parameter {key!r}; {hint if fields else 'it has none'}"
            )
    for key, field in fields.items():
        if is_required(field) and key not in given:
            raise ParameterError(f"{cls.name} needs the parameter {key}: {cls.name}:{key}=...")


def _value(field: dataclasses.Field[Any], text: str, loosely: bool, files: list[Path]) -> Any:
    """Loosely, a bare word can be a file, and case and underscores do not count."""

    def item(word: str) -> Any:
        word = word.strip().strip("'\"")
        is_group = field.name == "groups" and "+" in text  # INF and YES are residues too
        value = word if is_group or field.type in (str, "str") else _scalar(word)
        if not isinstance(value, str):
            return value
        path = Path(os.path.expanduser(word))
        looks_like_file = "." in word or "/" in word or field.name == "table"
        if field.name in FILE_READERS and (looks_like_file or (loosely and os.path.isfile(path))):
            files.append(path)
            return FILE_READERS[field.name](path)
        return word.lower().replace("_", "-") if loosely and field.name != "vocabulary" else word

    is_file = field.name in FILE_READERS and os.path.exists(os.path.expanduser(text))
    words = [text] if is_file else re.split(r"(?<!\d[eE])\+|,", text.strip("[]()"))
    items = [item(word) for word in words if word.strip()]
    if not items and not isinstance(field.default, tuple):
        raise ParameterError(f"{field.name} has no value")
    is_list = isinstance(field.default, tuple) or str(field.type).startswith("tuple")
    if len(items) == 1 and not (is_list and isinstance(items[0], str | int | float)):
        return items[0]
    return tuple(items)


def _scalar(word: str) -> Any:
    for number in (int, float):
        with suppress(ValueError):
            return number(word)
    return WORDS.get(word.lower(), word)


def format_value(value: Any) -> str:
    """A parameter's value as `parse_descriptor` reads it."""
    if isinstance(value, tuple | list):
        return "+".join(map(format_value, value))
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)

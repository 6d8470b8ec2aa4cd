"""Property scales: built in, from AAindex, or the user's own."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ..errors import ParameterError
from ..kernels import Floats, Scales, prepare_scales
from .alphabets import DNA, PROTEIN, Alphabet
from .scale_names import MISPRINTS, PUBLISHED, find_scale, members
from .values import ordered_numbers, unwrap


class Scale(NamedTuple):
    """A user's own scale: one value for each letter or word, in the alphabet's order."""

    name: str
    values: tuple[float, ...]


def scale_name(scale: str | Scale) -> str:
    """The name in columns, which is the same for a mended scale and its published form."""
    return scale.removesuffix(PUBLISHED) if isinstance(scale, str) else scale.name


def published_scale(scale: str | Scale, alphabet: Alphabet, word: int) -> str | Scale:
    return f"{scale}{PUBLISHED}" if (alphabet, word, scale) in MISPRINTS else scale


def as_scales(
    given: Any, alphabet: Alphabet = PROTEIN, word: int = 1, raw: bool = False
) -> tuple[str | Scale, ...]:
    """Check `properties` in any form that users give it, and return names and `Scale`s.

    A scale that is to be used `raw`, without standardising, may be constant.
    """
    scales: dict[str, str | Scale] = {}
    for name, values in _each_scale(given, alphabet, word):
        scale: str | Scale
        if values is None:
            scale = _look_up(name, alphabet, word).name
        else:
            name = name or f"scale{len(scales) + 1}"
            values = _respell(unwrap(values), alphabet)
            scale = Scale(name, ordered_numbers(values, alphabet.words(word), f"scale {name!r}"))
            if not raw and len(set(scale.values)) == 1:
                raise ParameterError(f"scale {name!r} is constant, so it cannot be standardised")
        if scale_name(scale) in scales:
            raise ParameterError(f"scale {name!r} is given twice")
        scales[scale_name(scale)] = scale
    if not scales:
        raise ParameterError("properties must hold at least one scale")
    return tuple(scales.values())


def _each_scale(given: Any, alphabet: Alphabet, word: int) -> Iterator[tuple[str, Any]]:
    """The name, if there is one, and the values, unless the name is to be looked up."""
    given = unwrap(given)
    if isinstance(given, str):
        yield from ((name, None) for name in members(given, alphabet, word))
    elif isinstance(given, Scale):
        yield given
    elif isinstance(given, Mapping):
        entries = {str(key): unwrap(entry) for key, entry in given.items()}
        by_letter = _respell(entries, alphabet)
        if not any(isinstance(entry, Mapping | Sequence) for entry in entries.values()):
            yield "", entries
        elif set(alphabet.words(word)) <= set(by_letter):  # one row a letter, one column a scale
            rows = {key: _by_name(row) for key, row in by_letter.items()}
            for name in next(iter(rows.values())):
                yield name, {key: row.get(name) for key, row in rows.items()}
        else:
            yield from entries.items()
    elif not isinstance(given, Sequence):
        raise ParameterError(f"properties takes names or scales in a fixed order, not {given!r}")
    elif any(isinstance(unwrap(item), Mapping | Sequence) for item in given):
        for item in given:
            yield from _each_scale(item, alphabet, word)
    elif given:
        yield "", given


def _by_name(row: Any) -> Mapping[str, Any]:
    return row if isinstance(row, Mapping) else {f"scale{i}": v for i, v in enumerate(row, 1)}


def _respell(values: Any, alphabet: Alphabet) -> Any:
    """Keys in the alphabet's own spelling, so that a DNA table serves RNA and the reverse."""
    if not isinstance(values, Mapping):
        return values
    same = {ord(letter): group[0] for group in alphabet.spellings for letter in group}
    return {str(key).upper().translate(same): value for key, value in values.items()}


@lru_cache(maxsize=1024)
def _look_up(name: str, alphabet: Alphabet, word: int) -> Scale:
    return Scale(*find_scale(name, alphabet, word))


@lru_cache(maxsize=64)
def raw_scales(
    properties: tuple[str | Scale, ...], alphabet: Alphabet = PROTEIN, word: int = 1
) -> Floats:
    """A row for each scale, with its values as they are listed."""
    scales = (_look_up(s, alphabet, word) if isinstance(s, str) else s for s in properties)
    values = np.array([scale.values for scale in scales])
    values.flags.writeable = False
    return values


@lru_cache(maxsize=256)
def kernel_scales(
    properties: tuple[str | Scale, ...],
    alphabet: Alphabet = PROTEIN,
    word: int = 1,
    standardize: bool = True,
) -> Scales:
    """The scales as kernels take them. Those of DNA's words came standardised, and stay so."""
    prepared = []
    for scale, values in zip(properties, raw_scales(properties, alphabet, word), strict=True):
        is_mended = (alphabet, word, scale) in MISPRINTS
        as_published = alphabet == DNA and word > 1 and isinstance(scale, str) and not is_mended
        prepared.append(prepare_scales(values[None], standardize and not as_published))
    return Scales(*map(np.concatenate, zip(*prepared, strict=True)))

"""Property scales: built in, from AAindex, or the user's own."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ..errors import ParameterError
from ..kernels import Scales, prepare_scales
from .alphabets import DNA, PROTEIN, RNA, Alphabet
from .files import read_numbers
from .values import ordered_numbers, unwrap

CLASSIC_SCALES = (
    *("CIDH920105", "BHAR880101", "CHAM820101", "CHAM820102"),
    *("CHOC760101", "BIGC670101", "CHAM810101", "DAYM780201"),
)
TABLES = {(PROTEIN, 1): "protein_scales", (DNA, 2): "dna_2", (DNA, 3): "dna_3", (RNA, 2): "rna_2"}
# What the published tables hold where ours are mended. NAME_published is the scale with these.
MISPRINTS = {
    (DNA, 3, "dnase_i"): {"TGA": 4.522, "TTT": -2.615},
    (RNA, 2, "roll"): {"GG": 12.1},
}
PUBLISHED = "_published"


class Scale(NamedTuple):
    """A user's own scale: one value for each letter or word, in the alphabet's order."""

    name: str
    values: tuple[float, ...]


def scale_name(scale: str | Scale) -> str:
    """The name in columns, which is the same for a mended scale and its published form."""
    return scale.removesuffix(PUBLISHED) if isinstance(scale, str) else scale.name


def published_scale(scale: str | Scale, alphabet: Alphabet, word: int) -> str | Scale:
    return f"{scale}{PUBLISHED}" if (alphabet, word, scale) in MISPRINTS else scale


def builtin_scales(alphabet: Alphabet, word: int) -> dict[str, tuple[float, ...]]:
    return read_numbers(TABLES[alphabet, word]) if (alphabet, word) in TABLES else {}


def as_scales(given: Any, alphabet: Alphabet = PROTEIN, word: int = 1) -> tuple[str | Scale, ...]:
    """Check `properties` in any form that users give it, and return names and `Scale`s."""
    scales: dict[str, str | Scale] = {}
    for name, values in _each_scale(given, alphabet, word):
        scale: str | Scale
        if values is None:
            scale = _look_up(name, alphabet, word).name
        else:
            name = name or f"scale{len(scales) + 1}"
            values = _respell(unwrap(values), alphabet)
            scale = Scale(name, ordered_numbers(values, alphabet.words(word), f"scale {name!r}"))
            if len(set(scale.values)) == 1:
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
        yield given, None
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
    builtin = builtin_scales(alphabet, word)
    for key, values in builtin.items():
        if key.lower() == name.lower():
            return Scale(key, values)
        if key + PUBLISHED == name.lower() and (misprints := MISPRINTS.get((alphabet, word, key))):
            by_word = dict(zip(alphabet.words(word), values, strict=True)) | misprints
            return Scale(key + PUBLISHED, tuple(by_word.values()))
    choices = [key for key in builtin if key not in CLASSIC_SCALES]
    if (alphabet, word) == (PROTEIN, 1):
        from aaindex import aaindex1  # slow to import

        key = name.upper()
        if key in aaindex1.record_codes():
            return Scale(key, ordered_numbers(aaindex1[key]["values"], PROTEIN.letters, key))
        choices.append("an AAindex id")
    raise ParameterError(
        f"no scale is called {name!r}: give {', '.join(choices)} or your own values"
    )


@lru_cache(maxsize=256)
def kernel_scales(
    properties: tuple[str | Scale, ...],
    alphabet: Alphabet = PROTEIN,
    word: int = 1,
    standardize: bool = True,
) -> Scales:
    """The scales as kernels take them. DNA's came standardised, and stay so unless mended."""
    prepared = []
    for scale in properties:
        values = (_look_up(scale, alphabet, word) if isinstance(scale, str) else scale).values
        is_mended = (alphabet, word, scale) in MISPRINTS
        as_published = alphabet == DNA and isinstance(scale, str) and not is_mended
        prepared.append(prepare_scales(np.array([values]), standardize and not as_published))
    return Scales(*map(np.concatenate, zip(*prepared, strict=True)))

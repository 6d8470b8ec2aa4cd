"""The scales that have a name, and the names that stand for sets of them."""

import re
from functools import cache
from string import digits

from ..errors import ParameterError
from .alphabets import DNA, PROTEIN, RNA, Alphabet
from .files import read_numbers
from .values import ordered_numbers

Table = dict[str, tuple[float, ...]]

CLASSIC_SCALES = (
    *("CIDH920105", "BHAR880101", "CHAM820101", "CHAM820102"),
    *("CHOC760101", "BIGC670101", "CHAM810101", "DAYM780201"),
)
TABLES = {(PROTEIN, 1): "protein_scales", (DNA, 2): "dna_2", (DNA, 3): "dna_3", (RNA, 2): "rna_2"}
# Further scales, which are read only when a name is not among the usual ones
COLLECTIONS = {
    (PROTEIN, 1): "published_scales",
    (DNA, 1): "bases",
    (RNA, 1): "bases",
    (DNA, 2): "dna_2_collection",
    (DNA, 3): "dna_3_collection",
    (RNA, 2): "rna_2_collection",
}
# Where the rule of `plain_name` would give two scales one name, or one scale two
RENAMED = {
    "Bendability (DNAse)": "bendability",
    "Bendability-DNAse": "bendability",
    "Propeller Twist": "propeller_twist_2",
    "Stacking energy": "stacking_energy_2",
}
# The words whose published values are misprints. Ours are those of their reverse complements, and
# NAME_published is the scale as it was printed.
MISPRINTS = {
    (DNA, 3, "dnase_i"): ("TGA", "TTT"),
    (RNA, 2, "roll"): ("GG",),
    **{(RNA, 2, name): ("UC", "UG") for name in ("enthalpy", "entropy", "free_energy")},
}
PUBLISHED = "_published"


def builtin_scales(alphabet: Alphabet, word: int) -> Table:
    """The usual scales."""
    return read_numbers(TABLES[alphabet, word]) if (alphabet, word) in TABLES else {}


def plain_name(spelling: str) -> str:
    """A name that needs no quotes: base_stacking for Pse-in-One's "Base stacking"."""
    words = re.findall(r"[a-z\d]+", spelling.lower().replace(" (rna)", ""))
    return RENAMED.get(spelling, "_".join(words))


@cache
def collection(alphabet: Alphabet, word: int) -> Table:
    """The further scales as they were published, under their plain names."""
    rows = read_numbers(COLLECTIONS[alphabet, word]) if (alphabet, word) in COLLECTIONS else {}
    return {plain_name(spelling): values for spelling, values in rows.items()}


def scale_sets(alphabet: Alphabet, word: int) -> dict[str, tuple[str, ...]]:
    """The scales of each set, apart from the set "aaindex"."""
    names = tuple(collection(alphabet, word))
    if word > 1:
        return {"all": names} if names else {}
    sets: dict[str, tuple[str, ...]] = {"classic": CLASSIC_SCALES} if alphabet == PROTEIN else {}
    for name in names:
        if (stem := name.rstrip(digits)) != name:
            sets[stem] = (*sets.get(stem, ()), name)
    return sets


@cache
def members(name: str, alphabet: Alphabet, word: int) -> tuple[str, ...]:
    """The scales of the set of this name, or else only the name."""
    if name in builtin_scales(alphabet, word):
        return (name,)
    if (name.lower(), alphabet) == ("aaindex", PROTEIN):
        return tuple(key for key, values in _aaindex().items() if None not in values.values())
    return scale_sets(alphabet, word).get(name.lower(), (name,))


def find_scale(name: str, alphabet: Alphabet, word: int) -> tuple[str, tuple[float, ...]]:
    """A scale's own name and its values."""
    builtin, plain = builtin_scales(alphabet, word), plain_name(name)
    for key, values in builtin.items():
        if key.lower() == plain:
            return key, values
    further, stem = collection(alphabet, word), plain.removesuffix(PUBLISHED)
    if plain in further:
        return plain, _mended(further[plain], MISPRINTS.get((alphabet, word, plain), ()), alphabet)
    if (alphabet, word, stem) in MISPRINTS:
        return plain, further[stem]
    choices = [key for key in builtin if key not in CLASSIC_SCALES]
    if (alphabet, word) == (PROTEIN, 1):
        if (key := name.upper()) in _aaindex():
            return key, ordered_numbers(_aaindex()[key], PROTEIN.letters, key)
        choices.append("an AAindex id")
    subject = alphabet.name + f" words of {word}" * (word > 1)
    choices.append(f"a name that `protlag list --scales` shows for {subject}")
    raise ParameterError(
        f"no scale is called {name!r}: give {', '.join(choices)}, or your own values"
    )


def _mended(
    values: tuple[float, ...], misprints: tuple[str, ...], alphabet: Alphabet
) -> tuple[float, ...]:
    if not misprints:
        return values
    by_word = dict(zip(alphabet.words(len(misprints[0])), values, strict=True))
    complements = str.maketrans(alphabet.letters, alphabet.letters[::-1])
    by_word |= {word: by_word[word[::-1].translate(complements)] for word in misprints}
    return tuple(by_word.values())


@cache
def _aaindex() -> dict[str, dict[str, float | None]]:
    from aaindex import aaindex1  # slow to import

    records = sorted(aaindex1.aaindex_json.items())  # `aaindex1[key]` would copy each one deeply
    return {key: {a: record["values"].get(a) for a in PROTEIN.letters} for key, record in records}

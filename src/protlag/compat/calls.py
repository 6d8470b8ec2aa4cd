"""Run a convention for a drop-in. One clean record takes a short cut, to save microseconds."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import Any

import numpy as np

from ..batches import Batch, Sequences, offsets_of
from ..core.encoding import Encoding
from ..descriptors import Descriptor
from ..errors import InputError
from ..kernels import MASKED, SHORT, UNDEFINED, Floats, Job, default_backend, load_backend
from ..report import Report
from ..tables import PROTEIN, Scale
from .families.base import RESIDUES
from .routing import NotCovered, OtherType, require

LONGEST_SHORT_CUT = 100_000
UNDEFINED_VALUE = "a value is undefined, as where a property does not vary"
_LETTERS = set(PROTEIN.letters)
each_residue = itemgetter(*PROTEIN.letters)
kernels = load_backend(default_backend())


@lru_cache(maxsize=512, typed=True)
def made(kind: Any, **parameters: Any) -> Any:
    """The descriptor with these parameters, which keeps its tables between calls."""
    return kind(**parameters)


@lru_cache
def replacing(known: bytes, other: bytes) -> bytes:
    """A table for `bytes.translate`."""
    return bytes(byte if byte in known else other[0] for byte in range(256))


def ifeature_letters(lines: str, known: bytes, other: bytes) -> str:
    """A record's lines as iFeature reads them: any other character, even a blank, keeps a place."""
    text = lines.upper().encode("ascii", "replace")
    return text.translate(replacing(known, other), b"\n").decode()


def packed(texts: Sequence[str], allowed: bytes = RESIDUES) -> Sequences:
    """The texts as they are. The tools do not clean them as protlag's readers do."""
    letters = "".join(texts).encode("ascii", "replace")
    if letters.translate(None, allowed):
        for index, text in enumerate(texts):
            if rest := text.lstrip(allowed.decode()):
                cause = f"{rest[0]!r} is not one of {allowed.decode()}"
                raise InputError(cause, record=str(index) if len(texts) > 1 else None)
    if len(texts) == 1:
        offsets = np.array((0, len(letters)), np.int64)
    else:
        offsets = offsets_of(np.fromiter(map(len, texts), np.int64, len(texts)))
    return Sequences(np.frombuffer(letters, np.uint8), offsets, range(len(texts)))


def rows_of(descriptor: Descriptor, batch: Batch[Any], harmless: int = MASKED) -> Floats:
    """A row for each record. Each tool has its own way with a flagged one, so that is refused."""
    if len(batch) == 1 and len(batch.letters) <= LONGEST_SHORT_CUT and type(batch) is Sequences:
        values, flags = np.empty((1, descriptor.width)), np.zeros(1, np.uint8)
        descriptor.compute(batch, values, Job(kernels, batch.offsets, flags, math.nan, 1))
    else:
        values, flags = Encoding((descriptor,)).run(batch, report := Report())
        require(harmless & UNDEFINED or not report.count("undefined"), UNDEFINED_VALUE)
    if np.count_nonzero(flags) and (odd := flags & ~np.uint8(harmless)).any():
        if (odd & SHORT).any():
            index = int((odd & SHORT).argmax())
            cause = f"too short for {descriptor.name}, which needs {descriptor.min_length} letters"
            raise InputError(cause, record=str(batch.names[index]) if len(batch) > 1 else None)
        raise NotCovered("a letter is unknown" if (odd & MASKED).any() else UNDEFINED_VALUE)
    return values


def row_of(descriptor: Descriptor, sequence: str, allowed: bytes = RESIDUES) -> Floats:
    """The (1, width) values of one sequence."""
    return rows_of(descriptor, packed((sequence,), allowed))


def aaindex_id(name: str) -> str:
    """protlag also knows scales by other names and in lower case, which the tools do not."""
    require(
        type(name) is str and len(name) == 10 and name.isupper(), "a property is not an AAindex id"
    )
    return name


def as_scale(values: Mapping[str, float], name: str = "scale") -> Scale:
    """A dict of 20 values, in a form that can be a cache's key."""
    if type(values) is not dict or not {int, float}.issuperset(map(type, values.values())):
        raise OtherType("a property is not a dict of plain numbers")
    require(values.keys() == _LETTERS, "a property does not have just the 20 residues")
    return Scale(name, each_residue(values))

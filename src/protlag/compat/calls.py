"""Run a convention for a drop-in. One clean record takes a short cut, to save microseconds."""

import math
from collections.abc import Mapping
from functools import lru_cache
from operator import itemgetter
from typing import Any

import numpy as np

from ..batches import Sequences, as_sequences
from ..batches.cleaning import without_padding
from ..core.encoding import Encoding
from ..core.options import Options
from ..descriptors import Descriptor
from ..kernels import Floats, Job, default_backend, load_backend
from ..report import Report
from ..tables import PROTEIN, Scale, as_scales
from .families.base import RESIDUES

CAPITALS = bytes(range(ord("A"), ord("Z") + 1))
LONGEST_SHORT_CUT = 100_000
ONE_RECORD = range(1)
STRICT = Options(unknown="error", short="error")
ANY_LETTER = Options(short="error")
each_residue = itemgetter(*PROTEIN.letters)
kernels = load_backend(default_backend())


@lru_cache(maxsize=512, typed=True)
def made(kind: Any, **parameters: Any) -> Any:
    """The descriptor with these parameters, which keeps its tables between calls."""
    return kind(**parameters)


def as_proteins(data: Any) -> Sequences:
    """The tools take any letters for a protein's, and know nothing of padding."""
    return without_padding(as_sequences(data, alphabet="protein"))


def rows_of(descriptor: Descriptor, data: Any, options: Options = STRICT) -> Floats:
    """A row for each sequence. Unknown letters that `options` allow are part of the convention."""
    if type(data) is Sequences and len(data) == 1 and data.kind != "nucleotide":
        values = _short_cut(descriptor, data.letters.tobytes(), options)
        if values is not None:
            return values
    report = Report()
    values, _ = Encoding((descriptor,), options).run(as_proteins(data), report)
    report.forget("masked")
    report.warn()
    return values


def row_of(descriptor: Descriptor, sequence: Any, options: Options = STRICT) -> Floats:
    """The (1, width) values of one sequence."""
    if type(sequence) is str and sequence.isascii():
        values = _short_cut(descriptor, sequence.encode(), options)
        if values is not None:
            return values
    return rows_of(descriptor, [sequence], options)


def _short_cut(descriptor: Descriptor, letters: bytes, options: Options) -> Floats | None:
    """The row of a clean sequence, unless there is something to report."""
    allowed = RESIDUES if options.unknown == "error" else CAPITALS
    if len(letters) > LONGEST_SHORT_CUT or letters.translate(None, allowed):
        return None
    offsets, flags = np.array((0, len(letters)), np.int64), np.zeros(1, np.uint8)
    batch = Sequences(np.frombuffer(letters, np.uint8), offsets, ONE_RECORD)
    values = np.empty((1, descriptor.width))
    descriptor.compute(batch, values, Job(kernels, offsets, flags, math.nan, 1))
    return None if flags[0] else values


def as_scale(values: Mapping[str, float], name: str = "scale") -> Any:
    """A dict of 20 values, in a form that can be a cache's key."""
    try:
        return Scale(name, each_residue(values))
    except (KeyError, TypeError, IndexError):
        return as_scales({name: values})[0]


def frozen_scales(properties: Any) -> Any:
    """A list of names or dicts, or one name, in a form that can be a cache's key."""
    if not isinstance(properties, list | tuple):
        return as_scales(properties)
    return tuple(
        [
            item if isinstance(item, str) else as_scale(item, f"scale{number}")
            for number, item in enumerate(properties, 1)
        ]
    )

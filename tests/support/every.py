"""Every descriptor of the core with its defaults, and input that suits each."""

from dataclasses import fields, replace

import numpy as np

import protlag
from protlag.batches import Facts
from protlag.core.definition import is_required

from .generate import RESIDUES, random_profile, random_sequence

CLASSES = [
    cls
    for cls in (getattr(protlag, name) for name in protlag.descriptors.__all__)
    if "name" in vars(cls) and not any(map(is_required, fields(cls)))
]
LONGEST = 1100  # of the records that a descriptor by position is given
DESCRIPTORS = [cls(length=LONGEST) if hasattr(cls, "length") else cls() for cls in CLASSES]
DESCRIPTORS += [
    protlag.Region(protlag.PseAAC(lag=3), last=40, skip_last=2),
    protlag.Split(protlag.PSSMDT(lag=2)),
    protlag.TopResidues(protlag.CKSAAP(lag=2), rank=2),
]


def records_for(descriptor, lengths):
    """Sequences with some unknown letters, or profiles with their sequences and percentages."""
    symbols = descriptor.symbols.letters if descriptor.symbols else RESIDUES
    texts = [random_sequence(n, seed, symbols * 9 + "X") for seed, n in enumerate(lengths)]
    sequences = protlag.as_sequences(texts)
    if descriptor.takes == "sequences":
        return sequences
    return replace(
        protlag.as_profiles([random_profile(n, seed) for seed, n in enumerate(lengths)]),
        letters=sequences.letters,
        percentages=random_profile(sum(lengths), 0, 0, 100).astype(np.int8),
        facts=Facts(has_sequence=np.ones(len(lengths), bool)),
    )

"""Every descriptor of the core with its defaults, and input that suits each."""

from dataclasses import replace

import numpy as np

import protlag
from protlag.batches import Facts

from .generate import RESIDUES, random_profile, random_sequence

CLASSES = [
    cls
    for cls in (getattr(protlag, name) for name in protlag.descriptors.__all__)
    if "name" in vars(cls) and cls is not protlag.Annotations
]
DESCRIPTORS = [cls() for cls in CLASSES]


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

"""What the kernel `physicochemical` takes and gives."""

from enum import IntEnum
from typing import NamedTuple

from .arguments import Bytes, Floats


class Physchem(IntEnum):
    """The columns. Those from `gravy` to `sheet` are means over the residues."""

    length = 0
    mass = 1
    charge = 2
    pI = 3
    gravy = 4
    aromaticity = 5
    instability = 6
    aliphatic = 7
    boman = 8
    hydrophobic_ratio = 9
    helix = 10
    turn = 11
    sheet = 12
    charge_density = 13
    entropy = 14
    extinction = 15
    extinction_cystines = 16


class Chemistry(NamedTuple):
    """The constants of the 20 residues, in the order ACDEFGHIKLMNPQRSTVWY."""

    weights: Floats  # (columns, 20): what a residue adds to each column that is a sum or a mean
    ends_mass: float
    instability: Floats  # (20, 20)
    # (3, 20): Ka of the seven side chains that have one, and of the N and the C terminus. Else 0.
    constants: Floats
    is_acid: Bytes  # whether a side chain is neutral, and not positive, while it has its proton
    protons: float  # 10 ** -pH

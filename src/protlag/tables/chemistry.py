"""The masses, pK values and indexes of residues."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from ..kernels import Floats
from ..kernels.chemistry import Chemistry, Physchem
from .alphabets import PROTEIN
from .files import read_numbers
from .scales import raw_scales

PKA_SETS = ("bjellqvist", "emboss", "lehninger", "modlamp")
WATER = 18.0153
# What each kind of end adds to the mass: C2H2O, and NH in place of O
N_TERMINI = {"free": 0.0, "acetyl": 42.0367, "blocked": 0.0}
C_TERMINI = {"free": 0.0, "amide": -0.9848, "blocked": 0.0}
# Bjellqvist's pK of a terminus with one of these residues, as Biopython 1.89 lists them
BY_FIRST_RESIDUE = {"A": 7.59, "M": 7.0, "S": 6.93, "P": 8.36, "T": 6.82, "V": 7.44, "E": 7.7}
BY_LAST_RESIDUE = {"D": 4.55, "E": 4.75}


def _by_residue(values: Mapping[str, float], others: float = 0) -> Floats:
    return np.array([values.get(letter, others) for letter in PROTEIN.letters], float)


def _members(letters: str) -> Floats:
    return _by_residue(dict.fromkeys(letters, 1))


def _weights() -> Floats:
    gravy, boman = raw_scales(("kyte_doolittle", "boman"))
    extinction = _by_residue({"W": 5500, "Y": 1490})
    rows = {
        Physchem.length: np.ones(20),
        Physchem.mass: np.array(read_numbers("masses")["mass"]) - WATER,
        Physchem.gravy: gravy,
        Physchem.aromaticity: _members("FWY"),
        Physchem.aliphatic: _by_residue({"A": 100, "V": 290, "I": 390, "L": 390}),
        Physchem.boman: boman,
        Physchem.hydrophobic_ratio: _members("ACFILMV"),
        Physchem.helix: _members("AEKLM"),
        Physchem.turn: _members("DGNPS"),
        Physchem.sheet: _members("FILTVWY"),
        Physchem.extinction: extinction,
        Physchem.extinction_cystines: extinction,
    }
    return np.array([rows.get(column, np.zeros(20)) for column in Physchem])


@lru_cache(maxsize=64)
def chemistry(ph: float, pka: str, n_terminus: str, c_terminus: str) -> Chemistry:
    pk = dict(zip(("first", *"KRH", "last", *"DECY"), read_numbers("pka")[pka], strict=True))
    first, last = (BY_FIRST_RESIDUE, BY_LAST_RESIDUE) if pka == "bjellqvist" else ({}, {})
    constants = [
        10 ** -_by_residue(pk, np.inf),
        10 ** -_by_residue(first, pk["first"]) * (n_terminus == "free"),
        10 ** -_by_residue(last, pk["last"]) * (c_terminus == "free"),
    ]
    return Chemistry(
        _weights(),
        WATER + N_TERMINI[n_terminus] + C_TERMINI[c_terminus],
        np.array(list(read_numbers("instability").values())),
        np.array(constants),
        _members("DECY").astype(np.uint8),
        10**-ph,
    )

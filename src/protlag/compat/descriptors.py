"""Each tool's conventions as descriptors: `propy.paac(lag=10)` here is `-d propy.paac:lag=10`."""

from .conventions.ifeature import ifeature
from .conventions.omega import ifeatureomega
from .conventions.possum import bioseq_blm, possum, pssmpro
from .conventions.propy import propy
from .conventions.protlearn import protlearn
from .conventions.protpy import protpy
from .conventions.protr import protr
from .conventions.pse_in_one import pse_in_one

__all__ = [
    "bioseq_blm",
    "ifeature",
    "ifeatureomega",
    "possum",
    "propy",
    "protlearn",
    "protpy",
    "protr",
    "pse_in_one",
    "pssmpro",
]

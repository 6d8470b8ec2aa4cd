"""Each rival, and the protlag descriptor that computes the same numbers."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import NamedTuple

import numpy as np
import rivals
from workloads import plain_scores

import protlag
from protlag.pipeline.specs import parse_descriptor


class Contest(NamedTuple):
    task: str
    rival: str
    takes: str  # "proteins" or "profiles", in memory, or "files" of profiles
    descriptor: str
    prepare: Callable  # from a list of records, the rival's call; this part is not timed
    tolerance: float = 1e-12


def on(function, /, **keywords):
    return lambda records: partial(function, records, **keywords)


def numba(blocked):
    return lambda texts: partial(rivals.numba_pseaac, protlag.as_sequences(texts), blocked=blocked)


def loadtxt_and_blas(paths):
    return rivals.float32_blas(list(map(plain_scores, paths)))


def propy(proteins, method, **keywords):
    protein = import_module("propy.PyPro").GetProDes
    return [list(getattr(protein(text), method)(**keywords).values()) for text in proteins]


def protpy(proteins, function):
    return np.vstack(list(map(getattr(import_module("protpy"), function), proteins)))


def protlearn(proteins):
    return import_module("protlearn.features").paac(proteins)[0]


def pssmpro(paths, function):
    features = import_module("pssmpro.features")
    return [getattr(features, function)(features.read_pssm_matrix(str(path))) for path in paths]


def ifeatureomega(name, folder):
    def prepare(proteins):
        path = folder / "omega.fasta"
        path.write_text("".join(f">p{i}\n{text}\n" for i, text in enumerate(proteins)))
        tool = import_module("iFeatureOmegaCLI").iProtein(str(path))
        settings = folder / "omega.json"
        settings.write_text(
            '{"PAAC": {"lambdaValue": 30, "weight": 0.05}, "QSOrder": {"nlag": 30, "weight": 0.1}}'
        )
        tool.import_parameters(str(settings))
        return lambda: tool.get_descriptor(name) or tool.encodings.to_numpy()

    return prepare


def contests(folder):
    """For each task, the strongest rival first."""
    raw, sigmoid, files = "PSSM-DT", "PSSM-DT of the sigmoid", "PSSM-DT from files"
    pseaac, qso, moran = "PseAAC", "Quasi-sequence-order", "Moran autocorrelation"
    return [
        Contest(raw, "float32 BLAS", "profiles", "pssm-dt", on(rivals.float32_blas), 1e-6),
        Contest(
            sigmoid,
            "float64 BLAS",
            "profiles",
            "pssm-dt:normalize=sigmoid",
            on(rivals.sigmoid_blas),
        ),
        Contest(files, "loadtxt and BLAS", "files", "pssm-dt", on(loadtxt_and_blas), 1e-6),
        Contest(
            "PSSM-CC from files",
            "pssmpro",
            "files",
            "pssmpro.pssm_cc",
            on(pssmpro, function="pssm_cc"),
        ),
        Contest(pseaac, "numba, blocked by hand", "proteins", "pseaac", numba(blocked=True)),
        Contest(pseaac, "numba", "proteins", "pseaac", numba(blocked=False)),
        Contest(
            pseaac,
            "iFeatureOmega",
            "proteins",
            "ifeatureomega.paac:lag=30",
            ifeatureomega("PAAC", folder),
        ),
        Contest(pseaac, "protlearn", "proteins", "protlearn.paac", on(protlearn)),
        Contest(
            pseaac,
            "protpy",
            "proteins",
            "protpy.paac",
            on(protpy, function="pseudo_amino_acid_composition"),
        ),
        Contest(
            pseaac, "propy3", "proteins", "propy.paac:lag=30", on(propy, method="GetPAAC", lamda=30)
        ),
        Contest(
            qso,
            "iFeatureOmega",
            "proteins",
            "ifeatureomega.qso:lag=30,weight=0.1",
            ifeatureomega("QSOrder", folder),
        ),
        Contest(moran, "propy3", "proteins", "propy.moran", on(propy, method="GetMoranAuto")),
    ]


def our_call(contest, records):
    descriptor = parse_descriptor(contest.descriptor)
    if contest.takes == "files":
        return lambda: descriptor(protlag.read_profiles(records), threads=1)
    pack = protlag.as_sequences if contest.takes == "proteins" else protlag.as_profiles
    return partial(descriptor, pack(records), threads=1)

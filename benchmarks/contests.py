"""Each rival, and the protlag descriptor that computes the same numbers."""

import os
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
    takes: str  # a key of compare.load_records
    descriptor: str
    prepare: Callable  # from a list of records, the rival's call; this part is not timed
    tolerance: float = 1e-12
    is_tool: bool = False  # a package that people use for the task
    packed: bool = True  # whether protlag's input is read and packed before it is timed


def on(function, /, **keywords):
    return lambda records: partial(function, records, **keywords)


def numba(function, **keywords):
    return lambda texts: partial(function, protlag.as_sequences(texts), **keywords)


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


def pssmpro_in_memory(paths):
    features = import_module("pssmpro.features")
    matrices = [features.read_pssm_matrix(str(path)) for path in paths]
    return lambda: list(map(features.dpc_pssm, matrices))


def vambcore(genes):
    count, records = import_module("vambcore").kmercounts, [bytearray(g, "ascii") for g in genes]

    def call():
        counts = np.zeros((len(records), 256), np.uint32)
        for row, record in zip(counts, records, strict=True):
            count(row, record)
        return counts

    return call


def pykmertools(genes):
    os.environ["RAYON_NUM_THREADS"] = "1"
    return partial(import_module("pykmertools").OligoComputer(4).vectorise_batch, genes)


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
    return [*profile_contests(), *protein_contests(folder), *gene_contests()]


def profile_contests():
    memory = partial(Contest, "PSSM-DT")
    files = partial(Contest, "PSSM-DT from files", takes="files", packed=False)
    blas = on(rivals.blas_pssm_dt, lag=5, dtype=np.float32)
    return [
        memory("BLAS, both given float32 arrays", "floats", "pssm-dt", blas, 1e-6, packed=False),
        memory("BLAS, both given bytes", "profiles", "pssm-dt", on(rivals.float32_blas), 1e-6),
        memory("pssmpro, at lag 1", "files", "pssmpro.dpc_pssm", pssmpro_in_memory, is_tool=True),
        Contest(
            "PSSM-DT of the sigmoid",
            "float64 BLAS",
            "profiles",
            "pssm-dt:normalize=sigmoid",
            on(rivals.sigmoid_blas),
        ),
        *(
            files(rival, descriptor="pssm-dt", prepare=on(function), tolerance=1e-6)
            for rival, function in [
                ("a numba parser and BLAS", rivals.parsed_blas),
                ("loadtxt and BLAS", loadtxt_and_blas),
            ]
        ),
        files(
            "pssmpro, at lag 1",
            descriptor="pssmpro.dpc_pssm",
            prepare=on(pssmpro, function="dpc_pssm"),
            is_tool=True,
        ),
    ]


def protein_contests(folder):
    pseaac, qso, moran = "PseAAC", "Quasi-sequence-order", "Moran autocorrelation"
    written = [
        (pseaac, "numba, blocked by hand", "pseaac", numba(rivals.numba_pseaac, blocked=True)),
        (pseaac, "numba", "pseaac", numba(rivals.numba_pseaac)),
        (qso, "numba", "qso", numba(rivals.numba_qso)),
        (moran, "numba, blocked by hand", "moran", numba(rivals.numba_moran)),
    ]
    omega_qso = "ifeatureomega.qso:lag=30,weight=0.1"
    tools = [
        (pseaac, "iFeatureOmega", "ifeatureomega.paac:lag=30", ifeatureomega("PAAC", folder)),
        (pseaac, "protlearn", "protlearn.paac", on(protlearn)),
        (pseaac, "protpy", "protpy.paac", on(protpy, function="pseudo_amino_acid_composition")),
        (qso, "iFeatureOmega", omega_qso, ifeatureomega("QSOrder", folder)),
        (moran, "propy3", "propy.moran", on(propy, method="GetMoranAuto")),
    ]
    return [
        Contest(task, rival, "proteins", descriptor, prepare, is_tool=rows is tools)
        for task in (pseaac, qso, moran)
        for rows in (written, tools)
        for own_task, rival, descriptor, prepare in rows
        if own_task == task
    ]


def gene_contests():
    counts = "kmer:k=4,alphabet=dna,counts=true"
    strands = "kmer:k=4,alphabet=dna,reverse_complement=true"
    return [
        contest
        for task, takes in [("4-mers of 2 kb", "genes"), ("4-mers of 5 Mb", "genomes")]
        for contest in [
            Contest(task, "vambcore", takes, counts, vambcore),
            Contest(task, "pykmertools", takes, strands, pykmertools, is_tool=True, packed=False),
        ]
    ]


def our_call(contest, records):
    encode = partial(parse_descriptor(contest.descriptor), threads=1)
    if contest.takes == "files":
        pack = partial(protlag.read_profiles, threads=1)
    else:
        pack = protlag.as_sequences if isinstance(records[0], str) else protlag.as_profiles
    if contest.packed:
        return partial(encode, pack(records))
    return lambda: encode(pack(records) if contest.takes == "files" else records)

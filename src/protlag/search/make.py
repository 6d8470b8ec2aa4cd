"""From proteins and a database to a folder of profiles."""

import hashlib
import math
import os
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from ..core.options import takes_options
from ..errors import InputError, ParameterError
from ..io import read_sequences
from ..io.options import PROFILE_OPTIONS, Inputs, Location, ReadOptions
from ..kernels import default_threads
from . import mmseqs, psiblast
from .folder import ProfileFolder
from .programs import Search, find_program, require_protein

ENGINES = {"mmseqs": mmseqs, "psiblast": psiblast}


class Outcome(NamedTuple):
    """What `make_profiles` did for each protein.

    Attributes
    ----------
    made : list of str
        The ids whose profiles this run wrote.
    kept : list of str
        Those that an earlier run had written.
    no_hits : list of str
        Those that have no profile.

    Examples
    --------
    >>> proteins = "examples/proteins.fasta"
    >>> protlag.search.make_profiles(proteins, proteins, tmp_path, iterations=1).kept
    []
    """

    made: list[str]
    kept: list[str]
    no_hits: list[str]


@takes_options(ReadOptions, without=(*PROFILE_OPTIONS, "label", "keep", "threads", "backend"))
def make_profiles(
    inputs: Inputs,
    database: Location,
    folder: Location,
    *,
    engine: str = "mmseqs",
    iterations: int = 3,
    evalue: float = 0.001,
    threads: int | None = None,
    batch_size: int = 1000,
    progress: bool = False,
    **options: Any,
) -> Outcome:
    """Search each protein against a database, and write its profile to `folder/ID.pssm`.

    A second run with the same settings searches only proteins that are new, changed or not done.

    Parameters
    ----------
    inputs : path or list of paths
        The proteins, in any format that `read_sequences` takes.
    database : path
        A FASTA file, or a database that was built for the engine.
    folder : path
        Where the profiles go.
    engine : {'mmseqs', 'psiblast'}
        The program that searches. It must be installed.
    iterations : int
        The rounds of the search.
    evalue : float
        The largest E-value of a hit that enters a profile.
    threads : int, optional
        The number of threads, in place of all the CPUs that the process may use.
    batch_size : int
        How many proteins are searched at a time. An interrupted run loses at most one batch.
    progress : bool
        Whether to show a progress bar. It shows only on a terminal.
    {options}

    Examples
    --------
    >>> from protlag.search import make_profiles
    >>> proteins = "examples/proteins.fasta"
    >>> _ = make_profiles(proteins, proteins, tmp_path, iterations=1)
    >>> len(protlag.read_profiles(tmp_path))
    8
    """
    if engine not in ENGINES:
        raise ParameterError(f"engine must be {' or '.join(ENGINES)}, not {engine!r}")
    threads = default_threads() if threads is None else threads
    numbers = {"iterations": iterations, "threads": threads, "batch_size": batch_size}
    for name, value in {**numbers, "evalue": evalue}.items():
        if not 0 < value < math.inf:
            raise ParameterError(f"{name} must be above 0, not {value}")
    searcher, database = ENGINES[engine], os.fspath(database)
    find_program(searcher.PROGRAM)
    _check_database(database, engine)
    queries = _read_queries(inputs, options)

    is_built = searcher.is_built(database)
    settings: dict[str, str | float] = {
        "engine": engine,
        "database": os.path.basename(os.path.normpath(database)),
        "database_checksum": _checksum(searcher.files_of(database) if is_built else [database]),
        "iterations": iterations,
        "evalue": evalue,
    }
    with ProfileFolder(Path(folder), settings) as output:
        had_hit = {name: output.outcome(name, letters) for name, letters in queries.items()}
        kept = [name for name in queries if had_hit[name]]
        pending = [name for name in queries if had_hit[name] is None]
        scratch = output.path / ".protlag-scratch"
        search = Search(database, iterations, evalue, threads, batch_size, scratch)
        from tqdm import tqdm

        done = len(queries) - len(pending)
        hidden = None if progress else True  # None: unless standard error is a terminal
        with tqdm(total=len(queries), initial=done, unit=" proteins", disable=hidden) as bar:
            for name, profile in _search(searcher, search, {n: queries[n] for n in pending}):
                output.store(name, queries[name], profile)
                had_hit[name] = bool(profile)
                bar.update()
        no_hits = [name for name in queries if not had_hit[name]]
        output.list_without_hits(no_hits)
    return Outcome([name for name in pending if had_hit[name]], kept, no_hits)


def _check_database(database: str, engine: str) -> None:
    if ENGINES[engine].is_built(database):
        return
    is_fasta = os.path.isfile(database) and not mmseqs.is_built(database)
    for other, searcher in ENGINES.items():
        if not is_fasta and searcher.is_built(database):
            raise InputError(f"this database is built for {other}: pass --engine {other}", database)
    if not is_fasta:
        raise InputError(f"neither a FASTA file nor a protein database for {engine}", database)


def _checksum(paths: Iterable[str]) -> str:
    """Of every byte, which takes less time than one search of them."""
    digest = hashlib.sha256()
    for path in paths:
        with open(path, "rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:16]


def _read_queries(inputs: Inputs, options: dict[str, Any]) -> dict[str, str]:
    sequences = read_sequences(inputs, **options)
    require_protein(sequences)
    for name, count in Counter(sequences.ids).items():
        if count > 1 or not name:
            cause = "each protein needs an id of its own, which names its profile"
            raise InputError(cause, sequences.path, record=name)
    return dict(zip(sequences.ids, sequences, strict=True))


def _search(
    searcher: ModuleType, search: Search, queries: dict[str, str]
) -> Iterator[tuple[str, bytes | None]]:
    # The programs fail on a query that has no known residue.
    yield from ((name, None) for name in queries if not queries[name].strip("X*"))
    names = [name for name in queries if queries[name].strip("X*")]
    shutil.rmtree(search.scratch, ignore_errors=True)
    if not names:
        return
    search.scratch.mkdir()
    try:
        database = searcher.prepare(search)
        for index, profile in searcher.profiles(search, database, [queries[n] for n in names]):
            yield names[index], profile
    finally:
        shutil.rmtree(search.scratch, ignore_errors=True)

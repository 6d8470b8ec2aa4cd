"""Profiles from PSI-BLAST. It keeps only the last query's, so each has a process of its own."""

import os
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .programs import Search, copy_database, link_database, run_program, write_numbered

PROGRAM = "psiblast"


def is_built(database: str) -> bool:
    return _locate(database) is not None


def _has_index(database: str) -> bool:
    return os.path.isfile(f"{database}.pin") or os.path.isfile(f"{database}.pal")


def _locate(database: str) -> str | None:
    folders = [] if os.path.exists(database) else os.environ.get("BLASTDB", "").split(os.pathsep)
    places = (os.path.join(folder, database) for folder in ("", *folders))
    return next(filter(_has_index, places), None)


def files_of(database: str, within: tuple[str, ...] = ()) -> Iterator[str]:
    """Those that say which sequences a built database holds. An alias lists others, and subsets."""
    database = os.path.abspath(_locate(database) or database)
    if database in within or not os.path.isfile(alias := f"{database}.pal"):
        yield from filter(os.path.isfile, [f"{database}.psq"])
        return
    yield alias
    for key, names in re.findall(rb"(?m)^(\w+LIST)[ \t]+(.*)", Path(alias).read_bytes()):
        for quoted, bare in re.findall(r'"([^"]*)"|(\S+)', os.fsdecode(names)):
            path = os.path.join(os.path.dirname(database), name := quoted or bare)
            if key == b"DBLIST":
                yield from files_of(path if _has_index(path) else name, (*within, database))
            elif os.path.isfile(path):
                yield path


def prepare(search: Search) -> str:
    if found := _locate(search.database):
        return f'"{link_database(search._replace(database=found))}"'  # -db splits at blanks
    arguments = ("-in", copy_database(search), "-dbtype", "prot", "-out", "database")
    run_program(search, "makeblastdb", *arguments)
    return "database"


def profiles(
    search: Search, database: str, queries: Sequence[str]
) -> Iterator[tuple[int, bytes | None]]:
    """Each query's index and its profile, or None if it has no hit."""
    workers = min(search.threads, len(queries))

    def search_one(index: int) -> bytes | None:
        query, matrix = search.scratch / f"{index}.fasta", search.scratch / f"{index}.pssm"
        write_numbered(query, [queries[index]])
        run_program(
            search,
            PROGRAM,
            *("-query", query.name, "-db", database, "-out_ascii_pssm", matrix.name),
            *("-num_iterations", search.iterations, "-num_threads", search.threads // workers),
            *("-evalue", search.evalue, "-inclusion_ethresh", search.evalue),
            *("-outfmt", 6, "-out", os.devnull),
            *["-save_pssm_after_last_round"] * (search.iterations == 1),
        )
        text = matrix.read_bytes() if matrix.exists() else None
        query.unlink()
        matrix.unlink(missing_ok=True)
        return text

    pool = ThreadPoolExecutor(workers)
    try:
        yield from enumerate(pool.map(search_one, range(len(queries))))
    finally:
        pool.shutdown(cancel_futures=True)

"""Profiles from PSI-BLAST. It keeps only the last query's, so each has a process of its own."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from .programs import Search, copy_database, link_database, run_program, write_numbered

PROGRAM = "psiblast"


def is_built(database: str) -> bool:
    return _has_index(database) or _in_library(database) is not None


def _has_index(database: str) -> bool:
    return os.path.isfile(f"{database}.pin") or os.path.isfile(f"{database}.pal")


def _in_library(database: str) -> str | None:
    folders = [] if os.path.exists(database) else os.environ.get("BLASTDB", "").split(os.pathsep)
    return next(filter(_has_index, (os.path.join(folder, database) for folder in folders)), None)


def prepare(search: Search) -> str:
    if is_built(search.database):
        found = search.database if _has_index(search.database) else _in_library(search.database)
        return f'"{link_database(search._replace(database=str(found)))}"'  # -db splits at blanks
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

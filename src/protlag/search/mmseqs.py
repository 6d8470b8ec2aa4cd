"""Profiles from MMseqs2, for a batch of queries at a time."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from itertools import count, takewhile

from .programs import Search, copy_database, link_database, run_program, write_numbered

PROGRAM = "mmseqs"
# Masking would write rows of zeros where a query is of low complexity. Without it, and without
# the correction for composition, scores are nearest to PSI-BLAST's.
SCORING = ("--mask-profile", "0", "--comp-bias-corr", "0")
# Zeros remain at an X that no hit covers. It gets BLOSUM62's row, as in PSI-BLAST.
UNSCORED = re.compile(rb"\tX(?:\t0){20}\b")
ROW_OF_X = b"\tX" + b"\t-1" * 20


def is_built(database: str) -> bool:
    return os.path.isfile(f"{database}.dbtype")


def files_of(database: str) -> list[str]:
    """Those that say which sequences a built database holds. Its data may be in numbered parts."""
    parts = takewhile(os.path.isfile, (f"{database}.{number}" for number in count()))
    return [*filter(os.path.isfile, (database, f"{database}.index")), *parts]


def prepare(search: Search) -> str:
    if is_built(search.database):
        return link_database(search)
    run_program(search, PROGRAM, "createdb", copy_database(search), "database", "--dbtype", 1)
    return "database"


def profiles(
    search: Search, database: str, queries: Sequence[str]
) -> Iterator[tuple[int, bytes | None]]:
    """Each query's index and its profile, or None if it has no hit."""
    for start in range(0, len(queries), search.batch_size):
        batch = queries[start : start + search.batch_size]
        found = _search(search, database, batch)
        yield from ((start + index, found.get(index)) for index in range(len(batch)))


def _search(search: Search, database: str, queries: Sequence[str]) -> dict[int, bytes]:
    folder = search.scratch / "batch"
    shutil.rmtree(folder, ignore_errors=True)  # MMseqs2 would reuse another batch's results
    folder.mkdir()
    write_numbered(folder / "queries.fasta", queries)
    # Unshuffled, a query's key is its number.
    create = ("createdb", "batch/queries.fasta", "batch/queries", "--dbtype", 1, "--shuffle", 0)
    run_program(search, PROGRAM, *create)
    pair = ("batch/queries", database, "batch/hits")
    evalue, rounds = ("-e", search.evalue, "--e-profile", search.evalue), search.iterations
    for step in (
        ("search", *pair, "batch/tmp", "-a", *evalue, "--num-iterations", rounds),
        ("result2profile", *pair, "batch/profiles", *evalue, *SCORING),
        ("profile2pssm", "batch/profiles", "batch/profiles.tsv"),
    ):
        run_program(search, PROGRAM, *step, "--threads", search.threads)
    index = map(str.split, (folder / "hits.index").read_text().splitlines())
    with_hits = {int(key) for key, _, size in index if int(size) > 1}  # an empty entry is one NUL
    parts = re.split(rb"Query profile of sequence (\d+)\n", (folder / "profiles.tsv").read_bytes())
    by_key = dict(zip(map(int, parts[1::2]), parts[2::2], strict=True))
    return {key: UNSCORED.sub(ROW_OF_X, by_key[key]) for key in with_hits}

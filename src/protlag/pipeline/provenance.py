"""What a recipe says about the input."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from ..io import checksums
from .plan import Plan
from .recipes import input_tables, plain
from .stream import Stream
from .tasks import Pool

NAMED_FILES = 5
SAMPLE_BYTES = 1 << 20  # so shards compare the whole of an input of up to 64 MB


@contextmanager
def describing_input(stream: Stream, wanted: bool) -> Iterator[Callable[[], dict[str, Any]]]:
    """Take the checksum beside the run. The function gives the recipe's `input` and `shard`."""
    if not wanted:
        yield dict
        return
    source = stream.source
    files = checksums.Stream(stream.paths)

    def describe_files() -> tuple[dict[str, Any], dict[str, Any] | None]:
        value, size = files.share(*stream.shard or (1, 1))
        names = plain([path.name for path in files.paths[:NAMED_FILES]])
        whole = {"names": names, "files": len(files.paths), "bytes": files.size}
        if not stream.shard:
            return whole | {"crc32": f"{value:08x}"}, None
        number, count = stream.shard
        shard = {"number": number, "count": count, "crc32": f"{value:08x}", "bytes": size}
        return whole | {"crc32": None}, shard | {"of": _identity(files)}

    pool = Pool(1)
    task = pool.submit(describe_files)

    def describe() -> dict[str, Any]:
        whole, shard = task.result()
        described = {"kind": source.kind} | (whole if files.paths else {})
        if source.stream_digest:
            described["sha256"] = source.stream_digest
        if source.kind == "profiles":
            described |= stream.profile_sources
        if tables := tables_checksum(stream.plan):
            described["annotations_crc32"] = tables
        return {"input": described, "shard": shard}

    try:
        yield describe
    finally:
        files.cancelled.set()
        pool.close()


def _identity(files: checksums.Stream) -> str:
    """The same for all shards of one input, without each of them reading all of it."""
    # Among several files, the names give the profiles their ids.
    names = repr([path.name for path in files.paths]) if len(files.paths) > 1 else ""
    return f"{files.fingerprint(SAMPLE_BYTES)}:{checksums.crc32(names.encode()):08x}"


def tables_checksum(plan: Plan) -> str | None:
    """Of the tables of annotations, which are input too."""
    import orjson

    tables = [table.kinds for d in plan.descriptors for table in input_tables(d)]
    return f"{checksums.crc32(orjson.dumps(tables)):08x}" if tables else None

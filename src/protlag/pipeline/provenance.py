"""What a recipe says about the input."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..io import checksums
from .recipes import plain
from .stream import Stream
from .tasks import Task

NAMED_FILES = 5
SAMPLE_BYTES = 1 << 20  # so shards compare the whole of an input of up to 64 MB


@contextmanager
def describing_input(stream: Stream, wanted: bool) -> Iterator[Callable[[], dict[str, Any]]]:
    """Take the checksum beside the run. The function gives the recipe's `input` and `shard`."""
    if not wanted:
        yield dict
        return
    source = stream.source
    files = checksums.Stream([path for path in source.paths if path.is_file()])

    def describe_files() -> tuple[dict[str, Any], dict[str, Any] | None]:
        value, size = files.share(*stream.shard or (1, 1))
        names = plain([path.name for path in files.paths[:NAMED_FILES]])
        whole = {"names": names, "files": len(files.paths), "bytes": files.size}
        if not stream.shard:
            return whole | {"crc32": f"{value:08x}"}, None
        number, count = stream.shard
        shard = {"number": number, "count": count, "crc32": f"{value:08x}", "bytes": size}
        return whole, shard | {"of": _identity(files, stream.plan.files)}

    task = Task(describe_files)

    def describe() -> dict[str, Any]:
        whole, shard = task.result()
        described = {"kind": source.kind} | (whole if files.paths else {})
        if source.stream_digest:
            described["sha256"] = source.stream_digest
        if source.kind == "profiles":
            described["profile_sources"] = sorted(stream.profile_sources)
        return {"input": described, "shard": shard}

    try:
        yield describe
    finally:
        files.cancelled.set()


def _identity(files: checksums.Stream, tables: Sequence[Path]) -> str:
    """The same for all shards of one input, without each of them reading all of it."""
    streams = (files, checksums.Stream([path for path in tables if path.is_file()]))
    return " ".join(stream.fingerprint(SAMPLE_BYTES) for stream in streams if stream.paths)

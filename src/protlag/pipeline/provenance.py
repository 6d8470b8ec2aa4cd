"""What a recipe says about the input."""

import os
import zlib
from base64 import b64decode, b64encode

import numpy as np
from numpy.typing import NDArray

from ..io.checksums import FileSet, crc32
from ..io.chunks import Share
from ..io.recipe import InputEntry, ShardEntry, sources_entry, to_json
from ..io.source import Shard, Source
from ..scans.lists import ItemList
from ..workers import Workers
from .recipes import input_tables, plain
from .settings import Settings

NAMED_FILES = 5
# Each shard reads all of an input up to this size, to know it again. A larger one is known by
# samples and by its files' times, since a hundred shards should not read it a hundred times.
COMPARED_BYTES, SAMPLE_BYTES = 1 << 28, 1 << 16


def describe_input(
    source: Source, settings: Settings, shard: Shard | None, workers: Workers
) -> InputEntry:
    files, entry = source.files, InputEntry(kind=source.kind)
    if files.paths:
        entry["names"] = plain([os.path.basename(path) for path in files.paths[:NAMED_FILES]])
        entry["files"], entry["bytes"], entry["crc32"] = len(files.paths), files.size, None
        if not shard:
            entry["crc32"] = f"{files.checksum(0, files.size, source.checksums, workers).crc:08x}"
    if source.pipe_digest:
        entry["sha256"] = source.pipe_digest
    if source.kind == "profiles":
        entry |= sources_entry(source.sources)
    if tables := tables_checksum(settings):
        entry["annotations_crc32"] = tables
    return entry


def describe_shard(
    source: Source,
    shard: Shard | None,
    listed: ItemList | None,
    trusts_times: bool,
    workers: Workers,
) -> ShardEntry | None:
    if not shard:
        return None
    files, (number, count) = source.files, shard
    size, crc = files.checksum(
        *Share(number - 1, number, count).of(files.size), source.checksums, workers
    )
    if trusts_times or files.size > COMPARED_BYTES:
        content = f"{files.fingerprint(SAMPLE_BYTES)}:{stamp_of(files):08x}"
    else:
        content = f"{files.size}:{files.checksum(0, files.size, source.checksums, workers).crc:08x}"
    files.check_unchanged(workers)
    # Among several files, the names give the profiles their ids.
    names = repr(list(map(os.path.basename, files.paths))) if len(files.paths) > 1 else ""
    identity = f"{content}:{crc32(names.encode()):08x}"
    entry = ShardEntry(number=number, count=count, crc32=f"{crc:08x}", bytes=size, of=identity)
    if listed and listed.ids:
        entry["found"] = b64encode(zlib.compress(np.packbits(listed.found()).data)).decode()
        if number == 1:
            entry["listed"] = listed.ids
    return entry


def found_in(shard: ShardEntry, count: int) -> NDArray[np.uint8]:
    """For each of so many listed ids, 1 if the shard met it."""
    bits = np.frombuffer(zlib.decompress(b64decode(shard["found"])), np.uint8)
    return np.unpackbits(bits, count=count)


def stamp_of(files: FileSet) -> int:
    """A checksum of their sizes and their times of modification."""
    return crc32(np.stack([files.status["size"], files.status["modified"]]).data)


def tables_checksum(settings: Settings) -> str | None:
    """Of the tables of annotations, which are input too."""
    tables = [table.kinds for d in settings.descriptors for table in input_tables(d)]
    return f"{crc32(to_json(tables)):08x}" if tables else None

"""The one step of reading that must go in order: give each chunk its place in its file."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from ..batches import Profiles, Sequences
from ..errors import InputError
from ..report import Report
from ..workers import Workers
from .checksums import Checksum
from .chunks import ByteRange, Chunk, Files, Share, Streamed, lines_before
from .files import name_of
from .packing import pack_items
from .reader import UNKNOWN_SIZE, Parsed, Reader
from .records import Item, TooLarge


class Pass:
    """One pass over an input. Workers parse its chunks, and their records come out in order."""

    def __init__(self, reader: Reader, workers: Workers, checksums: dict[int, Checksum]) -> None:
        self.reader, self.workers, self.checksums = reader, workers, checksums
        self.progress: float | None = None  # the fraction that has been read, if that is known

    def shard(self, number: int, count: int, report: Report) -> Iterator[Item]:
        """Whole entries if there are enough to go round, and else a share of one or two."""
        entries = len(self.reader.entries)
        start, stop = (number - 1) * entries, number * entries  # in `count`ths of an entry
        if entries >= count:
            yield from self.entries(range(start // count, stop // count), report)
            return
        for index in range(start // count, -(-stop // count)):
            before = index * count
            share = Share(max(start - before, 0), min(stop - before, count), count)
            if self.reader.is_seekable(index):
                yield from self._items(self.reader.split_file(index, report, share), report, share)
            else:
                yield from self._counted_share(index, share, report)

    def entries(
        self, indices: Sequence[int], report: Report, packed: bool = True
    ) -> Iterator[Item]:
        """The items of these entries. Unless they are `packed`, profiles come singly."""
        sizes = self.reader.sizes[indices]
        self._total, self._done = int(sizes.sum()), 0
        return self._items(self.reader.split(indices, report), report, None, packed)

    def _items(
        self, chunks: Iterable[Chunk], report: Report, share: Share | None, packed: bool = True
    ) -> Iterator[Item]:
        position = _Position(self.reader)
        for chunk, parsed in self.workers.map(lambda c: (c, self.reader.read(c, packed)), chunks):
            if isinstance(chunk, Files):
                position = _Position(self.reader)
            else:
                position.place(chunk, parsed)
                if packed:
                    parsed.items = pack_items(parsed.items, self.reader.options, parsed.report)
            report.update(parsed.report)
            self.checksums |= parsed.checksums
            self._advance(chunk, share)
            for item in parsed.items:
                if isinstance(item, TooLarge):
                    yield from self.streamed(item.index, report, packed)
                else:
                    yield item

    def streamed(self, index: int, report: Report, packed: bool) -> Iterator[Item]:
        """The items of a file that turned out too large to read with others."""
        apart = Pass(self.reader, self.workers, self.checksums)
        return apart._items(self.reader.split_file(index, report), report, Share(0, 1, 1), packed)

    def _advance(self, chunk: Chunk, share: Share | None) -> None:
        sizes = self.reader.sizes
        if isinstance(chunk, InputError):
            return
        if isinstance(chunk, Files):
            self._done += int(sizes[chunk.indices].sum())
            self.progress = self._done / max(self._total, 1)
            return
        size = int(sizes[chunk.index])
        read = chunk.stop if isinstance(chunk, ByteRange) else chunk.raw.size
        if share:
            start, stop = share.of(size)
            self.progress = min((read - start) / max(stop - start, 1), 1)
        elif self._total < UNKNOWN_SIZE:
            self.progress = min((self._done + read) / max(self._total, 1), 1)
            is_last = read == size if isinstance(chunk, ByteRange) else chunk.block.is_last
            self._done += size * is_last

    def _counted_share(self, index: int, share: Share, report: Report) -> Iterator[Item]:
        """A share of the records of a file that can only be read from its start."""
        total = sum(map(_count, self.entries([index], Report())))
        (first, last), done, found = share.of(total), 0, Report()
        for item in self.entries([index], found):
            count = _count(item)
            if first <= done < last:  # a chunk's warnings go to the share of its first record
                report.update(found)
            found.clear()
            if max(done, first) < min(done + count, last):
                self.progress = (min(done + count, last) - first) / (last - first)
                wanted = slice(max(first - done, 0), last - done)
                yield item[wanted] if isinstance(item, Sequences | Profiles) else item
            done += count
            if done >= last:
                return


class _Position:
    """The lines and the records of a file that came before its next chunk."""

    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self._start_file(None)

    def _start_file(self, chunk: ByteRange | None) -> None:
        self.lines = self.records = 0
        self.skipped: Callable[[], int] = lambda: 0
        if chunk and chunk.start:  # a shard counts the lines before its own only for an error
            path = name_of(self.reader.entries[chunk.index])
            self.skipped = cache(partial(lines_before, path, chunk.start))
        self.is_at_start = chunk is None

    def place(self, chunk: ByteRange | Streamed | InputError, parsed: Parsed) -> None:
        """Make the lines and the numbers of a chunk's records count from the start of the file."""
        if isinstance(chunk, ByteRange) and (self.is_at_start or not chunk.start):
            self._start_file(chunk)
        if isinstance(chunk, Streamed) and self.reader.kind == "profiles":
            self.reader.name_profiles(parsed.items, chunk.block, self.records)
        is_numbered = isinstance(chunk, Streamed) and chunk.parser.numbers_records
        parsed.items = [self._moved(item, is_numbered) for item in parsed.items]
        for examples in parsed.report.examples.values() if is_numbered else ():
            examples[:] = [str(self.records + int(name)) for name in examples]
        self.lines += parsed.lines
        self.records += sum(map(_count, parsed.items))
        if isinstance(chunk, ByteRange):
            has_ended = chunk.stop == self.reader.sizes[chunk.index]
        else:
            has_ended = isinstance(chunk, InputError) or chunk.block.is_last
        if has_ended:
            self._start_file(None)

    def _moved(self, item: Item, is_numbered: bool) -> Item:
        if isinstance(item, InputError):
            moved = item.after(self.lines + self.skipped())
            if is_numbered and item.record:
                moved.record = str(self.records + int(item.record))
            return InputError(moved.cause, moved.path, moved.line, moved.record)
        if isinstance(item, Sequences) and isinstance(names := item.names, range):
            return replace(item, names=range(self.records + names.start, self.records + names.stop))
        if doubt := getattr(item, "doubt", None):
            item.doubt = doubt.after(self.lines)  # type: ignore[union-attr]
        return item


def _count(item: Item) -> int:
    return len(item) if isinstance(item, Sequences | Profiles) else 1

"""Read the entries of an input. `split` cuts them into chunks, and `read` parses one."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby

import numpy as np

from ..batches import Facts, Profiles, offsets_of
from ..core.definition import Kind
from ..errors import InputError
from ..kernels import Bytes, Integers
from ..report import Report, WarningKind
from . import chunks, files
from .checksums import CHANGED, Checksum, FileSet
from .chunks import ByteRange, Chunk, Files, Share, Streamed
from .discovery import InputList
from .files import MAGIC, Block, Entry, InputFile, name_of
from .formats import FORMATS, fasta
from .formats.plain import parse_plain
from .labelling import label_by_place, labels_of
from .names import FASTA_SUFFIXES, format_suffix, has_profile_suffix, id_of, without_compression
from .options import PLACES, SEQUENCE_FORMATS, ReadOptions
from .packing import pack_items
from .recognition import not_a_profile, recognise
from .records import Item, Parser, Profile, TooLarge

LEFT_OUT = WarningKind("ignored", "left out, as they lie among profiles but hold none", "file")
NAMED_FORMATS = ("hhm", "hmmer", "mmseqs")  # those that store a name for each profile
SNIFFED_ENTRIES = 8
INFLATED_BYTES = 1 << 24  # that one chunk of small files may grow to
COMPRESSION_RATIO = 8  # a little more than that of a gzipped profile
UNKNOWN_SIZE = 1 << 40  # of a pipe
ALL = Share(0, 1, 1)
NO_PROFILES = (
    "this holds sequences, but the run needs profiles; `protlag profiles` makes them. "
    "If it is an alignment, pass format='aligned-fasta' (--format aligned-fasta)"
)
AMONG_FASTA = (
    "this lies among FASTA files, but has no header line or heading, so its words may be no "
    "sequences; move it away or, to read it, name it as an input"
)


@dataclass
class Parsed:
    """What one chunk holds."""

    items: list[Item] = field(default_factory=list)
    report: Report = field(default_factory=Report)
    lines: int = 0  # of a part of a file
    checksums: dict[int, Checksum] = field(default_factory=dict)  # by place in the `FileSet`


class Reader:
    """Nothing in it changes once it is made, so any number of threads can call `read`."""

    def __init__(
        self,
        inputs: InputList,
        file_set: FileSet,
        first: int,
        options: ReadOptions,
        kind: Kind | None,
        takes_checksums: bool,
    ) -> None:
        """`first` is where the inputs' files start in the set. Without `kind`, they decide it."""
        self.inputs, self.entries, self.options = inputs, inputs.entries, options
        self.file_set, self.wanted, self.takes_checksums = file_set, kind, takes_checksums
        # Each entry's place in the set, or -1 if it is no file of its own
        self.places = np.array(inputs.places, np.int64)
        self.places[self.places >= 0] += first
        self.sizes = np.concatenate((file_set.status["size"], [0]))[self.places]
        for index in (self.places < 0).nonzero()[0].tolist():
            size = self.entries[index].size  # type: ignore[union-attr]
            self.sizes[index] = UNKNOWN_SIZE if size is None else size
        self.kind: Kind = kind or self._sniff_kind()
        if kind == "profiles" and len(self.entries) == 1:  # it is no record to skip, but the input
            with InputFile(self.entries[0]) as file:
                self._format_of(file, Report())

    def split(self, indices: Sequence[int], report: Report) -> Iterator[Chunk]:
        """The chunks of these entries, in order. They do not depend on the number of threads."""
        sizes = self.sizes[indices]
        if indices and (name := name_of(self.entries[indices[0]])) != without_compression(name):
            sizes = COMPRESSION_RATIO * sizes
        for run in chunks.group_files(sizes, self.kind):
            if run.stop - run.start == 1 and self.sizes[indices[run.start]] > files.BLOCK_SIZE:
                yield from self.split_file(indices[run.start], report)
            else:
                yield Files(indices[run])

    def split_file(self, index: int, report: Report, share: Share = ALL) -> Iterator[Chunk]:
        """The chunks of one large entry. Only one that `is_seekable` can be cut to a share."""
        try:
            with InputFile(self.entries[index]) as file:
                if not (format_name := self._format_of(file, report)):
                    return
                parser = self._parser(file, format_name)
                if self._is_seekable(index, file, format_name):
                    spans = chunks.byte_ranges(self.file_set, self.places[index], share)
                    yield from (ByteRange(parser, index, *span) for span in spans)
                else:
                    yield from chunks.stream_blocks(file, parser, index)
        except InputError as error:
            if not share.start or self.options.on_error != "skip":  # one reject, not one a share
                yield error

    def is_seekable(self, index: int) -> bool:
        """Whether it is plain FASTA, in which any byte leads to the start of a record."""
        try:
            with InputFile(self.entries[index]) as file:
                return self._is_seekable(index, file, self._format_of(file, Report()))
        except InputError:
            return True  # `split_file` reports it

    def read(self, chunk: Chunk, are_packed: bool = True) -> Parsed:
        """Read, checksum and parse one chunk. Profiles of small files come as batches or singly."""
        parsed = Parsed()
        match chunk:
            case Files(indices):
                plain, others = self.read_files(indices, parsed, are_packed)
                parsed.items = list(in_order(plain, others, len(indices)))
                if are_packed:
                    parsed.items = pack_items(parsed.items, self.options, parsed.report)
            case ByteRange(parser, index, start, stop):
                path, base = name_of(self.entries[index]), self._start_of(index)
                # Of a record past the limit, just enough is read to refuse it.
                end = min(stop, start + files.BLOCK_SIZE + parser.limit)
                text = self.file_set.read(base + start, base + end)
                if self.takes_checksums:
                    parsed.checksums[base + start] = Checksum.of(text)
                block = Block(text, path, start, is_last=stop == self.sizes[index])
                if end < stop:
                    return Parsed([block.error(parser.too_long, max(parser.boundary(text), 0))])
                parsed.items, parsed.lines = self._parse(parser, block, parsed.report)
            case Streamed(parser, index, block, raw):
                parsed.items, parsed.lines = self._parse(parser, block, parsed.report)
                if block.is_last and self.places[index] >= 0:
                    parsed.checksums[self._start_of(index)] = raw
            case InputError():
                parsed.items = [chunk]
        return parsed

    def read_files(
        self, indices: Sequence[int], parsed: Parsed, are_packed: bool = True
    ) -> tuple[Profiles | None, dict[int, list[Item]]]:
        """A batch with a record for each file, and what stands in for those that it does not hold.

        The batch is of the files that are just as PSI-BLAST or MMseqs2 writes them, as most are.
        """
        entries, sizes = [self.entries[index] for index in indices], self.sizes[indices]
        is_small = sizes <= max(chunks.FILES_BYTES.values())
        data, offsets, were_read = chunks.load_files(entries, sizes * is_small)
        if self.takes_checksums:
            self._add_checksums(indices, data, offsets, were_read, parsed)
        others: dict[int, list[Item]] = {}
        for place in (place for place, was_read in enumerate(were_read) if not was_read):
            others[place] = [self._not_read(indices[place], is_small[place])]
        data, offsets = self._inflate(indices, data, offsets, others)
        plain, rest = None, list(range(len(entries)))
        # The name inside a file counts if that is the only one.
        if are_packed and self.kind == "profiles" and len(self.entries) > 1:
            plain = parse_plain(data[: offsets[-1]], offsets, entries, self.options)
        if plain is not None:
            rest = np.flatnonzero(plain.lengths == 0).tolist()
            plain.facts = self._with_labels(plain.facts, entries)
        view, bounds = data.data, offsets.tolist()
        texts = {p: view[bounds[p] : bounds[p + 1]] for p in rest if p not in others}
        if self.kind == "sequences" and len(texts) > 1:
            others |= self._single_records(entries, texts)
        for place, text in texts.items():
            if place not in others:
                others[place] = self._parse_file(indices[place], bytes(text), parsed.report)
        return plain, others

    def name_profiles(self, items: list[Item], block: Block, before: int) -> None:
        """The file's name, unless it holds several profiles or is all the input and has a name."""
        stem, is_alone = id_of(block.path), block.is_whole_file and len(items) == 1
        is_all = len(self.entries) == 1 and block.path in self.inputs.named
        for number, item in enumerate(items, before + 1):
            if isinstance(item, Profile):
                item.path, item.id = block.path, stem
                if not is_alone:
                    item.id = item.name or f"{stem}.{number}"
                elif item.name and item.source in NAMED_FORMATS and is_all:
                    item.id = item.name
                if item.is_key and item.id != item.name:
                    item.name, item.is_key = None, False
        if block.is_last and not before and not items:
            items.append(InputError("the file holds no profile", block.path))

    def may_be_left_out(self, name: str) -> bool:
        """Whether the file only happens to lie among files that are named as profiles."""
        is_meant = name in self.inputs.named or has_profile_suffix(name)
        return not is_meant and self._has_named_profiles

    def is_bystander(self, name: str) -> bool:
        """Whether it is, by its name, one of the queries that often lie beside their profiles."""
        is_fasta = format_suffix(name) in FASTA_SUFFIXES and not self.options.format
        return is_fasta and self.may_be_left_out(name)

    @cached_property
    def _has_named_profiles(self) -> bool:
        return any(has_profile_suffix(name_of(entry)) for entry in self.entries)

    @cached_property
    def _has_named_fasta(self) -> bool:
        return any(format_suffix(name_of(entry)) in FASTA_SUFFIXES for entry in self.entries)

    def _start_of(self, index: int) -> int:
        return int(self.file_set.starts[self.places[index]])

    def _is_seekable(self, index: int, file: InputFile, format_name: str | None) -> bool:
        is_plain = self.places[index] >= 0 and not file.compressed
        return is_plain and format_name in ("fasta", "annotated-fasta")

    def _sniff_kind(self) -> Kind:
        if self.options.format:
            return "sequences" if self.options.format in SEQUENCE_FORMATS else "profiles"
        for entry in self.entries[:SNIFFED_ENTRIES]:
            try:
                with InputFile(entry) as file:
                    if recognise(file) not in SEQUENCE_FORMATS:
                        return "profiles"
            except InputError:
                if len(self.entries) == 1:
                    raise
        return "profiles" if len(self.entries) > 1 and self._has_named_profiles else "sequences"

    def _format_of(self, file: InputFile, report: Report) -> str | None:
        """None for a file that is left out."""
        try:
            format_name = (file.head and self.options.format) or recognise(file, self.wanted)
            if (format_name in SEQUENCE_FORMATS) == (self.kind == "sequences"):
                return format_name
            if self.kind == "sequences":
                cause = f"this holds profiles ({format_name}), where sequences were expected"
                raise InputError(cause, file.name)
            is_fasta = file.head.lstrip().startswith((b">", b";"))
            raise InputError(NO_PROFILES, file.name) if is_fasta else not_a_profile(file)
        except InputError:
            if self.kind == "sequences" or not self.may_be_left_out(file.name):
                raise
        report.add(LEFT_OUT, [file.name])
        return None

    def _parser(self, file: InputFile, format_name: str) -> Parser:
        parser = FORMATS[format_name](file, self.options)
        is_chosen = self.options.format or file.name in self.inputs.named
        is_chosen = is_chosen or format_suffix(file.name) in FASTA_SUFFIXES
        if parser.is_unmarked and not is_chosen and self._has_named_fasta:
            raise InputError(AMONG_FASTA, file.name)
        return parser

    def _parse(self, parser: Parser, block: Block, report: Report) -> tuple[list[Item], int]:
        items, lines = parser.parse(block, report)
        label_by_place(items, block.path, self.options.label)
        return items, lines

    def _parse_file(self, index: int, text: bytes, report: Report) -> list[Item]:
        try:
            file = InputFile(self.entries[index], text)
            if not (format_name := self._format_of(file, report)):
                return []
            parser = self._parser(file, format_name)
            items, _ = self._parse(parser, block := Block(file.head, file.name), report)
        except InputError as error:
            return [error]
        if self.kind == "profiles":
            self.name_profiles(items, block, 0)
        return items

    def _single_records(
        self, entries: list[Entry], texts: dict[int, memoryview]
    ) -> dict[int, list[Item]]:
        """The items of the FASTA files that hold one plain record. A run's first has them all."""
        options, found = self.options, dict[int, list[Item]]()
        if options.keep or options.label not in (None, *PLACES):
            return found
        records = [b">"] * len(entries)  # an empty record is not plain
        for place, text in texts.items():
            if bytes(text[:1]) != b">":
                continue
            file = InputFile(entries[place], bytes(text))
            with suppress(InputError):  # `_parse_file` reports it
                if self._format_of(file, Report()) == "fasta" and fasta.is_one_record(file):
                    records[place] = file.head
        for run, batch in fasta.plain_records(records, options.alphabet):
            batch.path = name_of(entries[run.start]) if len(batch) == 1 else None
            batch.facts = self._with_labels(batch.facts, entries[run])
            found |= {place: [] for place in range(run.start, run.stop)}
            found[run.start] = [batch]
        return found

    def _with_labels(self, facts: Facts, entries: list[Entry]) -> Facts:
        """Of a batch with a record for each of these files."""
        if (place := self.options.label) not in PLACES:
            return facts
        labels = labels_of(map(name_of, entries), place)
        return replace(facts, label=np.array(labels, object))

    def _not_read(self, index: int, is_small: bool) -> Item:
        """Why a file could not be loaded with the others."""
        try:
            with InputFile(self.entries[index]) as file:
                has_changed = is_small and self.places[index] >= 0
        except InputError as error:
            return error
        if has_changed:
            raise InputError(CHANGED, file.name)  # which is no record to skip
        return TooLarge(index)

    def _inflate(
        self, indices: Sequence[int], data: Bytes, offsets: Integers, others: dict[int, list[Item]]
    ) -> tuple[Bytes, Integers]:
        """Decompress the files that need it. One that is damaged, or grows too much, is noted."""
        if {magic[0] for magic in MAGIC}.isdisjoint(data[offsets[:-1]].tolist()):
            return data, offsets
        texts, room = [], INFLATED_BYTES
        for place, index in enumerate(indices):
            text = b"" if place in others else data[offsets[place] : offsets[place + 1]].tobytes()
            try:
                if text.startswith(MAGIC):
                    file = InputFile(self.entries[index], text)
                    text = file.head if file.extend_head(room) else b""
                    others |= {} if file.is_whole else {place: [TooLarge(index)]}
                    room -= len(file.head)
            except InputError as error:
                text, others[place] = b"", [error]
            texts.append(text)
        return np.frombuffer(b"".join(texts), np.uint8), offsets_of(list(map(len, texts)))

    def _add_checksums(
        self,
        indices: Sequence[int],
        data: Bytes,
        offsets: Integers,
        were_read: list[bool],
        parsed: Parsed,
    ) -> None:
        """One for each run of files that follow one another in the set."""
        places = np.where(were_read, self.places[indices], -2)
        cuts = np.flatnonzero((np.diff(places) != 1) | (places[:-1] < 0)) + 1
        for start, stop in zip([0, *cuts], [*cuts, len(places)], strict=True):
            if places[start] >= 0 and offsets[start] < offsets[stop]:
                checksum = Checksum.of(data[offsets[start] : offsets[stop]].data)
                parsed.checksums[self._start_of(indices[start])] = checksum


def in_order(plain: Profiles | None, others: dict[int, list[Item]], count: int) -> Iterator[Item]:
    """The items of a chunk's files, from what `Reader.read_files` gives."""
    for is_other, run in groupby(range(count), others.__contains__):
        places = list(run)
        if is_other:
            yield from (item for place in places for item in others[place])
        elif plain is not None:
            yield plain[places[0] : places[-1] + 1]

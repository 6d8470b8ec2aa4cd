"""Read the records of a list of entries, or of a share of them."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from ..batches import Sequences
from ..errors import InputError
from ..notices import Notices, Oddity
from .entries import Listing
from .files import Entry, InputFile, Share, name_of
from .formats import load_format
from .names import FASTA_SUFFIXES, format_suffix, has_profile_suffix, id_of
from .options import SEQUENCE_FORMATS, ReadOptions
from .recognition import not_a_profile, recognise
from .records import ONLY_KEY, Item, Profile, count_records

LEFT_OUT = Oddity("ignored", "left out, as files among the profiles that hold no profile")
NAMED_FORMATS = ("hhm", "hmmer", "mmseqs")  # those that store a name for each profile
SNIFFED_ENTRIES = 8
NO_PROFILES = (
    "this holds sequences, but the run needs profiles; `protlag profiles` makes them. "
    "If it is an alignment, pass format='aligned-fasta' (--format aligned-fasta)"
)


class Reader:
    def __init__(
        self, listing: Listing, options: ReadOptions, notices: Notices, kind: str | None
    ) -> None:
        """`kind` is what the files must hold, or None to go by the first of them."""
        self.listing, self.options, self.notices = listing, options, notices
        self.wanted = kind
        self.kind = kind or self._sniff_kind()
        if kind == "profiles" and len(listing.entries) == 1:  # no record to skip: it is the input
            with InputFile(listing.entries[0]) as file:
                self._format_of(file)
        self.progress: float | None = None
        self.shortcut: Callable[[str], Profile | None] | None = None  # for the last file's format

    def _sniff_kind(self) -> str:
        if format_name := self.options.get("format"):
            return "sequences" if format_name in SEQUENCE_FORMATS else "profiles"
        entries = self.listing.entries
        for entry in entries[:SNIFFED_ENTRIES]:
            try:
                with InputFile(entry) as file:
                    if recognise(file) not in SEQUENCE_FORMATS:
                        return "profiles"
            except InputError:
                if len(entries) == 1:
                    raise
        return "profiles" if len(entries) > 1 and self._has_named_profiles else "sequences"

    def items(self, part: tuple[int, int] = (1, 1)) -> Iterator[Item]:
        """Whole entries if there are enough to go round, and else a share of one or two."""
        entries, (number, parts) = self.listing.entries, part
        start, stop = (number - 1) * len(entries), number * len(entries)  # in parts of an entry
        first, last = start // parts, stop // parts
        if len(entries) >= parts:
            for index in range(first, last):
                yield from self.read(entries[index], (index - first, last - first))
        else:
            for index in range(first, last + bool(stop % parts)):
                before = index * parts
                share = Share(max(start - before, 0), min(stop - before, parts), parts)
                yield from self._read_share(entries[index], share)
        self.progress = 1.0

    def read(self, entry: Entry, rank: tuple[int, int] = (0, 1)) -> Iterable[Item]:
        """The records of one entry, which is so far along among so many."""
        if self.shortcut and isinstance(entry, str) and (profile := self.shortcut(entry)):
            profile.path, profile.id, self.progress = entry, id_of(entry), rank[0] / rank[1]
            return (profile,)
        return self._read(entry, rank)

    def _read(self, entry: Entry, rank: tuple[int, int]) -> Iterator[Item]:
        try:
            with InputFile(entry) as file:
                self.progress = rank[0] / rank[1] if rank[1] > 1 else None
                if format_name := self._format_of(file):
                    module = load_format(format_name)
                    self.shortcut = None if file.compressed else getattr(module, "read_plain", None)
                    items = module.read(file, self.options)
                    if self.kind == "profiles":
                        items = self._with_ids(items, file.name)
                    if file.on_disk and not file.is_whole:
                        items = self._with_progress(items, file, *rank)
                    yield from items
        except InputError as error:
            yield error

    def _format_of(self, file: InputFile) -> str | None:
        format_name = file.head and self.options.get("format")
        try:
            format_name = format_name or recognise(file, self.wanted)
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
        self.notices.add(LEFT_OUT, [file.name])
        return None

    @cached_property
    def _has_named_profiles(self) -> bool:
        return any(has_profile_suffix(name_of(entry)) for entry in self.listing.entries)

    def may_be_left_out(self, name: str) -> bool:
        """Whether the file only happens to lie among files that are named as profiles."""
        is_meant = name in self.listing.named or has_profile_suffix(name)
        return not is_meant and self._has_named_profiles

    def is_bystander(self, entry: Entry) -> bool:
        """Whether it is, by its name, one of the queries that often lie beside their profiles."""
        name = name_of(entry)
        is_fasta = format_suffix(name) in FASTA_SUFFIXES and not self.options.get("format")
        return is_fasta and self.may_be_left_out(name)

    def _with_ids(self, items: Iterator[Item], path: str) -> Iterator[Item]:
        """The file's name, unless it holds several profiles or is all the input and has a name."""
        stem, number = id_of(path), 0
        item = next(items, None)
        while item is not None:
            try:
                following = next(items, None)
            except InputError as error:
                following = error
            number += 1
            if isinstance(item, Profile):
                item.path, item.id = path, stem
                if following is not None or number > 1:
                    item.id = item.name or f"{stem}.{number}"
                elif item.name and item.source in NAMED_FORMATS and self._is_all(path):
                    item.id = item.name
                if item.oddity == ONLY_KEY and item.id != item.name:
                    item.name = item.oddity = None
            yield item
            item = following
        if not number:
            raise InputError("the file holds no profile", path)

    def _is_all(self, path: str) -> bool:
        return len(self.listing.entries) == 1 and path in self.listing.named

    def _with_progress(
        self, items: Iterator[Item], file: InputFile, done: float, count: float
    ) -> Iterator[Item]:
        size = os.fstat(file.raw.fileno()).st_size or 1
        for item in items:
            self.progress = (done + file.raw.tell() / size) / count
            yield item

    def _read_share(self, entry: Entry, share: Share) -> Iterator[Item]:
        try:
            with InputFile(entry) as file:
                is_plain = file.on_disk and not file.compressed and self.kind == "sequences"
                if is_plain and self._format_of(file) in ("fasta", "annotated-fasta"):
                    items = load_format("fasta").read(file, self.options, share)
                    start, stop = share.start / share.parts, share.stop / share.parts
                    yield from self._with_progress(items, file, -start, stop - start)
                    return
        except InputError as error:
            # A fault of the whole file is one reject, not one in each share.
            if not share.start or error.line or self.options.get("on_error") != "skip":
                yield error
            return
        total = sum(map(count_records, self.read(entry)))
        (first, last), done = share.of(total), 0
        for item in self.read(entry):
            count = count_records(item)
            if max(done, first) < min(done + count, last):
                self.progress = (min(done + count, last) - first) / (last - first)
                wanted = slice(max(first - done, 0), last - done)
                yield item[wanted] if isinstance(item, Sequences) else item
            done += count
            if done >= last:
                return

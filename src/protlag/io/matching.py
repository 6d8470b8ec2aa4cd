"""Put profiles in the order of their proteins, and check that each belongs to its protein."""

import pickle
import re
from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from dataclasses import replace
from itertools import filterfalse, groupby
from tempfile import SpooledTemporaryFile
from typing import IO

import numpy as np

from .._platform import slashed
from ..batches import Profiles, Sequences
from ..core.sources import FILLED_SOURCE
from ..errors import InputError
from ..report import Report, WarningKind
from ..tables.blosum import blosum62_rows
from ..workers import Workers
from .chunks import Share, group_files
from .files import BLOCK_SIZE, name_of
from .journal import Journals, checksum_of
from .names import LONGEST_STEM, id_of, stem_for
from .ordering import Pass
from .packing import pack_items
from .reader import Parsed
from .records import COLUMNS, Item, Profile, TooLarge

FILLED = WarningKind("filled", "without a profile, filled in from BLOSUM62")
UNUSED = WarningKind("unused", "among the profiles but not the sequences, and left out")
BY_LETTERS = WarningKind(
    "by_letters", "matched to a profile by letters alone, as none has that name"
)
DATABASE_TAGS = {"sp", "tr", "gi", "ref", "gb", "emb", "dbj", "pdb", "lcl", "gnl", "pir", "prf"}
LISTED = 50
ROW_BYTES = 160  # in the text of a typical profile
# Programs write X for some of the letters that are no standard residue.
PLAIN = bytes(byte if byte in COLUMNS else ord("X") for byte in range(256))
COLUMN_OF = np.array([COLUMNS.find(byte) for byte in range(256)])
CLOSE_IDENTITY = 0.3  # unrelated proteins agree at about 6% of positions


class Matcher:
    """A file that is named after a protein is read when its turn comes.

    If that leaves proteins over, the other files are read first, and their profiles wait in a
    temporary file.
    """

    def __init__(self, reading: Pass, queries: Sequences, shard: tuple[int, int]) -> None:
        self.reading, self.reader = reading, reading.reader
        self.queries, self.ids = queries, queries.ids
        self.ranks = {name: rank for rank, name in enumerate(self.ids)}
        if len(self.ranks) < len(self.ids):
            repeated = Counter(self.ids).most_common(1)[0][0]
            cause = "this id occurs more than once, so it cannot select a profile"
            raise InputError(cause, queries.path, record=repeated)
        number, count = shard
        self.share = range(*Share(number - 1, number, count).of(len(queries)))
        self.is_first = number == 1
        self.progress: float | None = 0.0
        self.files: dict[int, list[int]] = {}  # each protein's entries
        self.waiting: dict[int, list[int]] = {}  # places in the temporary file
        self.has_only_keys = False
        self.journals = Journals(self.reader.inputs.journals)
        self.rivals: dict[int, str] = {}  # other sequences that claim the same profile

    def items(self, report: Report) -> Iterator[Item]:
        """A profile or an error for each protein of the shard, with its label."""
        with SpooledTemporaryFile(8 * BLOCK_SIZE) as spool:
            others = self._claim_files()
            paths = (name_of(self.reader.entries[index]) for index in others)
            unused = list(map(id_of, filterfalse(self.reader.may_be_left_out, paths)))
            if len(self.files) < len(self.ids):
                unused = yield from self._claim_profiles(others, spool, report)
            if self.is_first:
                report.add(UNUSED, unused, len(unused))
            self._refuse_missing()
            self._find_rivals()
            for ranks, parsed in self.reading.workers.map(self._read, self._chunks(spool)):
                report.update(parsed.report)
                self.reading.checksums |= parsed.checksums
                self.progress = (ranks.stop - self.share.start) / len(self.share)
                yield from parsed.items

    def _chunks(self, spool: IO[bytes]) -> Iterator[tuple[range, dict[int, list[Item]]]]:
        """Runs of proteins, each with the profiles that wait for them."""
        firsts = [self.files.get(rank, [-1])[0] for rank in self.share]
        lengths = self.queries.lengths[self.share.start : self.share.stop]
        sizes = np.maximum(np.append(self.reader.sizes, 0)[firsts], ROW_BYTES * lengths)
        for run in group_files(sizes, "profiles"):
            ranks, waiting = self.share[run], dict[int, list[Item]]()
            for rank in filter(self.waiting.__contains__, ranks):
                for place in self.waiting[rank]:
                    spool.seek(place)
                    waiting.setdefault(rank, []).append(pickle.load(spool))
            yield ranks, waiting

    def _read(self, chunk: tuple[range, dict[int, list[Item]]]) -> tuple[range, Parsed]:
        (ranks, found), parsed = chunk, Parsed()
        owners = [rank for rank in ranks for _ in self.files.get(rank, ())]
        indices = [index for rank in ranks for index in self.files.get(rank, ())]
        plain, others = self.reader.read_files(indices, parsed) if indices else (None, {})
        settled: dict[int, int] = {}  # the proteins that need no second look, and their records
        for place, rank in enumerate(owners):
            if plain is None or place in others:
                for item in others[place]:
                    found.setdefault(rank, []).extend(self._in_full(item, parsed.report))
            elif len(self.files[rank]) == 1 and self._is_spelt(rank, plain, place):
                settled[rank] = place
            else:
                profile = Profile.of_record(
                    plain, place, name_of(self.reader.entries[indices[place]])
                )
                found.setdefault(rank, []).append(profile)
        items: list[Item] = []
        for is_settled, run in groupby(ranks, settled.__contains__):
            some = list(run)
            if plain is not None and is_settled:
                batch = plain[settled[some[0]] : settled[some[-1]] + 1]
                items.append(replace(batch, names=self.ids[some[0] : some[-1] + 1]))
            else:
                items += [self._settle(rank, found.get(rank, [])) for rank in some]
        packed = pack_items(items, self.reader.options, parsed.report)
        parsed.items = [self._with_facts(item) for item in packed]
        return ranks, parsed

    def _is_spelt(self, rank: int, profiles: Profiles, place: int) -> bool:
        """Whether the profile holds just this protein's sequence, which a consensus does not."""
        known = profiles.facts.has_sequence
        return (
            known is not None and known[place] and _letters(profiles, place) == self._letters(rank)
        )

    def _in_full(self, item: Item, report: Report) -> Iterable[Item]:
        if not isinstance(item, TooLarge):
            return [item]
        return Pass(self.reader, Workers(1), {}).streamed(item.index, report, packed=False)

    def _with_facts(self, item: Item) -> Item:
        if isinstance(item, Profiles):
            given = self.queries.facts.select(np.array([self.ranks[id] for id in item.ids], int))
            labels = item.facts.label if given.label is None else given.label
            item.facts = replace(item.facts, label=labels, kept=given.kept)
            if self.reader.options.missing == "blosum62":
                item.facts = replace(
                    item.facts, filled=item.facts.known()["source"] == FILLED_SOURCE
                )
        return item

    def _names_for(self, rank: int) -> Iterator[str]:
        """The id, then the other names that people and programs give to its profile."""
        name = self.ids[rank]
        yield name
        long = id_of(stem_for(name)) if 9 * len(name) > LONGEST_STEM else name
        for other in (
            re.sub(r"[|/:]", "_", name),
            id_of(slashed(name).replace("/", "_")),
            long,
            *_fields(name),
        ):
            if other and other not in self.ranks:
                yield other

    def _claim_files(self) -> list[int]:
        """Give proteins the entries that are named after them, and return the other entries."""
        if len(self.reader.entries) == 1:
            return [0]
        by_name: dict[str, list[int]] = {}
        for index, path in enumerate(map(name_of, self.reader.entries)):
            if not self.reader.is_bystander(path):
                by_name.setdefault(id_of(path), []).append(index)
        longer: dict[str, str | None] = {}  # the one file whose name holds an id, if only one does
        for name in by_name.keys() - self.ranks.keys():
            for part in set(_fields(name)):
                longer[part] = None if part in longer else name
        claimed = set()
        for rank, own in enumerate(self.ids):
            names = filter(by_name.__contains__, self._names_for(rank))
            if found := own if own in by_name else next(names, longer.get(own)):
                self.files[rank] = by_name[found]
                claimed.add(found)
        return [entry for name in by_name if name not in claimed for entry in by_name[name]]

    def _claim_profiles(
        self, entries: list[int], spool: IO[bytes], report: Report
    ) -> Generator[Item, None, list[str]]:
        """Give the other proteins a profile by name or letters.

        It yields the errors that it meets, and returns the ids of the profiles that are left over.
        """
        by_name: dict[str | None, list[int]] = {}
        by_letters: dict[int, list[int]] = {}
        ids = {}
        for item in self.reading.entries(
            entries, report if self.is_first else Report(), packed=False
        ):
            if not isinstance(item, Profile):
                if self.is_first or self.reader.options.on_error != "skip":
                    yield item
                continue
            ids[place := spool.tell()] = item.id
            pickle.dump(item, spool)
            names = {item.id, item.name}
            if item.is_key:  # a key is not a name, even if it looks like one
                names.discard(item.name)
                self.has_only_keys = True
            for name in names - {None}:
                by_name.setdefault(name, []).append(place)
            if item.has_sequence:
                letters = item.letters.removesuffix(b"*").translate(PLAIN)
                by_letters.setdefault(hash(letters), [place])
        if len(ids) == 1 and len(entries) == 1:
            by_name[id_of(name_of(self.reader.entries[entries[0]]))] = list(ids)
        for rank in range(len(self.ids)):
            if rank in self.files:
                continue
            if name := next(filter(by_name.__contains__, self._names_for(rank)), None):
                self.waiting[rank] = by_name[name]
            elif len(ids) == len(self.ids) == len(self.reader.entries) == 1:
                self.waiting[rank] = list(ids)
            elif places := by_letters.get(hash(self._letters(rank).translate(PLAIN))):
                self.waiting[rank] = places
                if rank in self.share:
                    report.add(BY_LETTERS, [self.ids[rank]])
        used = {place for places in self.waiting.values() for place in places}
        return [name for place, name in ids.items() if place not in used]

    def _find_rivals(self) -> None:
        claims: dict[tuple[int, int], list[int]] = {}
        for kind, found in enumerate((self.files, self.waiting)):
            for rank, places in found.items():
                claims.setdefault((kind, places[0]), []).append(rank)
        for ranks in claims.values():
            if len(ranks) > 1:
                first = self._letters(ranks[0])
                if other := next((rank for rank in ranks if self._letters(rank) != first), None):
                    self.rivals |= dict.fromkeys(ranks, self.ids[ranks[0]])
                    self.rivals[ranks[0]] = self.ids[other]

    def _refuse_missing(self) -> None:
        missing = [self.ids[r] for r in self.share if r not in self.files and r not in self.waiting]
        options = self.reader.options
        if missing and self.has_only_keys:
            raise InputError(
                "these profiles are known only by MMseqs2 keys; "
                "give the queries' .lookup file (lookup=, --lookup)"
            )
        if missing and options.missing != "blosum62" and options.on_error != "skip":
            more = f" and {len(missing) - LISTED:,} more" * (len(missing) > LISTED)
            raise InputError(
                f"no profile for {len(missing):,} of {len(self.share):,} proteins: "
                f"{', '.join(missing[:LISTED])}{more}. "
                "To fill them in, pass missing='blosum62' (--missing blosum62)",
                self.queries.path,
            )

    def _letters(self, rank: int) -> bytes:
        return _letters(self.queries, rank)

    def _settle(self, rank: int, found: list[Item]) -> Item:
        name, letters = self.ids[rank], self._letters(rank)
        if error := next((item for item in found if isinstance(item, InputError)), None):
            return InputError(error.cause, error.path, error.line, name)
        profiles = [item for item in found if isinstance(item, Profile)]
        if len(profiles) > 1:
            places = " and ".join(dict.fromkeys(str(profile.path) for profile in profiles))
            return InputError(f"{len(profiles)} profiles have this name, in {places}", record=name)
        if not profiles:
            if self.reader.options.missing != "blosum62":
                return InputError("this protein has no profile", self.queries.path, record=name)
            scores = blosum62_rows()[np.frombuffer(letters, np.uint8)].tobytes()
            # PSI-BLAST, too, writes zeros for percentages where it has no homologue.
            zeros = bytes(len(scores))
            filled = Profile(FILLED_SOURCE, letters, scores, zeros, warnings=(FILLED,), id=name)
            filled.label = "" if self.reader.options.label == "folder" else None  # it has none
            return filled
        profile, stops = profiles[0], self.queries.facts.had_stop
        had_stop = not profile.has_sequence and stops is not None and stops[rank]
        if len(profile.letters) == len(letters) + 1 and (had_stop or profile.letters[-1:] == b"*"):
            profile.drop_last_row()
        made_from = None if profile.has_sequence else self.journals.checksum_for(str(profile.path))
        if cause := _mismatch(profile, letters, made_from, self.rivals.get(rank)):
            return InputError(cause, profile.path, record=name)
        profile.id, profile.letters, profile.has_sequence, profile.doubt = name, letters, True, None
        return profile


def _letters(batch: Sequences | Profiles, index: int) -> bytes:
    return batch.letters.data[batch.offsets[index] : batch.offsets[index + 1]].tobytes()


def _fields(name: str) -> list[str]:
    """The accessions in sp|P12345|NAME_HUMAN, or the name in name|label."""
    first, *rest = name.split("|")
    return (
        [part for part in rest if part not in DATABASE_TAGS] if first in DATABASE_TAGS else [first]
    )


def _mismatch(
    profile: Profile, letters: bytes, made_from: str | None, rival: str | None
) -> str | None:
    """Why this is not the protein's profile. `made_from` is its query's checksum, if known."""
    theirs, ours = profile.letters.translate(PLAIN), letters.translate(PLAIN)
    if profile.has_sequence and theirs != ours:
        pairs = enumerate(zip(theirs, ours, strict=False))
        if (same := next((index for index, (a, b) in pairs if a != b), None)) is not None:
            return (
                f"this is the profile of another sequence: it has {chr(profile.letters[same])} at "
                f"position {same + 1}, where the protein has {chr(letters[same])}"
            )
    if len(theirs) != len(ours):
        cause = f"the profile has {len(theirs):,} rows, but the protein has {len(ours):,} residues"
        return cause + "; build the model with hmmbuild --hand" * (profile.source == "hmmer")
    if profile.has_sequence or made_from == checksum_of(letters):
        return None
    if made_from:
        return (
            "this is the profile of another sequence, by the journal in its folder; "
            "make it again with protlag profiles"
        )
    if rival:
        return (
            f"the name of this profile also fits {rival!r}, which is another sequence; "
            "give each protein its own profile, named by its whole id"
        )
    return _unlikeness(profile, letters)


def _unlikeness(profile: Profile, letters: bytes) -> str | None:
    """Scores are log-odds, so a sum below 0 says that chance explains the protein better."""
    ours = np.frombuffer(letters, np.uint8)
    rows = np.flatnonzero(COLUMN_OF[ours] >= 0)
    same = np.count_nonzero(np.frombuffer(profile.letters, np.uint8)[rows] == ours[rows])
    if same >= CLOSE_IDENTITY * len(rows):
        return None
    if (score := profile.matrix()[rows, COLUMN_OF[ours[rows]]].sum()) >= 0:
        return None
    return (
        f"this is the profile of another sequence: its consensus has {same:,} of the protein's "
        f"{len(rows):,} residues, and it scores the protein at {score / 2:,.0f} bits; "
        "check the profiles' names, and any .lookup file"
    )

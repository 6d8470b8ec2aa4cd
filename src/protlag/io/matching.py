"""Put profiles in the order of their proteins, and check that each belongs to its protein."""

import pickle
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import filterfalse
from tempfile import SpooledTemporaryFile

import numpy as np

from ..batches import Sequences
from ..errors import InputError
from ..kernels import Mark
from ..notices import Oddity
from ..tables.blosum import blosum62_rows
from .files import BLOCK_SIZE, Entry, Share, name_of
from .journal import Journals, checksum_of
from .names import LONGEST_STEM, id_of, stem_for
from .reader import Reader
from .records import COLUMNS, ONLY_KEY, Item, Profile

FILLED = Oddity("filled", "without a profile, filled in from BLOSUM62")
UNUSED = Oddity("unused", "among the profiles but not the sequences, and left out")
BY_LETTERS = Oddity("by_letters", "matched to a profile by letters alone, as none has that name")
DATABASE_TAGS = {"sp", "tr", "gi", "ref", "gb", "emb", "dbj", "pdb", "lcl", "gnl", "pir", "prf"}
LISTED = 50
# Programs write X for some of the letters that are no standard residue.
PLAIN = bytes(byte if byte in COLUMNS else ord("X") for byte in range(256))
COLUMN_OF = np.array([COLUMNS.find(byte) for byte in range(256)])
CLOSE_IDENTITY = 0.3  # unrelated proteins agree at about 6% of positions


class Matcher:
    """A file that is named after a protein is read when its turn comes.

    If that leaves proteins over, the other files are read first, and their profiles wait in a
    temporary file.
    """

    def __init__(
        self,
        reader: Reader,
        queries: Sequences,
        part: tuple[int, int],
        reject: Callable[[InputError], None],
    ) -> None:
        self.reader, self.queries, self.ids = reader, queries, queries.ids
        self.ranks = {name: rank for rank, name in enumerate(self.ids)}
        if len(self.ranks) < len(self.ids):
            repeated = Counter(self.ids).most_common(1)[0][0]
            cause = "this id occurs more than once, so it cannot select a profile"
            raise InputError(cause, queries.path, record=repeated)
        number, parts = part
        self.share = range(*Share(number - 1, number, parts).of(len(queries)))
        self.is_first, self.reject = number == 1, reject
        self.progress: float | None = 0.0
        self.files: dict[int, list[Entry]] = {}
        self.waiting: dict[int, list[int]] = {}  # places in the temporary file
        self.has_only_keys = False
        self.journals = Journals(reader.listing.journals)
        self.rivals: dict[int, str] = {}  # other sequences that claim the same profile

    def items(self) -> Iterator[Item]:
        with SpooledTemporaryFile(8 * BLOCK_SIZE) as spool:
            others = self._claim_files()
            paths = filterfalse(self.reader.may_be_left_out, map(name_of, others))
            unused = list(map(id_of, paths))
            if len(self.files) < len(self.ids):
                unused = self._claim_profiles(others, spool)
            if self.is_first:
                self.reader.notices.add(UNUSED, unused, len(unused))
            self._refuse_missing()
            self._find_rivals()
            for done, rank in enumerate(self.share, 1):
                self.progress = done / len(self.share)
                found = [item for e in self.files.get(rank, ()) for item in self.reader.read(e)]
                for place in self.waiting.get(rank, ()):
                    spool.seek(place)
                    found.append(pickle.load(spool))
                yield self._settle(rank, found)
        self.progress = 1.0

    def _names_for(self, rank: int) -> Iterator[str]:
        """The id, then the other names that people and programs give to its profile."""
        name = self.ids[rank]
        yield name
        long = id_of(stem_for(name)) if 9 * len(name) > LONGEST_STEM else name
        for other in (
            re.sub(r"[|/:]", "_", name),
            id_of(name.replace("/", "_")),
            long,
            *_fields(name),
        ):
            if other and other not in self.ranks:
                yield other

    def _claim_files(self) -> list[Entry]:
        """Give proteins the files that are named after them, and return the other files."""
        entries = self.reader.listing.entries
        if len(entries) == 1:
            return entries
        by_name: dict[str, list[Entry]] = {}
        for entry in entries:
            if not self.reader.is_bystander(entry):
                by_name.setdefault(id_of(name_of(entry)), []).append(entry)
        longer: dict[str, str | None] = {}  # the one file whose name holds an id, if only one does
        for name in by_name.keys() - self.ranks.keys():
            for part in set(_fields(name)):
                longer[part] = None if part in longer else name
        claimed = set()
        for rank, own in enumerate(self.ids):
            if found := next(filter(by_name.__contains__, self._names_for(rank)), longer.get(own)):
                self.files[rank] = by_name[found]
                claimed.add(found)
        return [entry for name in by_name if name not in claimed for entry in by_name[name]]

    def _claim_profiles(
        self, entries: list[Entry], spool: "SpooledTemporaryFile[bytes]"
    ) -> list[str]:
        """Give the other proteins a profile by name or letters. Returns the unused ones' ids."""
        by_name: dict[str | None, list[int]] = {}
        by_letters: dict[int, list[int]] = {}
        ids = {}
        for item in (item for entry in entries for item in self.reader.read(entry)):
            if not isinstance(item, Profile):
                if self.is_first or self.reader.options.get("on_error") != "skip":
                    self.reject(item)  # type: ignore[arg-type]
                continue
            ids[place := spool.tell()] = item.id
            pickle.dump(item, spool)
            names = {item.id, item.name}
            if item.oddity == ONLY_KEY:  # a key is not a name, even if it looks like one
                names.discard(item.name)
                self.has_only_keys = True
            for name in names - {None}:
                by_name.setdefault(name, []).append(place)
            if item.has_sequence:
                letters = item.letters.removesuffix(b"*").translate(PLAIN)
                by_letters.setdefault(hash(letters), [place])
        if len(ids) == 1 and len(entries) == 1:
            by_name[id_of(name_of(entries[0]))] = list(ids)
        for rank in range(len(self.ids)):
            if rank in self.files:
                continue
            if name := next(filter(by_name.__contains__, self._names_for(rank)), None):
                self.waiting[rank] = by_name[name]
            elif len(ids) == len(self.ids) == len(self.reader.listing.entries) == 1:
                self.waiting[rank] = list(ids)
            elif places := by_letters.get(hash(self._letters(rank).translate(PLAIN))):
                self.waiting[rank] = places
                if rank in self.share:
                    self.reader.notices.add(BY_LETTERS, [self.ids[rank]])
        used = {place for places in self.waiting.values() for place in places}
        return [name for place, name in ids.items() if place not in used]

    def _find_rivals(self) -> None:
        claims: dict[Entry | int, list[int]] = {}
        for found in (self.files, self.waiting):
            for rank, places in found.items():
                claims.setdefault(places[0], []).append(rank)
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
        if missing and options.get("missing") != "blosum62" and options.get("on_error") != "skip":
            more = f" and {len(missing) - LISTED:,} more" * (len(missing) > LISTED)
            raise InputError(
                f"no profile for {len(missing):,} of {len(self.share):,} proteins: "
                f"{', '.join(missing[:LISTED])}{more}. "
                "To fill them in, pass missing='blosum62' (--missing blosum62)",
                self.queries.path,
            )

    def _letters(self, rank: int) -> bytes:
        start, end = self.queries.offsets[rank : rank + 2]
        return self.queries.letters[start:end].tobytes()

    def _settle(self, rank: int, found: list[Item]) -> Item:
        name, letters = self.ids[rank], self._letters(rank)
        if error := next((item for item in found if isinstance(item, InputError)), None):
            return InputError(error.cause, error.path, error.line, name)
        profiles = [item for item in found if isinstance(item, Profile)]
        if len(profiles) > 1:
            places = " and ".join(dict.fromkeys(str(profile.path) for profile in profiles))
            return InputError(f"{len(profiles)} profiles have this name, in {places}", record=name)
        if not profiles:
            if self.reader.options.get("missing") != "blosum62":
                return InputError("this protein has no profile", self.queries.path, record=name)
            scores = blosum62_rows()[np.frombuffer(letters, np.uint8)].tobytes()
            # PSI-BLAST, too, writes zeros for percentages where it has no homologue.
            return Profile("blosum62", letters, scores, bytes(len(scores)), oddity=FILLED, id=name)
        profile, marks = profiles[0], self.queries.fields.get("marks")
        had_stop = not profile.has_sequence and marks is not None and marks[rank] & Mark.STOP
        if len(profile.letters) == len(letters) + 1 and (had_stop or profile.letters[-1:] == b"*"):
            profile.drop_last_row()
        made_from = None if profile.has_sequence else self.journals.checksum_for(str(profile.path))
        if cause := _mismatch(profile, letters, made_from, self.rivals.get(rank)):
            return InputError(cause, profile.path, record=name)
        profile.id, profile.letters, profile.has_sequence, profile.doubt = name, letters, True, None
        return profile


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
            "run protlag profiles with these sequences to bring the folder up to date"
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

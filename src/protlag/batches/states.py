"""Tell lines of states, such as secondary structure or membrane topology, from residues."""

from collections.abc import Iterator
from itertools import chain
from operator import eq
from typing import NamedTuple

SAMPLE = 2000  # letters
SHORTEST = 10
MOST_STATES = 9  # DSSP's eight, and one for what is unresolved
COIL = "CL-. "
FILLERS = str.maketrans("", "", "OB-. ")  # these also pad real sequences, in long runs


class Tracks(NamedTuple):
    """A record's lines, read as a sequence and further tracks of the same length."""

    sequence: str
    others: list[str]
    first_other: int  # the index of its first line


def looks_like_states(text: str) -> bool:
    """Whether it is long runs from a known set of states. Poly-Q and a His tag are not."""
    text = text[:SAMPLE].upper()
    letters, rest = set(text), text.translate(FILLERS)
    if len(text) < SHORTEST or len(rest) < 6 or 2 * sum(map(eq, rest, rest[1:])) < len(rest):
        return False

    def share(states: str) -> float:
        return sum(map(text.count, states)) / len(text)

    if letters <= set("HEGITSB" + COIL) and min(share("HE"), share(COIL)) >= 0.1:
        return share("HE" + COIL) >= 0.6
    if letters <= set("IMHS") and min(share("I"), share("MH")) >= 0.1:
        return True
    return letters <= set("IOMHSBPLTUED-.") and share("OB") >= 0.1


def split_tracks(lines: list[str]) -> Tracks | None:
    """The reading in which every track but the first has few symbols, if there is one."""
    numbers = [index for index, line in enumerate(lines) if _is_track(line)]
    if not numbers or len(set(lines[numbers[-1]].strip())) > MOST_STATES:
        return None
    # DSSP writes a blank for coil, so blanks at the ends may count.
    for kept in ([lines[i].strip() for i in numbers], [lines[i] for i in numbers]):
        for tracks in _arrangements(kept):
            sequence, *others = ("".join(kept[index] for index in track) for track in tracks)
            if all(len(set(other)) <= min(MOST_STATES, len(other) // 2) for other in others):
                return Tracks(sequence, others, numbers[tracks[1][0]])
    return None


def _is_track(line: str) -> bool:
    """Comments and lines of numbers are none: every reader passes over them."""
    text = line.strip()
    return bool(text.strip("0123456789 \t")) and not text.startswith((";", "#"))


def _arrangements(lines: list[str]) -> Iterator[list[range]]:
    """The ways to deal the lines to tracks of one shape: a track at a time, or in turns."""
    lengths, count = list(map(len, lines)), len(lines)
    for tracks in (number for number in (6, 5, 4, 3, 2) if count and count % number == 0):
        size = count // tracks
        one_by_one = [range(start, start + size) for start in range(0, count, size)]
        in_turns = [range(start, count, tracks) for start in range(tracks)]
        for ranges in (one_by_one, in_turns):
            if len({tuple(lengths[index] for index in track) for track in ranges}) == 1:
                yield ranges


def is_plainly_wrapped(records: list[list[str]]) -> bool:
    """Whether all the lines have one width, apart from the last of each record."""
    return len({len(line) for line in chain.from_iterable(lines[:-1] for lines in records)}) < 2

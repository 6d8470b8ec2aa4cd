"""Descriptors that keep each position apart, for records of about one length."""

from collections.abc import Collection
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..batches import Batch, Sequences
from ..core.descriptor import SequenceDescriptor
from ..core.labels import Labels, lags
from ..core.parameters import integer, one_of
from ..errors import ParameterError
from ..kernels import Coding, Floats, Integers, Job
from ..kernels.count_arguments import Entries
from ..limits import MAX_WIDTH
from ..tables import (
    ALPHABETS,
    PROFILE_COLUMNS,
    PROTEIN,
    Alphabet,
    as_scales,
    raw_scales,
    scale_name,
)
from ..tables.blosum import blosum62_rows
from ..tables.groups import Groups, as_groups, group_members, grouped_coding
from .composition import Grouped
from .places import extents

CODES = ("one-hot", "blosum62", "pssm")
CODES_OF_BASES = ("ncp", "ncp1", "ncp2", "ncp3", "eiip")


class ByPosition(SequenceDescriptor):
    """Some channels for each position. A subclass declares `length` and `align`."""

    if TYPE_CHECKING:
        length, align = 0, ""

    checks = {"length": integer(1, MAX_WIDTH), "align": one_of("start", "end", "center")}
    min_length = 0
    writes_float32 = True

    @property
    def channels(self) -> Collection[str]:
        """The name of each value of one position."""
        raise NotImplementedError

    @property
    def span(self) -> int:
        """The neighbouring positions that each value describes."""
        raise NotImplementedError

    @property
    def shape(self) -> tuple[int, int]:
        """The positions and the channels of one row."""
        return self.length - self.span + 1, len(self.channels)

    @property
    def cost(self) -> int:
        return 8 * len(self.channels)

    def labels(self) -> Labels:
        return Labels("p{}.{}", lags(self.shape[0]), self.channels)

    def by_position(self, rows: ArrayLike) -> NDArray[Any]:
        """This descriptor's rows as a view of shape (records, positions, channels)."""
        if hasattr(rows, "toarray"):
            raise ParameterError("sparse rows have no such view: give rows.toarray()")
        rows = np.asarray(rows)
        if rows.shape[-1:] != (self.width,):
            cause = f"rows of {self.name} have {self.width:,} columns"
            raise ParameterError(f"{cause}, but these have the shape {rows.shape}")
        return rows.reshape(*rows.shape[:-1], *self.shape)

    def shifts(self, batch: Batch[Any]) -> Integers:
        """The positions before each record in its row."""
        lacking, sizes = extents(batch)
        if sizes.max(initial=0) > self.length:
            index = int((sizes > self.length).argmax())
            end = f"{'last' if self.align == 'end' else 'first'}={self.length}"
            if batch.facts.size is not None:  # one end of a window would lose its centre
                cause = (
                    f"it is a window of {sizes[index]:,}, so give {self.name} length={sizes[index]}"
                )
                raise batch.error(index, f"{cause}, or cut windows of {self.length}")
            raise batch.error(
                index,
                f"it has {sizes[index]:,} positions, but {self.name} has length={self.length}. "
                "Give a greater length, cut windows first, or keep one end with "
                f"Region({self!r}, {end}); "
                f"on the command line, add {end} to the descriptor's parameters",
            )
        if self.align == "start":
            return lacking
        return lacking + (
            self.length - sizes if self.align == "end" else self.length // 2 - sizes // 2
        )


class Positional(ByPosition):
    """A code for the letter at each position: one-hot, BLOSUM62, properties or a profile's scores.

    T(R_1), T(R_2), ..., position outermost, where T is the code's row for a letter
    An unknown letter and the positions that a shorter record lacks get zeros.

    Chen et al. (2018) Bioinformatics 34:2499.

    Parameters
    ----------
    length : int
        The positions of a row. A longer record is refused: `Region` keeps one of its ends.
    code : str, names or a mapping of scales
        "one-hot", "blosum62", "pssm" for a profile's scores, or any properties, such as "z",
        "ncp", "eiip" or AAindex ids. Properties are used as listed, and are not standardised.
    align : {'start', 'end', 'center'}
        The part of a shorter record that lies at the same part of the row.
    alphabet : {'protein', 'dna', 'rna'}, optional
        What the sequences are: DNA for "ncp" and "eiip", and otherwise protein.
    word : {1, 2, 3, 4}
        Code the word of this many nucleotides that starts at each position.
    groups : str or list of str, optional
        For a one-hot code, a channel for each group of letters, as in `AAC`.

    Examples
    --------
    >>> one_hot = protlag.Positional(length=3, alphabet="dna")
    >>> one_hot.by_position(one_hot(["GA"]))
    array([[[0., 0., 1., 0.],
            [1., 0., 0., 0.],
            [0., 0., 0., 0.]]])
    """

    name = "positional"
    length: int = 21
    code: Any = "one-hot"
    align: str = "start"
    alphabet: str | None = None
    word: int = 1
    groups: Groups = None

    checks = {"alphabet": one_of(None, *ALPHABETS), "word": one_of(1, 2, 3, 4)}

    def validate(self) -> None:
        if isinstance(self.code, str) and self.code.lower().replace("_", "-") in CODES:
            self._keep("code", self.code.lower().replace("_", "-"))
        elif isinstance(self.code, str) and self.code.lower() == "onehot":
            self._keep("code", "one-hot")
        else:
            self._keep("code", self._scales())
        if self.code in CODES[1:] and self.letters != PROTEIN:
            raise ParameterError(f"the code {self.code!r} describes proteins, not {self.alphabet}")
        if self.word > 1 and self.letters == PROTEIN:
            raise ParameterError("proteins are coded residue by residue: word must be 1")
        if self.word > self.length:
            raise ParameterError(f"a word of {self.word} does not fit length={self.length}")
        if self.groups is not None and (self.code, self.word) != ("one-hot", 1):
            raise ParameterError("groups goes only with a one-hot code of single letters")
        self._keep("groups", as_groups(self.groups, self.letters))
        self._keep("takes", "profiles" if self.code == "pssm" else "sequences")

    def _scales(self) -> object:
        try:
            return as_scales(self.code, self.letters, self.word, raw=True)
        except ParameterError as error:
            raise ParameterError(f"code takes {', '.join(CODES)} or properties; {error}") from None

    @property
    def letters(self) -> Alphabet:
        names = self.code if isinstance(self.code, list | tuple) else [self.code]
        of_bases = any(isinstance(name, str) and name.lower() in CODES_OF_BASES for name in names)
        return ALPHABETS[self.alphabet or ("dna" if of_bases else "protein")]

    @cached_property
    def symbols(self) -> Alphabet | None:  # type: ignore[override]
        return None if self.code == "pssm" else self.letters

    @property
    def span(self) -> int:
        return self.word

    @cached_property
    def channels(self) -> Collection[str]:
        if self.code == "pssm":
            return tuple(PROFILE_COLUMNS)
        if self.code not in CODES:
            return tuple(map(scale_name, self.code))
        return (
            group_members(self.groups, self.letters)
            if self.groups
            else self.letters.words(self.word)
        )

    @cached_property
    def table(self) -> Floats:
        """The channels of each letter or word, and then the zeros of one that is unknown."""
        if self.code == "one-hot":
            rows = np.eye(len(self.channels))
        elif self.code == "blosum62":
            columns = list(map(PROFILE_COLUMNS.index, PROTEIN.letters))
            rows = blosum62_rows()[list(PROTEIN.letters.encode())][:, columns].astype(float)
        else:
            rows = raw_scales(self.code, self.letters, self.word).T
        return np.ascontiguousarray(np.pad(rows, ((0, 1), (0, 0))))

    def compute(self, batch: Any, out: Floats, job: Job) -> None:
        shifts = self.shifts(batch)
        if self.code == "pssm":
            job.kernels.position_scores(job, batch.scores, shifts, out)
        else:
            job.kernels.position_rows(job, batch.letters, self._coding, self.table, shifts, out)

    @property
    def entries_per_position(self) -> int:
        return int(self.code == "one-hot")

    def entries(self, batch: Sequences, job: Job) -> list[Entries]:
        shifts = self.shifts(batch)
        return [job.kernels.one_hot_entries(job, batch.letters, self._coding, shifts, self.width)]

    @property
    def _coding(self) -> Coding:
        return grouped_coding(self.groups, self.letters)._replace(word=self.word)


class EAAC(ByPosition, Grouped):
    """Enhanced amino acid composition: the composition of a window that slides along the record.

    (count of letter a in positions i to i + window - 1) / window, position outermost
    Unknown letters and the positions that a shorter record lacks stay in the divisor.

    Chen et al. (2018) Bioinformatics 34:2499.

    Parameters
    ----------
    length : int
        The positions of a record. A longer one is refused: `Region` keeps one of its ends.
    window : int
        The positions of each window.
    align : {'start', 'end', 'center'}
        The part of a shorter record that lies at the same part of the row.
    alphabet : {'protein', 'dna', 'rna'}
        What the sequences are. With nucleotides this is ENAC.
    groups : str or list of str, optional
        Count groups of letters, as in `AAC`. With "chemical5" this is EGAAC.

    Examples
    --------
    >>> eaac = protlag.EAAC(length=5, window=4, alphabet="dna")
    >>> eaac.by_position(eaac("AACGT"))
    array([[0.5 , 0.25, 0.25, 0.  ],
           [0.25, 0.25, 0.25, 0.25]])
    """

    name = "eaac"
    length: int = 21
    window: int = 5
    align: str = "start"
    alphabet: str = "protein"
    groups: Groups = None

    checks = {"window": integer(1), "alphabet": one_of(*ALPHABETS)}

    def validate(self) -> None:
        super().validate()
        if self.window > self.length:
            raise ParameterError(f"a window of {self.window} does not fit length={self.length}")

    @property
    def span(self) -> int:
        return self.window

    @property
    def channels(self) -> Collection[str]:
        return self.members

    def compute(self, batch: Sequences, out: Floats, job: Job) -> None:
        job.kernels.window_shares(
            job, batch.letters, self.coding, self.window, self.shifts(batch), out
        )

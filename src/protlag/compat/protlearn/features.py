"""Drop-in for `protlearn.features`.

`X` is a sequence, a list of sequences or the path of a FASTA file. `start` and `end` cut each
sequence, counting from 1 and including both. `remove_zero_cols` looks at the whole batch.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...batches import Sequences
from ...core.parameters import one_of
from ...descriptors import Positional
from ...errors import import_extra
from ...kernels import Floats
from ...tables import CLASSIC_SCALES, PROTEIN, read_numbers
from ...tables.scales import raw_scales
from ..calls import made, packed, rows_of
from ..conventions.ifeature_positions import FOLDER, aaindex_ids
from ..conventions.protlearn import protlearn
from ..modules import stand_in_for_tool
from ..routing import OtherType, require

__all__ = ["aac", "aaindex1", "apaac", "atc", "binary", "cksaap", "ctd", "ctdc", "ctdd", "ctdt"]
__all__ += ["entropy", "geary", "length", "moran", "moreau_broto", "motif", "ngram", "paac"]
__all__ += ["posrich", "qso", "socn"]

Named = tuple[NDArray[Any], list[str]]

_CLASSIC = list(CLASSIC_SCALES)
_method, _size = one_of("relative", "absolute"), one_of(2, 3)
_scaling = one_of("none", "zscore", "minmax")


def _read(X: Any) -> list[str]:
    if type(X) is str and X.endswith((".fasta", ".faa", ".fa")):
        before, *records = f"\n{Path(X).read_text()}".split("\n>")
        require(not before, "the file does not start with a header")
        X = [record.partition("\n")[2].replace("\n", "") for record in records]
    texts = [X] if type(X) is str else X
    if type(texts) is not list or not {str, np.str_}.issuperset(map(type, texts)):
        raise OtherType("X is not a str or a list of them")
    require(texts and all(texts), "a sequence is empty")
    return texts


def _pieces(X: Any, start: int, end: int | None) -> Sequences:
    batch = packed(texts := _read(X))
    if start != 1 or end is not None:
        batch = packed([text[start - 1 : end] for text in texts])
        require(batch.lengths.all(), "start and end leave nothing of a sequence")
    return batch


def _values(descriptor: Any, X: Any, start: int, end: int | None) -> Floats:
    return rows_of(descriptor, _pieces(X, start, end))


def _named(
    descriptor: Any, X: Any, start: int, end: int | None, remove_zero_cols: bool = False
) -> Named:
    return _trimmed(_values(descriptor, X, start, end), descriptor.keys, remove_zero_cols)


def _trimmed(values: NDArray[Any], names: list[str], remove_zero_cols: bool) -> Named:
    if not remove_zero_cols:
        return values, list(names)
    kept = np.flatnonzero(values.any(axis=0))
    return values[:, kept], [names[column] for column in kept.tolist()]


def aac(
    X: Any,
    *,
    method: str = "relative",
    remove_zero_cols: bool = False,
    start: int = 1,
    end: int | None = None,
) -> tuple[Floats, str]:
    """Amino acid composition. Shares are of the length before `start` and `end` cut it."""
    relative = _method("method", method) == "relative"
    if relative and (start != 1 or end is not None):
        X = _read(X)
        counts, names = aac(
            X, method="absolute", remove_zero_cols=remove_zero_cols, start=start, end=end
        )
        return counts / packed(X).lengths[:, None], names
    values, letters = _named(
        made(protlearn.aac, relative=relative), X, start, end, remove_zero_cols
    )
    return np.ascontiguousarray(values), "".join(letters)


def ngram(
    X: Any, *, n: int = 2, method: str = "relative", start: int = 1, end: int | None = None
) -> Named:
    """Dipeptide or tripeptide composition."""
    kind = protlearn.dpc if _size("n", n) == 2 else protlearn.tpc
    descriptor = made(kind, relative=_method("method", method) == "relative")
    return _values(descriptor, X, start, end), list(descriptor.keys)


def cksaap(
    X: Any, *, k: int = 1, remove_zero_cols: bool = False, start: int = 1, end: int | None = None
) -> Named:
    """Counts of the pairs with `k` residues between them."""
    counts, names = _named(made(protlearn.cksaap, gap=k), X, start, end, remove_zero_cols)
    return counts.astype(np.int64), names


def socn(X: Any, *, d: int = 30, start: int = 1, end: int | None = None) -> tuple[Floats, Floats]:
    """Coupling numbers by Schneider-Wrede's distances, and by Grantham's."""
    values = _values(made(protlearn.socn, lag=d), X, start, end)
    return values[:, :d].copy(), values[:, d:].copy()


def qso(
    X: Any,
    *,
    d: int = 30,
    w: float = 0.1,
    remove_zero_cols: bool = False,
    start: int = 1,
    end: int | None = None,
) -> tuple[Floats, Floats, list[str]]:
    """Quasi-sequence-order by Schneider-Wrede's distances, by Grantham's, and the names of both."""
    values = _values(made(protlearn.qso, lag=d, weight=w), X, start, end)
    first, names = _trimmed(values[:, : 20 + d].copy(), _order_names(d), remove_zero_cols)
    return first, _trimmed(values[:, 20 + d :].copy(), _order_names(d), remove_zero_cols)[0], names


@lru_cache(maxsize=16)
def _order_names(lag: int) -> list[str]:
    return [key.partition(".")[2] for key in protlearn.qso(lag=lag).keys[: 20 + lag]]


def _standardized(values: Floats, how: str) -> Floats:
    """Each column scaled over the records, as scikit-learn's scalers do."""
    if _scaling("standardize", how) == "none" or len(values) == 1:
        return values
    centre, spread = values.min(axis=0), np.ptp(values, axis=0)
    if how == "zscore":
        centre, spread = values.mean(axis=0), values.std(axis=0)
    is_sound = (spread > 1e-4 * np.abs(centre)) | ~values.any(axis=0)
    require(is_sound.all(), "a column hardly varies, so that rounding errors decide its scaling")
    return (values - centre) / np.where(spread, spread, 1)


def aaindex1(
    X: Any, *, standardize: str = "none", start: int = 1, end: int | None = None
) -> tuple[Floats, Any]:
    """The mean of each of the 553 complete entries of AAindex, and their ids."""
    values = _values(made(protlearn.aac), X, start, end) @ raw_scales(aaindex_ids()).T
    names = import_extra("pandas", "pandas").Series(aaindex_ids()).values
    return _standardized(values, standardize), names


def atc(
    X: Any, *, method: str = "relative", start: int = 1, end: int | None = None
) -> tuple[Floats, Floats]:
    """The atoms C, H, N, O and S, and the counts of all, single and double bonds."""
    table = np.array(list(read_numbers("protlearn_atoms", FOLDER).values()))
    counts = aac(X, method="absolute", start=start, end=end)[0]
    atoms, bonds = counts @ table[:5].T, counts @ table[5:].T
    if _method("method", method) == "relative":
        atoms /= atoms.sum(axis=1, keepdims=True)
    return atoms, bonds


def binary(X: Any, *, padding: bool = True, start: int = 1, end: int | None = None) -> Floats:
    """One-hot codes, as wide as the longest sequence was before `start` and `end` cut it."""
    lengths = set(map(len, X := _read(X)))
    require(padding or len(lengths) == 1, "the sequences differ in length")
    return _values(made(Positional, length=max(lengths)), X, start, end)


def entropy(X: Any, *, standardize: str = "none", start: int = 1, end: int | None = None) -> Any:
    """Shannon's entropy: a column, or a number for one sequence."""
    pieces = _pieces(X, start, end)
    # protlearn adds the terms in the order in which the residues first occur.
    order = np.argsort([list(map(piece.find, PROTEIN.letters)) for piece in pieces])
    shares = np.take_along_axis(rows_of(made(protlearn.aac), pieces), order, axis=1)
    terms = shares * np.log2(shares, out=np.zeros_like(shares), where=shares > 0)
    values = _standardized(-terms.cumsum(axis=1)[:, -1:], standardize)
    return values if len(values) > 1 else values[0, 0]


def length(X: Any, *, method: str = "int") -> Floats:
    """The number of residues."""
    require(method == "int", "method is not 'int'")
    lengths = packed(_read(X)).lengths.astype(float)
    return lengths[:, None] if len(lengths) > 1 else lengths


def motif(X: Any, pattern: str, *, start: int = 1, end: int | None = None) -> Floats:
    """Whether each sequence has the pattern: x is any residue, [AC] either, and {A} any but A."""
    require(re.fullmatch(r"([A-Zx]|\[[A-Z]+\]|\{[A-Z]+\})+", pattern), "the pattern is unusual")
    search = re.compile(pattern.translate({ord("x"): ".", ord("{"): "[^", ord("}"): "]"})).search
    return np.array([bool(search(piece)) for piece in _pieces(X, start, end)], float)


def posrich(X: Any, *, position: Any, aminoacid: Any) -> Floats:
    """Whether each sequence has the residue at the position, or each of a list at its own."""
    are_lists = type(position) is type(aminoacid) is list
    if not are_lists:
        position, aminoacid = [position], [aminoacid]
    require(len(position) == len(aminoacid), "position and aminoacid differ in length")
    batch, pairs = packed(_read(X)), list(zip(position, aminoacid, strict=True))
    are_plain = (type(place) is int and letter in tuple(PROTEIN.letters) for place, letter in pairs)
    require(pairs and all(are_plain), "position and aminoacid are not numbers and residues")
    require(0 < min(position) <= max(position) <= batch.lengths.min(), "a position is past an end")
    found = batch.letters[batch.offsets[:-1, None] + position - 1] == list(map(ord, aminoacid))
    return (found if are_lists else found[:, 0]).astype(float)


def _at_one_lag(kind: Any) -> Callable[..., Floats]:
    def function(
        X: Any, *, d: int = 1, properties: Any = _CLASSIC, start: int = 1, end: int | None = None
    ) -> Floats:
        """An autocorrelation of each property, at lag `d`. protlearn ignores `properties`."""
        require(properties == _CLASSIC, "protlearn ignores the properties that were given")
        require(d <= 30, "d is above 30")
        return _values(made(kind, lag=d), X, start, end)

    return function


def _pseudo(kind: Any) -> Callable[..., Named]:
    def function(
        X: Any,
        *,
        lambda_: int = 30,
        w: float = 0.05,
        remove_zero_cols: bool = False,
        start: int = 1,
        end: int | None = None,
    ) -> Named:
        """Pseudo amino acid composition, of type 1 (paac) or amphiphilic (apaac)."""
        return _named(made(kind, lag=lambda_, weight=w), X, start, end, remove_zero_cols)

    return function


def _of_classes(kind: Any) -> Callable[..., Named]:
    def function(X: Any, *, start: int = 1, end: int | None = None) -> Named:
        """Conjoint triad counts (ctd), or composition, transition or distribution (ctdc ...)."""
        return _named(made(kind), X, start, end)

    return function


paac, apaac = _pseudo(protlearn.paac), _pseudo(protlearn.apaac)
moreau_broto = _at_one_lag(protlearn.moreau_broto)
moran = _at_one_lag(protlearn.moran)
geary = _at_one_lag(protlearn.geary)
ctd = _of_classes(protlearn.conjoint_triad)
ctdc = _of_classes(protlearn.ctdc)
ctdt = _of_classes(protlearn.ctdt)
ctdd = _of_classes(protlearn.ctdd)

# protlearn shuffles the counts of `ctd` anew in each process, so it has no answer to reproduce.
stand_in_for_tool(globals(), unrouted=["ctd"])

"""A matrix of features that knows its rows and columns."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import DTypeLike, NDArray

from ..batches import Batch
from ..batches.classes import as_numbers
from ..batches.texts import take_names
from ..core.encoding import Encoding, Records
from ..core.sparse import SparseRows
from ..core.sparse_encoding import run_either
from ..errors import ParameterError, import_extra
from ..io.output.rows import FIELDS, Fields, Rows
from ..kernels import SHORT, Integers
from ..report import Report, counted

if TYPE_CHECKING:
    import pandas


def rows_of(
    encoding: Encoding, batch: Records, report: Report, fields_of_rows: Fields
) -> tuple[Rows, slice | Integers]:
    """The rows of a batch, and which records they are of: `short="skip"` leaves some out."""
    values, flags = run_either(encoding, batch, report)
    facts = batch.fields if isinstance(batch, Batch) else {}
    fields = {name: facts[name].astype(kind) for name, kind in fields_of_rows.items()}
    if encoding.options.short != "skip" or not (flags & SHORT).any():
        return Rows(batch.names, values, fields), slice(None)
    kept = np.flatnonzero(flags & SHORT == 0)
    fields = {name: field[kept] for name, field in fields.items()}
    return Rows(take_names(batch.names, kept), values[kept], fields), kept


def fields_to_carry(batch: Records, keep: tuple[str, ...]) -> Fields:
    """Those of a batch in memory: any labels, what was kept in reading, and what `keep` adds."""
    facts = batch.fields if isinstance(batch, Batch) else {}
    for name in (name for name in keep if name not in facts):
        known = ", ".join(map(repr, facts)) or "none"
        raise ParameterError(f"the records have no field {name!r} to keep; they have {known}")
    kept = (batch.facts.kept or {}) if isinstance(batch, Batch) else {}
    usual = {name: kind for name, kind in FIELDS.items() if name in facts}
    return usual | {name: facts[name].dtype.name for name in (*kept, *keep)}


def pandas_index(data: Any, single: bool) -> "pandas.Index | None":
    """The index of a Series or a DataFrame of records. That of a single profile is of positions."""
    return data.index.copy() if hasattr(data, "iloc") and not single else None


class Features(NDArrayOperatorsMixin):
    """A matrix of features that knows its rows and columns, as `encode` gives it.

    It works wherever an array does: indexing, arithmetic and array methods give plain arrays.
    Indexing it with a column's name gives that column. `to_pandas` and `to_polars` give frames.

    Attributes
    ----------
    ids : list of str
        The id of each row.
    columns : list of str
        The name of each column.
    values : ndarray or scipy.sparse.csr_array
        The numbers. If they are sparse, arithmetic and frames make a dense copy.
    labels : ndarray or None
        The label of each row, if the input had labels.
    y : ndarray
        The labels as numbers. A label that is missing, or that is no number, is an error.
    fields : dict of arrays
        The columns that stand in front of the values: any `label` and `filled`, and those kept.
    filled : ndarray or None
        Whether each row's profile was filled in from BLOSUM62, if `missing` allowed that.

    Examples
    --------
    >>> features = protlag.encode(["MKKL", "ACDK"], "aac")
    >>> features["aac.K"], features.sum(axis=1)
    (array([0.5 , 0.25]), array([1., 1.]))
    """

    # Pickles of 0.1.0 have neither.
    _index: "pandas.Index | None" = None
    _kept: Mapping[str, NDArray[Any]] = {}

    def __init__(
        self,
        ids: list[str],
        columns: list[str] | Callable[[], Iterable[str]],
        values: NDArray[Any],
        labels: NDArray[Any] | None = None,
        filled: NDArray[np.bool_] | None = None,
        index: "pandas.Index | None" = None,
    ) -> None:
        self.ids, self.values = ids, values
        vars(self)["_spell_columns" if callable(columns) else "columns"] = columns
        self.labels, self.filled, self._index = labels, filled, index

    @cached_property
    def columns(self) -> list[str]:
        """Millions of names take more time and memory than sparse rows, so they wait until used."""
        return list(self._spell_columns())

    def __getstate__(self) -> dict[str, object]:
        state = {name: value for name, value in vars(self).items() if name != "_spell_columns"}
        return state | {"columns": self.columns}

    @classmethod
    def of(
        cls,
        rows: Rows,
        columns: list[str] | Callable[[], Iterable[str]],
        index: "pandas.Index | None" = None,
    ) -> "Features":
        values = rows.values.to_scipy() if isinstance(rows.values, SparseRows) else rows.values
        kept = rows.fields.copy()
        labels, filled = kept.pop("label", None), kept.pop("filled", None)
        features = cls(list(map(str, rows.ids)), columns, values, labels, filled, index)
        features._kept = kept
        return features

    @property
    def y(self) -> NDArray[np.int64 | np.float64]:
        return as_numbers(self.labels, self.ids)

    @property
    def fields(self) -> dict[str, NDArray[Any]]:
        fields = {"label": self.labels, "filled": self.filled, **self._kept}
        return {name: values for name, values in fields.items() if values is not None}

    def to_pandas(self) -> Any:
        """A DataFrame with the `fields` in front.

        Its index is that of the Series or DataFrame that was encoded, and otherwise the ids.
        """
        pandas = import_extra("pandas", "pandas")
        index = pandas.Index(self.ids, name="id", dtype=str) if self._index is None else self._index
        frame = pandas.DataFrame(self._dense(), index.copy(), self.columns)
        for position, (name, values) in enumerate(self.fields.items()):
            kind = str if values.dtype == object or name == "label" else values.dtype
            frame.insert(position, name, pandas.Series(values, dtype=kind).array)
        return frame

    def to_polars(self) -> Any:
        """A DataFrame with `id` and the `fields` in front."""
        polars = import_extra("polars", "polars")
        heads = [polars.Series("id", self.ids, polars.String)]
        heads += [polars.Series(name, values.tolist()) for name, values in self.fields.items()]
        numbers = map(polars.Series, self.columns, self._dense().T)
        return polars.DataFrame([*heads, *numbers])

    def _dense(self) -> NDArray[Any]:
        return self.values.toarray() if hasattr(self.values, "toarray") else self.values

    def __repr__(self) -> str:
        rows, width = self.values.shape
        names = self.columns if width < 4 else [*self.columns[:2], "...", self.columns[-1]]
        return f"<Features: {counted(rows)}, {counted(width, 'column')} ({', '.join(names)})>"

    def __len__(self) -> int:
        return self.values.shape[0]

    def __iter__(self) -> Iterator[NDArray[Any]]:
        return iter(self.values)

    def __contains__(self, value: object) -> bool:
        return value in self.values

    def __getitem__(self, key: Any) -> Any:
        """What the array gives, or the column of that name."""
        if isinstance(key, str):
            if key not in self.columns:
                raise KeyError(key)
            key = (slice(None), self.columns.index(key))
        return self.values[key]

    def __setitem__(self, key: Any, value: Any) -> None:
        self.values[key] = value

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(np.ndarray, name):
            raise AttributeError(f"'Features' object has no attribute {name!r}")
        return getattr(self.values, name)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is None:  # which numpy 1 does not take
            return np.asarray(self._dense(), dtype)
        return np.array(self._dense(), dtype, copy=copy)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **keywords: Any) -> Any:
        targets = keywords.get("out", ())
        if any(isinstance(one, Features) and hasattr(one.values, "toarray") for one in targets):
            raise TypeError("sparse features cannot be changed in place: change their `values`")
        if targets:
            keywords["out"] = tuple(map(_plain, targets))
        result = getattr(ufunc, method)(*map(_plain, inputs), **keywords)
        return targets[0] if len(targets) == 1 else result  # so that `+=` keeps the names


def _plain(operand: Any) -> Any:
    return operand._dense() if isinstance(operand, Features) else operand

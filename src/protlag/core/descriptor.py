"""The base classes of descriptors."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from ..errors import ParameterError
from ..report import Report
from ..tables import PROTEIN, Alphabet
from .definition import Definition
from .encoding import Encoding
from .options import Options, RunKeywords, takes_options
from .sparse_encoding import run_sparse

CLASSES: dict[str, type["Descriptor"]] = {}  # every descriptor that is defined, by its name


class Descriptor(Definition):
    """A frozen value that holds its parameters, and encodes records when called.

    A subclass declares its parameters as annotated class attributes, as a dataclass does. It gives
    a `name`, its `labels`, and either `values` for one record or `compute` for a batch.

    Examples
    --------
    >>> descriptor = protlag.PseAAC().replace(lag=2)
    >>> descriptor.width, descriptor.columns[-2:]
    (22, ['pseaac.lag1', 'pseaac.lag2'])
    """

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "name" in vars(cls):
            # Defining a class again replaces it, as in a notebook, but protlag's own stay.
            known = CLASSES.get(cls.name, cls)
            if known.__module__.split(".")[0] == "protlag" and known is not cls:
                raise ParameterError(f"the name {cls.name!r} belongs to protlag's {known.__name__}")
            CLASSES[cls.name] = cls

    @cached_property
    def _encoding(self) -> Callable[..., Encoding]:
        """Given options. Checking them takes as long as encoding a protein, so it is done once."""
        return lru_cache(16, typed=True)(lambda **options: Encoding((self,), Options.of(options)))

    @takes_options(Options)
    def __call__(
        self, data: Any, *, out: NDArray[Any] | None = None, **options: Unpack[RunKeywords]
    ) -> NDArray[Any]:
        """Give one row for each record, or a single vector for a single record.

        Parameters
        ----------
        data : a record, or a batch or collection of records
            A `str` is always a sequence. A profile is an (L, 20) array of scores.
        out : ndarray, optional
            The array to fill, in place of a new one.
        {options}

        Returns
        -------
        ndarray or scipy.sparse.csr_array
            A sparse result has two dimensions even for a single record.

        Examples
        --------
        >>> protlag.PseAAC(lag=2)(["MKVLAGHW", "RTYPEACD"], dtype="float32").shape
        (2, 22)
        """
        if out is not None and options.get("sparse"):
            raise ParameterError("out is a dense array, so it does not go with sparse=True")
        if isinstance(out, np.ndarray):
            options.setdefault("dtype", out.dtype)
        try:
            encoding = self._encoding(**options)
        except TypeError:  # a value that has no hash
            encoding = Encoding((self,), Options.of(options))
        if encoding.options.short == "skip":
            raise ParameterError(
                'short="skip" drops rows, so it needs their ids: use protlag.encode'
            )
        with Report() as report:
            batch, single = encoding.collect(data, report)
            if encoding.options.sparse:
                return run_sparse(encoding, batch, report)[0].to_scipy()
            rows = out[None] if single and isinstance(out, np.ndarray) and out.ndim == 1 else out
            values, _ = encoding.run(batch, report, rows)
        return out if out is not None else values[0] if single else values


class SequenceDescriptor(Descriptor):
    """A descriptor of sequences. `values` gets a `str`, and `compute` gets `Sequences`.

    Examples
    --------
    >>> class Count(protlag.SequenceDescriptor):
    ...     name = "count"
    ...     residue: str = "K"
    ...
    ...     def labels(self):
    ...         return [self.residue]
    ...
    ...     def values(self, sequence):
    ...         return [sequence.count(self.residue)]
    >>> Count("L")("MKLLV")
    array([2.])
    """

    takes = "sequences"

    @property
    def symbols(self) -> Alphabet:
        return PROTEIN


class ProfileDescriptor(Descriptor):
    """A descriptor of profiles. `values` gets (L, 20) scores, and `compute` gets `Profiles`.

    Examples
    --------
    >>> class BestScore(protlag.ProfileDescriptor):
    ...     name = "best-score"
    ...
    ...     def labels(self):
    ...         return ["score"]
    ...
    ...     def values(self, scores):
    ...         return [scores.max()]
    >>> BestScore()(np.arange(60).reshape(3, 20))
    array([59.])
    """

    takes = "profiles"

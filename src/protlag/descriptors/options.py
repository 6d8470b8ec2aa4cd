"""The options of a run, the same for every way in."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Literal, TypedDict

import numpy as np
from numpy.typing import DTypeLike

from ..errors import ParameterError
from ..kernels import default_backend, load_backend
from .parameters import one_of, true_or_false, whole

CHOICES = {
    "dtype": ("float64", "float32"),
    "unknown": ("mask", "drop", "error"),
    "short": ("nan", "zero", "error", "skip"),
    "alphabet": ("protein", "dna", "rna"),
}
MAX_THREADS = 1024


class RunOptions(TypedDict, total=False):
    """`Options` as keyword arguments."""

    threads: int | None
    dtype: DTypeLike
    backend: str | None
    unknown: Literal["mask", "drop", "error"]
    short: Literal["nan", "zero", "error", "skip"]
    alphabet: Literal["protein", "dna", "rna"] | None
    fill: float | None
    allow_other_source: bool


@dataclass(frozen=True)
class Options:
    threads: int | None = None  # None: as many as this process may use
    dtype: DTypeLike = "float64"  # kept as its name
    backend: str | None = None  # None: the fastest that this CPU can run
    unknown: str = "mask"
    short: str = "nan"
    alphabet: str | None = None  # what the input is, whatever it looks like
    fill: float | None = None  # the number for every undefined value; None leaves NaN
    allow_other_source: bool = False  # profiles unlike those of a recipe or a fitted Encoder

    def __post_init__(self) -> None:
        if self.dtype not in CHOICES["dtype"] or not isinstance(self.dtype, str):
            try:
                object.__setattr__(self, "dtype", np.dtype(self.dtype).name)
            except TypeError:
                raise ParameterError(
                    f"dtype must be float64 or float32, not {self.dtype!r}"
                ) from None
        for name, choices in CHOICES.items():
            value = getattr(self, name)
            if value not in choices and (value is not None or name != "alphabet"):
                one_of(*choices)(name, value)
        if self.threads is not None:
            whole(1, MAX_THREADS)("threads", self.threads)
        object.__setattr__(self, "fill", checked_fill(self.fill, self.dtype))
        true_or_false("allow_other_source", self.allow_other_source)
        load_backend(self.backend or default_backend())


def checked_fill(fill: object, dtype: DTypeLike) -> float | None:
    """NaN is no fill at all, which is how a run turns off that of a recipe."""
    if fill is None:
        return None
    largest = float(np.finfo(np.float32 if dtype == "float32" else np.float64).max)
    if isinstance(fill, bool) or not isinstance(fill, Real) or abs(float(fill)) > largest:
        raise ParameterError(f"fill must be a finite number that fits {dtype}, not {fill!r}")
    return None if math.isnan(fill) else float(fill)


DEFAULT_OPTIONS = Options()


def check_option_names(given: Iterable[str], caller: str) -> None:
    for name in given:
        if name not in RunOptions.__annotations__:
            known = ", ".join(RunOptions.__annotations__)
            raise ParameterError(f"{caller} has no option {name!r}; it has {known}")

"""The options of a run, the same for every way in."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, TypedDict

import numpy as np
from numpy.typing import DTypeLike

from ..errors import ParameterError
from ..kernels import default_backend, load_backend
from .parameters import one_of, whole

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


@dataclass(frozen=True)
class Options:
    threads: int | None = None  # None: as many as this process may use
    dtype: DTypeLike = "float64"  # kept as its name
    backend: str | None = None  # None: the fastest that this CPU can run
    unknown: str = "mask"
    short: str = "nan"
    alphabet: str | None = None  # what the input is, whatever it looks like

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
        load_backend(self.backend or default_backend())


DEFAULT_OPTIONS = Options()


def check_option_names(given: Iterable[str], caller: str) -> None:
    for name in given:
        if name not in RunOptions.__annotations__:
            known = ", ".join(RunOptions.__annotations__)
            raise ParameterError(f"{caller} has no option {name!r}; it has {known}")

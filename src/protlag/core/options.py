"""Options. A field's declaration gives its check, its flag, its help and its place in a recipe."""

import dataclasses
import inspect
import math
import textwrap
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from numbers import Real
from typing import Any, Literal, NamedTuple, Self, TypedDict, TypeVar

import numpy as np
from numpy.typing import DTypeLike

from ..errors import ParameterError
from ..kernels import default_backend, load_backend
from ..kernels.backends import BACKENDS
from .parameters import Check, integer, one_of

Function = TypeVar("Function", bound=Callable[..., object])
Value = TypeVar("Value")

MAX_THREADS = 1024
PLAIN_TYPES = frozenset((str, int, float, bool))


class Option(NamedTuple):
    help: str
    choices: tuple[object, ...] = ()
    metavar: str | None = None  # what the flag's value is called, unless it has choices
    parse: Callable[[str], object] = str  # of the flag's value
    recorded: bool = True  # in a recipe, which has nothing that is particular to one machine
    # A later run that is given the recipe follows all that it records of `Options`, and these
    followed: bool = False
    check: Check | None = None  # of a value that has no choices


def option(default: Value, help: str, **details: Any) -> Value:
    """Declare a field of an `OptionSet`. The details are those of `Option`."""
    if isinstance(default, bool):
        details["choices"] = (True, False)
    return dataclasses.field(default=default, metadata={"option": Option(help, **details)})


@dataclasses.dataclass(frozen=True)
class OptionSet:
    def __post_init__(self) -> None:
        for name, (default, declared) in self.declared().items():
            check = one_of(*declared.choices) if declared.choices else declared.check
            if check and (value := getattr(self, name)) is not default:
                check(name, value)

    @classmethod
    @cache
    def declared(cls) -> dict[str, tuple[object, Option]]:
        """Each option's default and declaration."""
        return {f.name: (f.default, f.metadata["option"]) for f in dataclasses.fields(cls)}

    @classmethod
    def of(cls, keywords: Mapping[str, Any], *others: type["OptionSet"]) -> Self:
        """From keywords, which may also hold the options of `others`. None is the default."""
        own = cls.declared()
        for name in keywords.keys() - own.keys():
            if not any(name in other.declared() for other in others):
                listed = ", ".join(own | {k: 0 for other in others for k in other.declared()})
                raise ParameterError(f"there is no option {name!r}; there are {listed}")
        given = {k: value for k, value in keywords.items() if k in own and value is not None}
        is_plain = PLAIN_TYPES.issuperset(map(type, given.values()))
        return cls._remembered(**given) if is_plain else cls(**given)

    @classmethod
    @lru_cache(maxsize=64, typed=True)
    def _remembered(cls, **given: object) -> Self:
        """Checking options takes as long as encoding a protein."""
        return cls(**given)

    def changed(self) -> dict[str, object]:
        """The options that do not have their default."""
        values = ((name, getattr(self, name), old) for name, (old, _) in self.declared().items())
        return {name: new for name, new, old in values if type(new) is not type(old) or new != old}


@dataclasses.dataclass(frozen=True)
class SharedOptions(OptionSet):
    """The options of reading and of computing alike."""

    alphabet: str | None = option(
        None,
        "What the sequences are, in place of a guess from their letters.",
        choices=("protein", "dna", "rna"),
    )
    threads: int | None = option(
        None,
        "The number of threads, in place of all the CPUs that the process may use.",
        metavar="N",
        parse=int,
        check=integer(1, MAX_THREADS),
        recorded=False,
    )
    backend: str | None = option(
        None,
        "The build of the kernels to use, in place of the fastest that the CPU can run.",
        choices=tuple(BACKENDS),
        recorded=False,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        load_backend(self.backend or default_backend())


@dataclasses.dataclass(frozen=True)
class Options(SharedOptions):
    """The options of a run, the same for every way in."""

    unknown: str = option(
        "mask",
        "What to do about letters such as X: leave them out of every sum, close the gap, or stop.",
        choices=("mask", "drop", "error"),
    )
    padding: str = option(
        "mask",
        "What to do about gaps, or a final *, that pad sequences to one length: mask them in "
        "place, or take them off.",
        choices=("mask", "drop"),
    )
    short: str = option(
        "nan",
        "What to do about a record that is too short for a lag: leave what it lacks undefined, "
        "count that as 0, stop, or leave the record out.",
        choices=("nan", "zero", "error", "skip"),
    )
    fill: float | None = option(
        None,
        "The number for every undefined value, in place of NaN.",
        metavar="NUMBER",
        parse=float,
    )
    dtype: str = option("float64", "The type of the values.", choices=("float64", "float32"))
    sparse: bool = option(
        False,
        "Keep only the values that are not zero: a scipy.sparse.csr_array in Python. "
        "Files in .npz or LIBSVM format are sparse anyway.",
        recorded=False,
    )
    allow_other_source: bool = option(
        False,
        "Accept profiles from a program or search matrix that the recipe or model has not seen.",
        recorded=False,
    )

    def __post_init__(self) -> None:
        if not isinstance(self.dtype, str) or self.dtype not in ("float64", "float32"):
            try:
                object.__setattr__(self, "dtype", np.dtype(self.dtype).name)
            except TypeError:
                cause = f"dtype must be float64 or float32, not {self.dtype!r}"
                raise ParameterError(cause) from None
        super().__post_init__()
        object.__setattr__(self, "fill", checked_fill(self.fill, self.dtype))


class SharedKeywords(TypedDict, total=False):
    """The names of `SharedOptions`, for type checkers, which cannot read them from a dataclass."""

    alphabet: Literal["protein", "dna", "rna"] | None
    threads: int | None
    backend: str | None


class RunKeywords(SharedKeywords, total=False):
    """The names of `Options`, for type checkers."""

    unknown: Literal["mask", "drop", "error"]
    padding: Literal["mask", "drop"]
    short: Literal["nan", "zero", "error", "skip"]
    fill: float | None
    dtype: DTypeLike
    sparse: bool
    allow_other_source: bool


def checked_fill(fill: object, dtype: DTypeLike) -> float | None:
    """NaN is no fill at all, which is how a run turns off that of a recipe."""
    if fill is None:
        return None
    largest = float(np.finfo(np.float32 if dtype == "float32" else np.float64).max)
    if isinstance(fill, bool) or not isinstance(fill, Real) or abs(float(fill)) > largest:
        raise ParameterError(f"fill must be a finite number that fits {dtype}, not {fill!r}")
    return None if math.isnan(fill) else float(fill)


def takes_options(
    *sets: type[OptionSet], without: tuple[str, ...] = ()
) -> Callable[[Function], Function]:
    """Spell out a function's `**options` in its signature, and at `{options}` in its docstring."""
    declared = {k: v for one in sets for k, v in one.declared().items() if k not in without}

    def spell_out(public: Function) -> Function:
        function: Any = vars(public)["__init__"] if isinstance(public, type) else public
        signature = inspect.signature(function)
        *own, _ = signature.parameters.values()
        for name, (default, _option) in declared.items():
            own.append(inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default))
        function.__signature__ = signature.replace(parameters=own)
        entries = "\n".join(_entry(name, *declared[name]) for name in declared)
        public.__doc__ = inspect.cleandoc(public.__doc__ or "").replace("{options}", entries)
        return public

    return spell_out


@cache
def _entry(name: str, default: object, declared: Option) -> str:
    choices = "{" + ", ".join(map(repr, declared.choices)) + "}, " if declared.choices else ""
    usual = "optional" if default is None else f"default {default!r}"
    text = textwrap.fill(declared.help, 96, initial_indent="    ", subsequent_indent="    ")
    return f"{name} : {'bool, ' if isinstance(default, bool) else choices}{usual}\n{text}"

"""What defines a descriptor: its parameters, its columns, and how its values are computed."""

import dataclasses
from collections.abc import Callable, Collection, Iterable
from functools import cached_property, wraps
from inspect import get_annotations
from typing import Any, ClassVar, Literal, Self, dataclass_transform

import numpy as np

from ..errors import ParameterError
from ..kernels import SHORT, UNDEFINED, Floats, Job
from ..kernels.count_arguments import Entries
from ..limits import check_width
from ..tables import Alphabet
from .labels import Labels
from .parameters import Check

Kind = Literal["sequences", "profiles"]


@dataclass_transform(frozen_default=True)
@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Definition:
    """The part of `Descriptor` that a run needs. Every subclass is a frozen dataclass."""

    name: ClassVar[str]  # on the command line, and in front of each column's label
    takes: ClassVar[Kind]
    checks: ClassVar[dict[str, Check]] = {}  # for each parameter; added to those of the base class
    working_width: ClassVar[int] = 0  # values for each record that `compute` holds beside `out`
    whole_sums: ClassVar[bool] = (
        False  # so that updating them and summing afresh give the same bits
    )

    def __init_subclass__(cls) -> None:
        inherited = (vars(base).get("checks", {}) for base in reversed(cls.__mro__))
        cls.checks = {name: check for checks in inherited for name, check in checks.items()}
        if not cls.__module__.startswith("protlag.descriptors."):  # it may compute in its own way
            cls.only_sums = False  # type: ignore[method-assign, assignment]
            cls.writes_float32 = False  # type: ignore[method-assign, assignment]
            cls.entries_per_position = 0  # type: ignore[method-assign, assignment]
        if cls.__post_init__ is not Definition.__post_init__:
            cls.__post_init__ = _with_checks(cls.__post_init__)  # type: ignore[method-assign]
        if get_annotations(cls) or len(cls.__bases__) > 1:
            _make_dataclass(cls)

    def __post_init__(self) -> None:
        for name, check in self.checks.items():
            self._keep(name, check(name, getattr(self, name)))
        self.validate()
        check_width(self.width, self)

    def _keep(self, name: str, value: object) -> None:
        object.__setattr__(self, name, value)

    def validate(self) -> None:
        """Check what depends on several parameters at once."""

    def labels(self) -> Labels | Collection[str]:
        """The name of each column, without the descriptor's name."""
        raise NotImplementedError

    def values(self, record: Any) -> Iterable[float]:
        """The row of one record that has at least `min_length` positions."""
        raise NotImplementedError

    def compute(self, batch: Any, out: Floats, job: Job) -> None:
        """Fill `out`, whose rows are contiguous float64, and flag odd records in `job.flags`."""
        for index, record in enumerate(batch):
            if len(record) < self.min_length:
                job.flags[index] |= SHORT
                out[index] = job.missing
            else:
                row = np.fromiter(self.values(record), np.float64)
                if len(row) != out.shape[1]:
                    raise ParameterError(f"{self} gave {len(row)} values for {self.width} labels")
                job.flags[index] |= UNDEFINED * bool(np.isnan(row).any())
                out[index] = row

    def entries(self, batch: Any, job: Job) -> Iterable[Entries]:
        """What `compute` gives, without the zeros, as blocks of columns side by side."""
        raise NotImplementedError

    @property
    def entries_per_position(self) -> int:
        """The most values that one position adds to `entries`, or 0 if there is no such method."""
        return 0

    @property
    def symbols(self) -> Alphabet | None:
        """The letters that count, or None if the descriptor does not look at letters."""
        return None

    @property
    def min_length(self) -> int:
        """The shortest record for which every column is defined."""
        return getattr(self, "lag", 0) + 1

    @property
    def only_sums(self) -> bool:
        """Whether `compute` only hands the records to kernels whose sums a mutant can update."""
        return False

    @property
    def writes_float32(self) -> bool:
        """Whether `compute` also takes an `out` of float32, which spares rounding a copy."""
        return False

    @property
    def cost(self) -> int:
        """Roughly, the operations for each position. It sizes the steps of a run."""
        return self.width

    @property
    def width(self) -> int:
        """The number of columns."""
        labels = self.labels()
        return labels.count if isinstance(labels, Labels) else len(labels)

    @property
    def columns(self) -> list[str]:
        """The name of each column."""
        prefix = self.name.replace("-", "_")
        return [f"{prefix}.{label}" for label in self.labels()]

    @property
    def parameters(self) -> dict[str, Any]:
        """Each parameter's value, by its name."""
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}

    def replace(self, **changes: Any) -> Self:
        """A copy with these parameters changed."""
        return dataclasses.replace(self, **changes)

    def __deepcopy__(self, _: object) -> Self:
        return self

    def __getstate__(self) -> dict[str, object]:
        """Without what is cached, so that equal descriptors give equal pickles."""
        return {
            name: value
            for name, value in vars(self).items()
            if not isinstance(getattr(type(self), name, None), cached_property)
        }

    def __eq__(self, other: object) -> bool:
        is_alike = isinstance(other, Definition) and type(other) is type(self)
        return is_alike and other.parameters == self.parameters  # type: ignore[attr-defined]

    def __hash__(self) -> int:
        return hash((type(self), *self.parameters.values()))

    def __repr__(self) -> str:
        """The call that makes it, with long values cut and long defaults left out."""
        shown = []
        for field in dataclasses.fields(self):
            value = getattr(self, field.name)
            text = repr(value)
            if not (isinstance(value, tuple) and value == field.default):
                shown.append(f"{field.name}={text if len(text) <= 100 else text[:97] + '...'}")
        return f"{type(self).__name__}({', '.join(shown)})"


def _refuse_change(descriptor: Definition, name: str, value: object = None) -> None:
    raise dataclasses.FrozenInstanceError(f"a descriptor is frozen: use replace({name}=...)")


Definition.__setattr__ = Definition.__delattr__ = _refuse_change  # type: ignore[assignment, method-assign]


def _make_dataclass(cls: type[Definition]) -> None:
    """Apply `dataclass`, and leave the class so that its author's own decorator can do so again."""
    declared = {k: v for k, v in vars(cls).items() if isinstance(v, dataclasses.Field)}
    cls.__doc__ = cls.__doc__ or cls.__name__
    dataclasses.dataclass(frozen=True, eq=False, repr=False)(cls)
    del cls.__setattr__, cls.__delattr__
    for name, field in declared.items():
        setattr(cls, name, field)


def _with_checks(post_init: Callable[..., None]) -> Callable[..., None]:
    """A subclass's own `__post_init__` sees checked parameters, whether or not it calls super."""

    @wraps(post_init)
    def checked(self: Definition, *arguments: object) -> None:
        Definition.__post_init__(self)
        post_init(self, *arguments)

    return checked


def default_of(field: dataclasses.Field[object]) -> object:
    """A parameter's default, or `dataclasses.MISSING` if it must be given."""
    factory = field.default_factory
    return field.default if factory is dataclasses.MISSING else factory()


def is_required(field: dataclasses.Field[object]) -> bool:
    return field.init and default_of(field) is dataclasses.MISSING

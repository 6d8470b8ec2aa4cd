"""What a descriptor is, and how to define one."""

import dataclasses
from collections.abc import Collection, Iterable
from typing import Any, ClassVar, Self, Unpack, dataclass_transform

import numpy as np
from numpy.typing import NDArray

from ..errors import ParameterError
from ..kernels import SHORT, UNDEFINED, Floats, Job
from ..limits import check_width
from ..notices import Notices
from ..tables import PROTEIN, Alphabet
from .labels import Labels
from .options import DEFAULT_OPTIONS, Options, RunOptions, check_option_names
from .parameters import Check
from .registry import register
from .run import collect, run
from .signatures import ClassSignature, default_of


@dataclass_transform(frozen_default=True)
class Descriptor:
    """A frozen value that holds its parameters, and encodes records when called.

    A subclass declares its parameters as annotated class attributes, as a dataclass does. It gives
    a `name`, its `labels`, and either `values` for one record or `compute` for a batch.
    """

    __dataclass_fields__: ClassVar[dict[str, Any]]
    __signature__ = ClassSignature()

    name: ClassVar[str]  # on the command line, and in front of each column's label
    takes: ClassVar[str]  # "sequences" or "profiles"
    checks: ClassVar[dict[str, Check]] = {}  # for each parameter; added to those of the base class
    working_width: ClassVar[int] = 0  # values for each record that `compute` holds beside `out`

    def __init_subclass__(cls) -> None:
        cls.checks = {
            name: check
            for base in reversed(cls.__mro__)
            for name, check in vars(base).get("checks", {}).items()
        }
        # Without a docstring, dataclass makes one up, slowly.
        cls.__doc__ = cls.__doc__ or cls.__name__
        # Only for its fields: the methods that it would compile take a third of protlag's import.
        dataclasses.dataclass(init=False, eq=False, repr=False)(cls)
        if "name" in vars(cls):
            register(cls)

    def __init__(self, /, *arguments: Any, **keywords: Any) -> None:
        signature: Any = type(self).__signature__
        try:
            given = signature.bind(*arguments, **keywords).arguments
        except TypeError as error:
            raise TypeError(f"{type(self).__name__}{signature}: {error}") from None
        for field in dataclasses.fields(self):
            self._keep(field.name, given[field.name] if field.name in given else default_of(field))
        for name, check in self.checks.items():
            self._keep(name, check(name, getattr(self, name)))
        self.validate()
        check_width(self.width, self)

    def __setattr__(self, name: str, value: Any = None) -> None:
        raise dataclasses.FrozenInstanceError(f"a descriptor is frozen: use replace({name}=...)")

    __delattr__ = __setattr__

    def _keep(self, name: str, value: Any) -> None:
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

    @property
    def symbols(self) -> Alphabet | None:
        """The letters that count, or None if the descriptor does not look at letters."""
        return None

    @property
    def min_length(self) -> int:
        """The shortest record for which every column is defined."""
        return getattr(self, "lag", 0) + 1

    @property
    def cost(self) -> int:
        """Roughly, the operations for each position. It sizes the steps of a run."""
        return self.width

    @property
    def width(self) -> int:
        labels = self.labels()
        return labels.count if isinstance(labels, Labels) else len(labels)

    @property
    def columns(self) -> list[str]:
        prefix = self.name.replace("-", "_")
        return [f"{prefix}.{label}" for label in self.labels()]

    @property
    def parameters(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}

    def replace(self, **changes: Any) -> Self:
        return dataclasses.replace(self, **changes)

    def __call__(
        self, data: Any, *, out: NDArray[Any] | None = None, **options: Unpack[RunOptions]
    ) -> NDArray[Any]:
        """One row for each record, or a single vector for a single record."""
        if isinstance(out, np.ndarray):
            options.setdefault("dtype", out.dtype)
        check_option_names(options, "a call")
        settings = Options(**options) if options else DEFAULT_OPTIONS
        if settings.short == "skip":
            raise ParameterError(
                'short="skip" drops rows, so it needs their ids: use protlag.encode'
            )
        with Notices() as notices:
            batch, single = collect(data, [self], settings, notices)
            rows = out[None] if single and isinstance(out, np.ndarray) and out.ndim == 1 else out
            values, _ = run([self], batch, settings, notices, rows)
        return out if out is not None else values[0] if single else values

    def __deepcopy__(self, _: object) -> Self:
        return self

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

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


class SequenceDescriptor(Descriptor):
    """A descriptor of sequences. `values` gets a `str`, and `compute` gets `Sequences`."""

    takes = "sequences"

    @property
    def symbols(self) -> Alphabet:
        return PROTEIN


class ProfileDescriptor(Descriptor):
    """A descriptor of profiles. `values` gets (L, 20) scores, and `compute` gets `Profiles`."""

    takes = "profiles"

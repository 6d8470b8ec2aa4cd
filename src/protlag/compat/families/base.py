"""What all conventions share, and how a tool's table defines them."""

from collections.abc import Collection
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from ...batches import Sequences
from ...core.labels import Labels
from ...core.options import Options
from ...core.policies import prepare_input
from ...descriptors import Descriptor, SequenceDescriptor
from ...kernels import SHORT, UNDEFINED, Coding, Floats, Job
from ...tables import ALPHABETS, PROFILE_COLUMNS, PROTEIN, Alphabet, group_coding

# The orders in which the tools list the residues
ALPHABETICAL = PROTEIN.letters
Q_BEFORE_E = PROFILE_COLUMNS
E_BEFORE_Q = "ARNDCEQGHILKMFPSTWYV"

RESIDUES = ALPHABETICAL.encode()
DELETING = {name: Options(unknown="drop", alphabet=name) for name in ALPHABETS}


class Convention(Descriptor):
    """A descriptor as one tool computes it. It caches what follows from its parameters."""

    @cached_property
    def width(self) -> int:
        return super().width

    @cached_property
    def keys(self) -> list[str]:
        """The tool's own names for the columns."""
        return list(self.labels())

    @cached_property
    def indexes(self) -> dict[tuple[str, ...], Any]:
        """The keys as pandas holds them, for each set of prefixes that a drop-in has asked for."""
        return {}


class SequenceConvention(Convention, SequenceDescriptor):
    """A family of sequence descriptors. It gives `fill` in place of `compute`."""

    order: ClassVar[str] = ALPHABETICAL
    deletes_unknown: ClassVar[bool] = False  # so that their neighbours join
    zeros_from: ClassVar[int | None] = None  # from this length on, what a sequence lacks is just 0

    def fill(self, batch: Sequences, out: Floats, job: Job) -> None:
        raise NotImplementedError

    @cached_property
    def coding(self) -> Coding:
        return group_coding(self.order)

    @property
    def reach(self) -> int:
        """The positions from the first to the last residue of the longest pair or word."""
        return getattr(self, "lag", 0) + 1

    @property
    def min_length(self) -> int:
        return self.reach if self.zeros_from is None else self.zeros_from

    def compute(self, batch: Any, out: Floats, job: Job) -> None:
        if self.deletes_unknown:
            batch, job = prepare_input(self, batch, job, DELETING[self.symbols.name])
        if self.zeros_from is None:
            self.fill(batch, out, job)
            return
        flags = np.zeros(len(out), np.uint8)
        self.fill(batch, out, Job(job.kernels, job.offsets, flags, 0.0, job.threads))
        if np.count_nonzero(flags):
            short = batch.lengths < self.zeros_from
            job.flags[:] |= flags & UNDEFINED
            job.flags[short] |= SHORT
            out[short] = job.missing


class OverCore(SequenceConvention):
    """A descriptor of the core, with the tool's defaults and names."""

    wraps: ClassVar[type[SequenceDescriptor]]
    fixed: ClassVar[dict[str, object]] = {}  # its other parameters

    @cached_property
    def core(self) -> SequenceDescriptor:
        own = {k: v for k, v in self.parameters.items() if k in self.wraps.__dataclass_fields__}
        return self.wraps(**own, **self.fixed)

    @property
    def symbols(self) -> Alphabet:
        return self.core.symbols

    @property
    def reach(self) -> int:
        return self.core.min_length

    @property
    def cost(self) -> int:
        return self.core.cost

    def labels(self) -> Labels | Collection[str]:
        return self.core.labels()

    def fill(self, batch: Sequences, out: Floats, job: Job) -> None:
        self.core.compute(batch, out, job)


class Tool:
    """One tool's descriptors, as attributes. `habits` hold in every family that has them."""

    def __init__(self, name: str, title: str, **habits: Any) -> None:
        self.name, self.title, self.habits = name, title, habits

    def define(self, name: str, family: type[Descriptor], **conventions: Any) -> None:
        """Make the descriptor TOOL.NAME, with some class attributes and defaults of its own."""
        habits = {key: value for key, value in self.habits.items() if hasattr(family, key)}
        attributes = habits | conventions
        fields, attribute = family.__dataclass_fields__, name.replace("-", "_")
        summary = (family.__doc__ or name).splitlines()[0].rstrip(".")
        attributes |= {
            "name": f"{self.name}.{name}",
            "__annotations__": {key: fields[key].type for key in attributes if key in fields},
            "__doc__": f"{summary}, as in {self.title}.",
            "__module__": "protlag.compat.descriptors",  # where pickle finds it
        }
        bases = (family,) if issubclass(family, Convention) else (Convention, family)
        setattr(self, attribute, type(f"{self.name}.{attribute}", bases, attributes))

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"no descriptor of this tool is called {name!r}")

"""Composition, transition and distribution."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from ...batches import Sequences
from ...core.parameters import one_of
from ...descriptors.ctd import choose_partitions, partition_codings
from ...kernels import Coding, Floats, Job
from ...kernels._decimals import round_exactly
from .base import SequenceConvention
from .correlation import ANY_RESIDUE

PARTS = {"C": (0, 3), "T": (3, 6), "D": (6, 21)}  # in the kernel's row, for each partition


def each_point(template: str, points: tuple[object, ...] = (0, 25, 50, 75, 100)) -> list[str]:
    """The templates of a distribution, from one that has {group} and {point}."""
    return [
        template.replace("{group}", group).replace("{point}", str(point))
        for group in "123"
        for point in points
    ]


class CTD(SequenceConvention):
    """Composition, transition or distribution of residue classes."""

    parts: str = "CTD"
    properties: Any = None  # the tool's usual ones

    checks = {"parts": one_of("C", "T", "D", "CTD")}
    partitions: ClassVar[Mapping[str, str]] = {}  # from the tool's names to those of protlag
    usual: ClassVar[int | None] = None  # how many of them, if not all
    # For each part, the templates of one partition's columns, with its {name} or its {number}
    column_templates: ClassVar[Mapping[str, list[str]]] = {}
    member_zero_is_last: ClassVar[bool] = False
    unknown_in_length: ClassVar[bool] = False
    third_is_the_rest: ClassVar[bool] = False  # 1 less the other two shares, for the last digit
    decimals: ClassVar[int | None] = None

    def validate(self) -> None:
        known = tuple(self.partitions)
        given = known[: self.usual] if self.properties is None else self.properties
        self._keep("properties", choose_partitions("properties", given, known))

    @property
    def reach(self) -> int:
        return 1 + ("T" in self.parts)

    @property
    def working_width(self) -> int:  # type: ignore[override]
        return 21 * len(self.properties)

    def labels(self) -> list[str]:
        return [
            template.format(name=name, number=number)
            for part in self.parts
            for number, name in enumerate(self.properties, 1)
            for template in self.column_templates[part]
        ]

    @cached_property
    def _codings(self) -> tuple[Coding, ...]:
        return partition_codings(tuple(self.partitions[name] for name in self.properties))

    def fill(self, batch: Sequences, out: Floats, job: Job) -> None:
        count = len(self.properties)
        rows, known = np.empty((len(out), 21 * count)), np.empty((len(out), 2))
        # The kernel flags a single residue, which lacks only the transitions.
        unflagged = Job(job.kernels, job.offsets, job.flags.copy(), job.missing, job.threads)
        job.kernels.class_patterns(unflagged, batch.letters, self._codings, rows)
        residues, pairs = known[:, :1], known[:, 1:]
        job.kernels.word_counts(job, batch.letters, ANY_RESIDUE, (0,), residues, False)
        if "T" in self.parts:
            job.kernels.word_counts(job, batch.letters, ANY_RESIDUE, (0, 1), pairs, False)
        composition, distribution = rows[:, : 3 * count], rows[:, 6 * count :]
        if "D" in self.parts and self.member_zero_is_last:
            few = composition * residues < 3.5  # so that m // 4 is 0
            np.copyto(distribution[:, 1::5], distribution[:, 4::5], where=few)
        if self.third_is_the_rest:
            rest = 1 - composition[:, ::3] - composition[:, 1::3]
            np.copyto(composition[:, 2::3], rest, where=batch.lengths[:, None] > 0)
        if self.unknown_in_length and residues.sum() < len(batch.letters):
            lengths = batch.lengths[:, None]
            composition[:] = np.rint(composition * residues) / np.maximum(lengths, 1)
            if "T" in self.parts:
                transition = rows[:, 3 * count : 6 * count]
                transition[:] = np.rint(transition * pairs) / np.maximum(lengths - 1, 1)
        out[:] = rows[:, PARTS[self.parts[0]][0] * count : PARTS[self.parts[-1]][1] * count]
        if self.decimals is not None:
            round_exactly(out, self.decimals)

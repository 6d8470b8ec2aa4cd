"""Pseudo amino acid composition, coupling numbers and quasi-sequence-order."""

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from ...batches import Sequences
from ...core.labels import Labels, lags
from ...core.parameters import integer, not_negative
from ...descriptors.channels import each_with_itself, lag_outermost
from ...kernels import UNDEFINED, Floats, Job, Statistic
from ...kernels._decimals import find_near_ties, round_exactly
from ...tables import PROTEIN, Matrix, as_matrix, as_scales, matrix_values, scale_name
from ...tables.scales import kernel_scales, raw_scales
from .base import Q_BEFORE_E, SequenceConvention
from .ties import python_sum, standardized, sum_is_compensated

MATRICES = ("schneider-wrede", "grantham")


class Weighted(SequenceConvention):
    """The residues, then weighted lag terms, all over one denominator."""

    lag: int = 30
    weight: float = 0.05

    checks = {"lag": integer(0), "weight": not_negative}
    # With None the residues are counts, and nothing is rounded. Else they are shares of this total.
    total: ClassVar[int | None] = None
    numpy_rounds_residues: ClassVar[bool] = False  # numpy scales first, so its ties differ
    residues_add_pairs: ClassVar[bool] = False  # their denominator first adds each lag's terms
    decimals: ClassVar[int] = 3
    term_factor: ClassVar[int] = 1

    def count_residues(self, batch: Sequences, out: Floats, job: Job) -> None:
        job.kernels.word_counts(job, batch.letters, self.coding, (0,), out, bool(self.total))
        if self.total:
            if self.total != 1:
                out *= self.total
            round_exactly(out, 3)

    def _denominators(self, terms: Floats, job: Job, by_sum: bool = True) -> Floats:
        sums = np.add.accumulate(terms, 1)[:, -1:]  # from left to right, for the last digit
        if by_sum and self.total and sum_is_compensated():
            sums = np.array([[python_sum(row)] for row in terms.tolist()])
        denominators = sums * self.weight + 1.0
        if np.count_nonzero(denominators) < len(terms):
            job.flags[denominators[:, 0] == 0] |= UNDEFINED
            denominators[denominators == 0] = np.nan
        return denominators

    def weigh(self, rows: Floats, job: Job) -> None:
        """Finish rows of 20 residues and their lag terms. A negative denominator is used as is."""
        terms = rows[:, 20:]
        if self.lag:
            of_terms = of_residues = self._denominators(terms, job)
            if self.residues_add_pairs:
                by_lag = terms.reshape(len(rows), self.lag, terms.shape[1] // self.lag).sum(axis=2)
                of_residues = self._denominators(by_lag, job, False)
            terms *= self.weight
            terms /= of_terms
            rows[:, :20] /= of_residues
        if self.total:
            if self.term_factor != 1:
                terms *= self.term_factor
            if self.numpy_rounds_residues:
                residues = rows[:, :20]
                residues[:] = np.rint(residues * 10.0**self.decimals) / 10.0**self.decimals
            round_exactly(rows, self.decimals)


class PAAC(Weighted):
    """Pseudo amino acid composition, type 1."""

    properties: Any = ("hydrophobicity", "hydrophilicity", "mass")

    checks = {"properties": lambda _, given: as_scales(given)}
    # For the residues and for the terms, which may use {0} the lag and {1} the property.
    # A single template numbers all the columns.
    templates: ClassVar[tuple[str, ...]] = ("Xc1.{}", "Xc2.lambda{0}")
    property_names: ClassVar[Mapping[str, str]] = {}
    in_series: ClassVar[bool] = False  # a product for each property, not their mean difference
    any_order: ClassVar[bool] = False  # of the sums, which is faster but moves the last digits
    numpy_standardizes: ClassVar[bool] = False  # numpy adds in another order than Python

    @property
    def cost(self) -> int:
        return 20 + self.lag * len(self.properties)

    @cached_property
    def series(self) -> list[str]:
        """What each term at one lag stands for."""
        if not self.in_series:
            return ["all"]
        return [self.property_names.get(name, name) for name in map(scale_name, self.properties)]

    def labels(self) -> Labels:
        if len(self.templates) == 1:
            return Labels(self.templates[0], lags(20 + self.lag * len(self.series)))
        terms = Labels(self.templates[1], lags(self.lag), self.series)
        return Labels(self.templates[0], self.order) + terms

    def _standardized(self, values: Floats) -> list[float]:
        by_letter = {letter: values.item(PROTEIN.letters.index(letter)) for letter in Q_BEFORE_E}
        if self.numpy_standardizes:
            listed = np.array(list(by_letter.values()))
            return ((values - listed.mean()) / listed.std()).tolist()
        return list(map(standardized(by_letter).__getitem__, PROTEIN.letters))

    @cached_property
    def pair_terms(self) -> Floats:
        """For each series, the term of each pair of residues, with the tools' last digits."""
        values = np.array(list(map(self._standardized, raw_scales(self.properties))))
        if self.in_series:
            tables = values[:, :, None] * values[:, None]
        else:
            squares = (values[:, :, None] - values[:, None]).astype(object) ** 2  # Python's pow
            tables = squares.astype(float).mean(axis=0, keepdims=True)
        if self.total:
            round_exactly(tables.reshape(-1, 20), 3)
        return tables

    def correlate(self, batch: Sequences, out: Floats, job: Job) -> None:
        if self.any_order:
            statistic = Statistic.PRODUCT if self.in_series else Statistic.SQUARED_DIFFERENCE
            scales, channels = (
                kernel_scales(self.properties),
                each_with_itself(len(self.properties)),
            )
            terms = lag_outermost(out, len(self.series))
            job.kernels.scale_products(
                job, batch.letters, PROTEIN.coding(), scales, channels, statistic, terms
            )
            return
        means = np.empty((len(out), self.lag))
        for index, table in enumerate(self.pair_terms):
            job.kernels.lagged_lookups(job, batch.letters, PROTEIN.coding(), table, means)
            if self.total and sum_is_compensated():
                for record, column in find_near_ties(means, 3):
                    codes = list(map(PROTEIN.letters.index, batch[record]))
                    terms = table[codes[: -column - 1], codes[column + 1 :]]
                    means[record, column] = python_sum(terms.tolist()) / len(terms)
            out[:, index :: len(self.series)] = means
        if self.total:
            round_exactly(out, 3)

    def fill(self, batch: Sequences, out: Floats, job: Job) -> None:
        self.count_residues(batch, out[:, :20], job)
        self.correlate(batch, out[:, 20:], job)
        self.weigh(out, job)


class APAAC(PAAC):
    """Pseudo amino acid composition, type 2 (amphiphilic)."""

    properties: Any = ("hydrophobicity", "hydrophilicity")

    templates = ("Pc1.{}", "Pc2.{1}.{0}")
    property_names = {"hydrophobicity": "Hydrophobicity", "hydrophilicity": "Hydrophilicity"}
    in_series = True


class SOCN(SequenceConvention):
    """Sequence-order-coupling numbers."""

    lag: int = 30
    matrix: Any = None  # Schneider-Wrede, then Grantham

    checks = {
        "lag": integer(1),
        "matrix": lambda _, given: None if given is None else as_matrix(given),
    }
    template: ClassVar[str] = "{}.lag{}"
    matrix_names: ClassVar[tuple[str, str, str]] = ("Schneider", "Grantham", "Distance")
    grantham: ClassVar[Matrix] = "grantham"
    averaged: ClassVar[bool] = False
    rounded: ClassVar[bool] = False

    @cached_property
    def squares(self) -> dict[str, Floats]:
        """The squared distances, by the name that each matrix has in the columns."""
        known: dict[Matrix, tuple[str, Matrix]] = {
            MATRICES[0]: (self.matrix_names[0], MATRICES[0]),
            MATRICES[1]: (self.matrix_names[1], self.grantham),
        }
        chosen = MATRICES if self.matrix is None else (self.matrix,)
        named = (known.get(matrix, (self.matrix_names[2], matrix)) for matrix in chosen)
        return {name: matrix_values(matrix, 2) for name, matrix in named}

    def labels(self) -> Labels | Collection[str]:
        return Labels(self.template, self.squares, lags(self.lag))

    def couple(self, batch: Sequences, squares: Floats, out: Floats, job: Job) -> None:
        job.kernels.lagged_lookups(
            job, batch.letters, PROTEIN.coding(), squares, out, self.averaged
        )
        if self.rounded:
            round_exactly(out, 3)

    def fill(self, batch: Sequences, out: Floats, job: Job) -> None:
        for index, squares in enumerate(self.squares.values()):
            self.couple(batch, squares, out[:, index * self.lag : (index + 1) * self.lag], job)


class QSO(Weighted, SOCN):
    """Quasi-sequence-order descriptor."""

    weight: float = 0.1

    # For the residues and for the terms; {0} is the matrix. A single one numbers the columns.
    templates: ClassVar[tuple[str, ...]] = ("{}.Xr.{}", "{}.Xd.{}")
    residues_first: ClassVar[bool] = False  # those of both matrices, before any terms
    decimals = 6

    def labels(self) -> list[str]:
        if len(self.templates) == 1:
            return list(Labels(self.templates[0], self.squares, lags(20 + self.lag)))
        residues, terms = self.templates
        groups = [list(self.squares)] if self.residues_first else [[name] for name in self.squares]
        blocks = (
            Labels(residues, g, self.order) + Labels(terms, g, lags(self.lag)) for g in groups
        )
        return [label for block in blocks for label in block]

    def fill(self, batch: Sequences, out: Floats, job: Job) -> None:
        count = len(self.squares)
        if count == 1:
            self.count_residues(batch, out[:, :20], job)
            self.couple(batch, next(iter(self.squares.values())), out[:, 20:], job)
            self.weigh(out, job)
            return
        rows = np.empty((len(out), count, 20 + self.lag))
        self.count_residues(batch, rows[:, 0, :20], job)
        for index, squares in enumerate(self.squares.values()):
            if index:
                rows[:, index, :20] = rows[:, 0, :20]
            self.couple(batch, squares, rows[:, index, 20:], job)
        self.weigh(rows.reshape(-1, 20 + self.lag), job)  # squares keep the denominators above 0
        if self.residues_first:
            out[:, : 20 * count] = rows[:, :, :20].reshape(len(out), -1)
            out[:, 20 * count :] = rows[:, :, 20:].reshape(len(out), -1)
        else:
            out[:] = rows.reshape(out.shape)


class LastFactors(SequenceConvention):
    """The correlation factors at the last lag of a pseudo composition, before they are weighted."""

    whole: PAAC

    def validate(self) -> None:
        SOCN.checks["lag"]("the lag", self.whole.lag)
        self._keep("name", self.whole.name)  # for messages

    @property
    def reach(self) -> int:
        return self.whole.reach

    def labels(self) -> list[str]:
        return self.whole.series

    def fill(self, batch: Sequences, out: Floats, job: Job) -> None:
        terms = np.empty((len(out), self.whole.width - 20))
        self.whole.correlate(batch, terms, job)
        out[:] = terms[:, -self.width :]

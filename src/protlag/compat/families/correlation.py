"""Autocorrelations and covariances."""

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from itertools import combinations
from typing import Any, ClassVar

import numpy as np

from ...batches import Sequences
from ...core.labels import Labels, lags
from ...core.parameters import integer, true_or_false
from ...descriptors.channels import channel_outermost
from ...errors import ParameterError
from ...kernels import UNDEFINED, Floats, Integers, Job, Scales, Statistic
from ...kernels._decimals import find_near_ties, round_exactly
from ...tables import CLASSIC_SCALES, PROTEIN, as_scales, group_coding, kernel_scales, scale_name
from ...tables.scales import raw_scales
from . import ties
from .base import SequenceConvention

ANY_RESIDUE = group_coding((PROTEIN.letters,))


def scale_values(scales: Scales) -> Floats:
    return (scales.levels - scales.terms[:, :1]) * scales.terms[:, 1:2]


class Correlation(SequenceConvention):
    """One statistic for each property and, within it, each lag."""

    lag: int = 30
    properties: Any = CLASSIC_SCALES

    checks = {"lag": integer(1), "properties": lambda _, given: as_scales(given)}
    statistic: ClassVar[Statistic]
    template: ClassVar[str] = "{}.lag{}"
    property_names: ClassVar[Mapping[str, str]] = {}
    scale_order: ClassVar[str] = ""  # in which a scale is added up, if that is not `order`
    last_lag_only: ClassVar[bool] = False
    constant_is_zero: ClassVar[bool] = False  # in place of NaN, where a property does not vary
    signs_empty_sums: ClassVar[bool] = False  # past the end, 0 / (L - lag) is -0.0
    decimals: ClassVar[int | None] = None

    @property
    def names(self) -> list[str]:
        return [self.property_names.get(name, name) for name in map(scale_name, self.properties)]

    @property
    def working_width(self) -> int:  # type: ignore[override]
        return self.cost * self.last_lag_only

    @property
    def cost(self) -> int:
        return len(self.channels) * self.lag

    def labels(self) -> Labels | Collection[str]:
        return Labels(
            self.template, self.names, [self.lag] if self.last_lag_only else lags(self.lag)
        )

    @cached_property
    def scales(self) -> Scales:
        return kernel_scales(self.properties)

    @cached_property
    def channels(self) -> Integers:
        return np.array([(index, index) for index in range(len(self.properties))], np.int64)

    def correlate(self, batch: Sequences, out: Floats, job: Job) -> None:
        """Fill (records, channels, lags)."""
        job.kernels.scale_products(
            job, batch.letters, PROTEIN.coding(), self.scales, self.channels, self.statistic, out
        )

    def fill(self, batch: Sequences, out: Floats, job: Job) -> None:
        if self.last_lag_only:
            every_lag = np.empty((*out.shape, self.lag))
            self.correlate(batch, every_lag, job)
            out[:] = every_lag[:, :, -1]
        else:
            self.correlate(batch, channel_outermost(out, len(self.channels)), job)
        if self.decimals is not None:
            for record, column in (
                *find_near_ties(out, self.decimals),
                *self.zeros(batch, out, job),
            ):
                self.settle(batch[record], out[record], column)
            round_exactly(out, self.decimals)
        if self.constant_is_zero and np.count_nonzero(job.flags):
            out[np.isnan(out)] = 0
            job.flags[:] &= ~np.uint8(UNDEFINED)

    def zeros(self, batch: Sequences, out: Floats, job: Job) -> Iterable[tuple[int, int]]:
        """Sign the empty sums, and find the other zeros, whose sign rounding errors decide."""
        if not len(places := np.flatnonzero((out < 1e-12) & (out > -1e-12))):
            return ()
        records, columns = np.divmod(places, out.shape[1])
        pairs = batch.lengths[records] - 1 - columns % self.lag
        if self.signs_empty_sums:
            out[records, columns] = np.copysign(0.0, pairs)
        to_settle = (pairs > 0) & (job.flags[records] & UNDEFINED == 0)
        return zip(records[to_settle].tolist(), columns[to_settle].tolist(), strict=True)

    def settle(self, sequence: str, row: Floats, column: int) -> None:
        """Compute again a value that lies on a rounding tie or on 0."""
        channel, lag = divmod(column, self.lag)
        scale = dict(
            zip(PROTEIN.letters, raw_scales(self.properties)[channel].tolist(), strict=True)
        )
        if set(sequence) <= scale.keys():
            z = ties.standardized(
                {letter: scale[letter] for letter in self.scale_order or self.order}
            )
            z = {letter: z[letter] for letter in self.order}
            row[column] = self.in_steps(sequence, z, lag + 1)

    def in_steps(self, sequence: str, z: Mapping[str, float], lag: int) -> float:
        """One value, with the rounding errors of the tool."""
        raise NotImplementedError


class MoreauBroto(Correlation):
    """Normalised Moreau-Broto autocorrelation."""

    statistic = Statistic.PRODUCT

    def in_steps(self, sequence: str, z: Mapping[str, float], lag: int) -> float:
        return ties.mean_product(sequence, z, lag)


class Moran(Correlation):
    """Moran autocorrelation."""

    statistic = Statistic.MORAN

    def in_steps(self, sequence: str, z: Mapping[str, float], lag: int) -> float:
        return ties.moran(sequence, z, lag)


class Geary(Correlation):
    """Geary autocorrelation."""

    statistic = Statistic.GEARY
    ddof: ClassVar[int] = 0

    def in_steps(self, sequence: str, z: Mapping[str, float], lag: int) -> float:
        return ties.geary(sequence, z, lag, self.ddof)


class OptionallyRawMoreauBroto(MoreauBroto):
    """Normalised Moreau-Broto autocorrelation."""

    standardize: bool = True

    checks = {"standardize": true_or_false}

    def settle(self, sequence: str, row: Floats, column: int) -> None:
        if self.standardize:
            super().settle(sequence, row, column)

    @cached_property
    def _raw_products(self) -> Floats:
        values = raw_scales(self.properties)
        return values[:, :, None] * values[:, None]

    def correlate(self, batch: Sequences, out: Floats, job: Job) -> None:
        if self.standardize:
            super().correlate(batch, out, job)
            return
        # Means of short decimals often end on a tie, which the order of the sum decides.
        for index, table in enumerate(self._raw_products):
            job.kernels.lagged_lookups(job, batch.letters, PROTEIN.coding(), table, out[:, index])


class NeighbourMoreauBroto(MoreauBroto):
    """The mean product of the first L - lag pairs of neighbours, in place of Moreau-Broto."""

    @property
    def working_width(self) -> int:  # type: ignore[override]
        return 3 * self.cost

    @cached_property
    def _products(self) -> Floats:
        """Each property's product, for the pair of letters with low bits a and b at 32 a + b."""
        values = np.pad(scale_values(self.scales), ((0, 0), (0, 1))).T
        values = values[list(PROTEIN.coding().classes)]
        return (values[:, None] * values).reshape(32 * 32, -1)

    def correlate(self, batch: Sequences, out: Floats, job: Job) -> None:
        # The sum over all neighbours, less the pairs at the end that each further lag leaves out
        sums, pairs = np.empty((len(out), self.lag, out.shape[1])), np.empty((len(out), 1))
        super().correlate(batch, sums[:, :1].swapaxes(1, 2), job)
        if not len(batch.letters):
            out[:] = 0
            return
        job.kernels.word_counts(job, batch.letters, ANY_RESIDUE, (0, 1), pairs, False)
        sums[:, 0] *= pairs
        places = batch.offsets[1:, None] - self._lags
        ends = batch.letters.take(places, mode="clip") & 31
        dropped = ends[:, 1:].astype(np.intp) * 32 + ends[:, :-1]
        np.negative(self._products.take(dropped, axis=0), out=sums[:, 1:])
        np.add.accumulate(sums, 1, out=sums)
        remaining = places - batch.offsets[:-1, None]
        shares = (remaining > 0) / np.maximum(remaining, 1)
        np.multiply(sums.swapaxes(1, 2), shares[:, None], out=out)

    def in_steps(self, sequence: str, z: Mapping[str, float], lag: int) -> float:
        return ties.mean_product(sequence[: len(sequence) - lag + 1], z, 1)

    @cached_property
    def _lags(self) -> Integers:
        return np.arange(1, self.lag + 1)


class ShrunkGeary(Geary):
    """Geary autocorrelation times (L - 1) / L."""

    ddof = 1

    def correlate(self, batch: Sequences, out: Floats, job: Job) -> None:
        super().correlate(batch, out, job)
        out *= (1 - 1 / np.maximum(batch.lengths, 1))[:, None, None]


class Covariance(Correlation):
    """Auto-covariances, cross-covariances, or the first and then the second."""

    statistic = Statistic.COVARIANCE
    cross_template: ClassVar[str] = ""  # an empty template leaves its part out

    def validate(self) -> None:
        if self.cross_template and len(self.properties) < 2:
            raise ParameterError("cross-covariance needs at least two properties")

    @cached_property
    def channels(self) -> Integers:
        numbers = range(len(self.properties))
        same = [(u, u) for u in numbers if self.template]
        both_ways = [(pair, pair[::-1]) for pair in combinations(numbers, 2) if self.cross_template]
        return np.array(same + [pair for two in both_ways for pair in two], np.int64)

    @cached_property
    def width(self) -> int:
        return self.cost

    def labels(self) -> list[str]:
        names = self.names
        return [
            self.template.format(names[u], lag)
            if u == v
            else self.cross_template.format(names[u], names[v], lag)
            for u, v in self.channels.tolist()
            for lag in lags(self.lag)
        ]

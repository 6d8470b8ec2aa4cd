"""The profile descriptors that some tool computes in another way than protlag does."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from ...batches import Profiles
from ...core.descriptor import ProfileDescriptor
from ...core.labels import Labels, lags
from ...core.parameters import integer
from ...descriptors import pssm_differences, pssm_dt, pssm_sums, pssm_unions, pssm_words
from ...descriptors.normalization import normalized, sigmoid
from ...kernels import Floats, Job, Scaling, Statistic
from ...tables import PROFILE_COLUMNS, group_coding

# Cells of a 20 x 20 block: the diagonal; the upper triangle by rows, and then its mirror image
SAME = np.arange(0, 400, 21)
DIFFERENT = (np.array(list(combinations(range(20), 2))) @ [[20, 1], [1, 20]]).T.ravel()


def without_flags(job: Job) -> Job:
    """For plain sums, which are rightly 0 where there is nothing to add."""
    return job._replace(flags=job.flags.copy(), missing=0.0)


class PSSMAC(pssm_dt.PSSMAC):
    """Auto-covariance of each column, divided by L once more."""

    def compute(self, batch: Profiles, out: Floats, job: Job) -> None:
        super().compute(batch, out, job)
        out /= np.maximum(batch.lengths, 1.0)[:, None]


class PSSMCC(PSSMAC):
    """Cross-covariance of different columns, divided by L once more."""

    cells = pssm_dt.DIFFERENT_CELLS


class TPC(pssm_words.DPCPSSM):
    """Transition probability composition, normalised over the earlier position."""

    def compute(self, batch: Profiles, out: Floats, job: Job) -> None:
        job.kernels.profile_products(job, batch.scores, lags(1), out, mean=False)
        blocks = out.reshape(len(out), 20, 20)
        pssm_sums.divide_rows(blocks, blocks.sum(axis=1, keepdims=True), batch.lengths > 1, job)


class AATP(pssm_unions.ColumnsThenCells):
    """Column means, then transition probabilities normalised over the earlier position."""

    parts = (pssm_sums.AACPSSM(), TPC())


class SFPSSM(pssm_sums.SFPSSM):
    """The scores from 0 to 7 of each residue, added up."""

    def compute(self, batch: Profiles, out: Floats, job: Job) -> None:
        scores, coding = batch.scores * (batch.scores <= 7), group_coding(PROFILE_COLUMNS)
        job.kernels.residue_sums(job, scores, batch.letters, coding, out, 0, False)


class DPPSSM(pssm_differences.DPPSSM):
    """Directional property PSSM, without the minus signs."""

    def compute(self, batch: Profiles, out: Floats, job: Job) -> None:
        super().compute(batch, out, job)
        np.abs(out[:, 40:], out=out[:, 40:])


class PsePSSM(pssm_differences.PsePSSM):
    """Pseudo PSSM at a single lag."""

    def labels(self) -> Labels:
        return pssm_sums.COLUMNS + Labels("{}.lag{}", PROFILE_COLUMNS, [self.lag])

    def compute(self, batch: Profiles, out: Floats, job: Job) -> None:
        pssm_sums.sum_columns(batch, out[:, :20], job, Scaling.ZSCORE)
        lag, statistic = range(self.lag, self.lag + 1), Statistic.SQUARED_DIFFERENCE
        job.kernels.profile_products(job, batch.scores, lag, out[:, 20:], statistic, Scaling.ZSCORE)


class Bigrams(pssm_words.PSSMBigrams):
    """Bigrams of the percentages at a single lag."""

    checks = {"lag": integer(0)}
    min_length = 0

    def labels(self) -> Labels:
        return Labels("{}.lag{}", pssm_dt.ALL_CELLS, [self.lag])

    def compute(self, batch: Profiles, out: Floats, job: Job) -> None:
        percentages, lag = batch.require_percentages(self.name), range(self.lag, self.lag + 1)
        job.kernels.profile_products(without_flags(job), percentages, lag, out, mean=False)
        out /= 100**2


class Trigrams(pssm_words.PSSMTrigrams):
    """Trigrams of the percentages."""

    min_length = 0

    def compute(self, batch: Profiles, out: Floats, job: Job) -> None:
        super().compute(batch, out, without_flags(job))


class SmoothedPSSM(pssm_sums.SmoothedPSSM):
    """The first rows, each summed with its neighbours; an even window loses one row."""

    def validate(self) -> None:
        self._keep("window", self.window - 1 + self.window % 2)


class SameThenDifferent(ProfileDescriptor):
    """PSSM-DT of the sigmoid of the scores, with every a = b first."""

    lag: int = 5

    checks = {"lag": integer(1)}

    @property
    def working_width(self) -> int:  # type: ignore[override]
        return 800 * self.lag

    def labels(self) -> Labels:
        names = [pssm_dt.ALL_CELLS[cell] for cell in DIFFERENT]
        same = Labels("{1}.lag{0}", lags(self.lag), PROFILE_COLUMNS)
        return same + Labels("{1}.lag{0}", lags(self.lag), names)

    def compute(self, batch: Profiles, out: Floats, job: Job) -> None:
        scores, scaling, lookup = normalized(batch.scores, "sigmoid")
        blocks = np.empty(out.shape)
        job.kernels.profile_products(
            job, scores, lags(self.lag), blocks, Statistic.PRODUCT, scaling, lookup
        )
        starts = 400 * np.arange(self.lag)[:, None]
        out[:] = blocks.take(np.append(starts + SAME, starts + DIFFERENT), axis=1)


class SigmoidRows(ProfileDescriptor):
    """The sigmoid of the scores in the first rows."""

    rows: int = 50

    checks = {"rows": integer(1, 100_000)}
    cost = 400

    @property
    def min_length(self) -> int:
        return self.rows

    def labels(self) -> Labels:
        return Labels("PSSM_{}_{}", lags(self.rows), PROFILE_COLUMNS)

    def compute(self, batch: Profiles, out: Floats, job: Job) -> None:
        rows = pssm_sums.SmoothedPSSM(window=1, rows=self.rows)
        rows.compute(replace(batch, scores=sigmoid(batch.scores)), out, job)

"""The public function that explains."""

from itertools import pairwise
from typing import TYPE_CHECKING, Unpack

from numpy.typing import ArrayLike

from ..core.options import Options, RunKeywords, takes_options
from ..errors import ParameterError
from ..kernels import Floats
from ..pipeline.settings import Descriptors, Settings
from ..report import Report
from .models import is_model, score_of
from .score import Score

if TYPE_CHECKING:
    from sklearn.pipeline import Pipeline


@takes_options(Options, without=("dtype", "sparse"))
def explain(
    model: "Descriptors | Pipeline",
    data: object,
    weights: ArrayLike | None = None,
    *,
    target: object = None,
    **options: Unpack[RunKeywords],
) -> list[Floats] | Floats:
    """Give each residue's exact share of a linear score.

    Each term of a feature's sum is shared equally among the positions in it, with the divisor held
    fixed. What no position accounts for, such as an intercept, is shared equally among them all.

    Parameters
    ----------
    model : descriptor, list of descriptors, or fitted scikit-learn pipeline
        A descriptor may be given as text, as on the command line. A pipeline holds an `Encoder`,
        any scalers or feature selectors, and a linear model.
    data : a record, or a batch or collection of records
        Whatever the descriptors take.
    weights : array of shape (width,) or (records, width)
        For descriptors: a weight for each column, or each record's gradient.
    target : optional
        For a pipeline with several scores: the class, or the number of the output. Of two classes,
        the default is the second, as in `decision_function`.
    {options}

    Returns
    -------
    list of ndarray
        For each record, a share for each position; for a single record, that array alone. They add
        up to `features @ weights`, or to the pipeline's score. Where that is NaN, so are they.

    Examples
    --------
    >>> counts_lysine = np.array([name == "aac.K" for name in protlag.AAC().columns])
    >>> protlag.explain(protlag.AAC(), ["MKKL", "KW"], counts_lysine)
    [array([0.  , 0.25, 0.25, 0.  ]), array([0.5, 0. ])]
    """
    given = {name: value for name, value in options.items() if value is not None}
    for name in given.keys() & {"dtype", "sparse"}:
        raise ParameterError(f"shares are arrays of float64, so explain has no option {name!r}")
    if Options.of(given).short == "skip":
        raise ParameterError('short="skip" drops records, and a list of shares has no ids')
    if is_model(model):
        if weights is not None:
            raise ParameterError("a pipeline has its own weights; with others, give descriptors")
        score = score_of(model, target, given)
    else:
        settings = Settings.of([model], given)
        if weights is None or target is not None or not settings.descriptors:
            raise ParameterError("give descriptors and weights, or a pipeline and perhaps a target")
        score = Score.of(settings.encoding("sequences"), weights)
    with Report() as report:
        batch, single = score.encoding.collect(data, report)
        shares = score.shares(batch, report)
    return shares if single else [shares[i:j] for i, j in pairwise(batch.offsets.tolist())]

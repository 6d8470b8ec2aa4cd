"""The score of a fitted scikit-learn pipeline, as weights on the features of its Encoder."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ..core.encoding import Encoding
from ..errors import ParameterError
from ..kernels import Floats
from .score import Score

# The modules whose models score a row as row @ coef_ + intercept_, if they have both
LINEAR = ("sklearn.linear_model", "sklearn.svm", "sklearn.discriminant_analysis")
OTHERWISE = (
    "explain takes a pipeline of an Encoder, scalers or feature selectors, and a linear model; "
    "for any other, give the descriptors and the model's gradient"
)


def is_model(given: object) -> bool:
    return hasattr(given, "get_params")


def score_of(model: Any, target: object, options: Mapping[str, Any]) -> Score:
    """`options` replace those of the Encoder."""
    encoder, *steps = _steps(model)
    if not steps or not hasattr(encoder, "_encoding"):
        found = f"this model {'starts with' if steps else 'is only'} {type(encoder).__name__}"
        raise ParameterError(f"{found}, but {OTHERWISE}")
    encoding: Encoding = encoder._encoding()
    weights, constant = _coefficients(_fitted(steps.pop()), target)
    for step in reversed(steps):
        weights, shift = _through(_fitted(step), weights)
        constant += shift
    return Score.of(
        replace(encoding, options=replace(encoding.options, **options)), weights, constant
    )


def _steps(model: Any) -> Iterator[Any]:
    model = getattr(model, "best_estimator_", model)  # of a search
    if hasattr(model, "steps"):
        for _, step in model.steps:
            yield from _steps(step)
    elif model not in (None, "passthrough"):
        yield model


def _fitted(step: Any) -> Any:
    if not any(name.endswith("_") for name in vars(step)):
        raise ParameterError(f"this {type(step).__name__} is not fitted: call fit first")
    return step


def _coefficients(model: Any, target: object) -> tuple[Floats, float]:
    name = type(model).__name__
    is_linear = hasattr(model, "coef_") and hasattr(model, "intercept_")
    if not is_linear or not type(model).__module__.startswith(LINEAR):
        raise ParameterError(f"this {name} is not a linear model that protlag knows: {OTHERWISE}")
    rows = np.atleast_2d(model.coef_.toarray() if hasattr(model.coef_, "toarray") else model.coef_)
    constants = np.broadcast_to(model.intercept_, len(rows))
    targets = np.asarray(getattr(model, "classes_", range(len(rows)))).tolist()
    if len(targets) > 2 and hasattr(model, "decision_function_shape"):
        raise ParameterError(f"{name} votes among pairs of classes, so use LinearSVC in its place")
    if len(rows) == 1:
        target = targets[-1] if target is None else target
    if len(rows) < len(targets):  # two classes have one score, which speaks for the second
        rows, constants = np.vstack((-rows, rows)), np.array([-constants[0], constants[0]])
    for index, one in enumerate(targets):
        if one == target or str(one) == target:  # the command line has only text
            return rows[index].astype(float), float(constants[index])
    listed = ", ".join(map(repr, targets))
    raise ParameterError(f"target (--target) must say which score to explain: one of {listed}")


def _through(step: Any, weights: Floats) -> tuple[Floats, float]:
    """Weights on a step's output, as weights on its input and a constant."""
    module, name = type(step).__module__, type(step).__name__
    if module.startswith("sklearn.feature_selection"):
        widened = np.zeros(step.n_features_in_)
        widened[step.get_support()] = weights
        return widened, 0.0
    if module.startswith("sklearn.preprocessing") and not getattr(step, "clip", False):
        match name:
            case "MinMaxScaler":
                return weights * step.scale_, weights @ step.min_
            case "MaxAbsScaler":
                return weights / step.scale_, 0.0
            case "StandardScaler":
                weights = weights / step.scale_ if step.with_std else weights
                return weights, -weights @ step.mean_ if step.with_mean else 0.0
            case "RobustScaler":
                weights = weights / step.scale_ if step.with_scaling else weights
                return weights, -weights @ step.center_ if step.with_centering else 0.0
    instead = "give the Encoder fill= in its place" if "Imputer" in name else OTHERWISE
    raise ParameterError(f"the step {step!r} cannot be explained: {instead}")

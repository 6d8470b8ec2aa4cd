"""Fitted scikit-learn pipelines: their scores, and their weights on the features of an Encoder."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ..core.encoding import Encoding
from ..errors import InputError, ParameterError, import_extra
from ..kernels import Floats
from .score import Score

# The modules whose models score a row as row @ coef_ + intercept_, if they have both
LINEAR = ("sklearn.linear_model", "sklearn.svm", "sklearn.discriminant_analysis")
OTHERWISE = (
    "a pipeline can hold an Encoder, scalers or feature selectors, and a linear model; "
    "to explain any other, give the descriptors and the model's gradient"
)


def is_model(given: object) -> bool:
    return hasattr(given, "get_params")


def load_model(path: Path) -> Any:
    joblib = import_extra("joblib", "sklearn")
    try:
        model = joblib.load(path)
    except OSError:
        raise
    except Exception as error:  # unpickling can raise anything
        raise InputError(f"this is not a model that joblib can load ({error!r})", path) from None
    if not is_model(model):
        raise InputError(f"this holds a {type(model).__name__}, not a scikit-learn pipeline", path)
    return model


def score_of(model: Any, target: object, options: Mapping[str, Any]) -> Score:
    """`options` replace those of the Encoder."""
    encoder, *steps = _pipeline(model)
    encoding: Encoding = encoder._encoding()
    weights, constant = _coefficients(steps.pop(), target)
    for step in reversed(steps):
        weights, shift = _through(step, weights)
        constant += shift
    return Score.of(
        replace(encoding, options=replace(encoding.options, **options)), weights, constant
    )


def last_weights(model: Any, target: object) -> tuple[Floats, list[str]]:
    """The linear model's own weights, which are on scaled features, and those features' names."""
    *steps, last = _pipeline(model)
    weights, names = _coefficients(last, target)[0], None
    for step in steps:
        names = step.get_feature_names_out(names)
    return weights, list(names)  # type: ignore[arg-type]


def predictions(model: Any, records: object, target: object) -> tuple[str, Floats]:
    """What any pipeline's numbers are called, and one for each record."""
    _pipeline(model)
    methods = {"decision_function": "score", "predict_proba": "probability"}
    method = next((name for name in methods if hasattr(model, name)), "predict")
    scores = np.atleast_2d(getattr(model, method)(records).T)
    return methods.get(method, "prediction"), _of_target(scores, model, target)


def _pipeline(model: Any) -> list[Any]:
    encoder, *steps = _steps(model)
    if not steps or not hasattr(encoder, "_encoding"):
        found = f"this model {'starts with' if steps else 'is only'} {type(encoder).__name__}"
        raise ParameterError(f"{found}, but must be a fitted pipeline from an Encoder to a model")
    for step in steps:
        if not any(name.endswith("_") for name in vars(step)):
            raise ParameterError(f"this {type(step).__name__} is not fitted: call fit first")
    return [encoder, *steps]


def _steps(model: Any) -> Iterator[Any]:
    model = getattr(model, "best_estimator_", model)  # of a search
    if hasattr(model, "steps"):
        for _, step in model.steps:
            yield from _steps(step)
    elif model not in (None, "passthrough"):
        yield model


def _coefficients(model: Any, target: object) -> tuple[Floats, float]:
    name = type(model).__name__
    is_linear = hasattr(model, "coef_") and hasattr(model, "intercept_")
    if not is_linear or not type(model).__module__.startswith(LINEAR):
        raise ParameterError(f"this {name} is not a linear model that protlag knows: {OTHERWISE}")
    rows = np.atleast_2d(model.coef_.toarray() if hasattr(model.coef_, "toarray") else model.coef_)
    if len(rows) > 1 and hasattr(model, "decision_function_shape"):
        raise ParameterError(f"{name} votes among pairs of classes, so use LinearSVC in its place")
    constants = np.broadcast_to(model.intercept_, len(rows))
    row = _of_target(np.column_stack((rows, constants)).astype(float), model, target)
    return row[:-1], float(row[-1])


def _of_target(rows: Floats, model: Any, target: object) -> Floats:
    """The row of one class or output."""
    targets = np.asarray(getattr(model, "classes_", range(len(rows)))).tolist()
    if target is None and (len(rows) == 1 or (len(rows) == 2 and hasattr(model, "classes_"))):
        return rows[-1]
    if len(rows) < len(targets):  # two classes have one score, which speaks for the second
        rows = np.vstack((-rows, rows))
    for row, one in zip(rows, targets, strict=True):
        if one == target or str(one) == target:  # the command line has only text
            return row
    listed = ", ".join(map(repr, targets))
    raise ParameterError(f"target (--target) must say whose score is meant: one of {listed}")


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

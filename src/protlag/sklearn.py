"""Descriptors as a scikit-learn transformer."""

import sys
from collections import Counter
from contextlib import suppress
from itertools import count
from traceback import walk_stack
from typing import Any, Self, Unpack

import numpy as np
from numpy.typing import NDArray

from .batches import Batch
from .core.encoding import Encoding
from .core.options import Options, RunKeywords, takes_options
from .core.sources import Sources
from .core.sparse import SparseRows
from .core.sparse_encoding import run_either
from .descriptors import Descriptor
from .descriptors.word_scales import with_published_scales
from .errors import ParameterError, ProtlagError, import_extra
from .io.recipe import InputEntry, sources_entry, sources_in
from .pipeline.features import pandas_index
from .pipeline.settings import Descriptors, each_descriptor
from .report import Report, WarningKind

import_extra("sklearn", "sklearn")

from sklearn import get_config  # noqa: E402
from sklearn.base import BaseEstimator, TransformerMixin  # noqa: E402

__all__ = ["Encoder"]

_families = count()  # an encoder and its clones are one family
_told_in_folds: set[tuple[int, WarningKind]] = set()


@takes_options(Options)
class Encoder(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """A scikit-learn transformer that turns sequences or profiles into one row of features each.

    `fit` learns only where profiles came from, and `transform` refuses those of another source.
    Rows cannot be skipped, so `short` cannot be "skip".

    Parameters
    ----------
    descriptor : Descriptor, str or a list of these
        What to compute. Its parameters are nested as `descriptor__lag`, or, in a list, as
        `descriptor__pseaac__lag`. Within a `Region` or a `Split`, that is
        `descriptor__descriptor__lag`.
    {options}

    Examples
    --------
    >>> from protlag.sklearn import Encoder
    >>> encoder = Encoder("pseaac").set_params(descriptor__lag=2)
    >>> encoder.fit_transform(["MKVLAGHW", "RTYPEACD"]).shape
    (2, 22)
    """

    def __init__(self, descriptor: Descriptors = "pseaac", **options: Unpack[RunKeywords]) -> None:
        self.descriptor, self._family = descriptor, next(_families)
        for name in options.keys() - Options.declared():
            raise TypeError(f"Encoder has no parameter {name!r}")
        for name, (default, _) in Options.declared().items():
            setattr(self, name, options.get(name, default))

    def fit(self, X: object = None, y: object = None) -> Self:
        """Check the parameters, and note the source of any profiles."""
        encoding = self._encoding(is_settled=False)
        if isinstance(X, Batch):
            encoding.check_windows(X)
        sources = Sources.of(X)  # kept as plain lists, which any later release can unpickle
        self._sources = sources_entry(sources)
        return self

    def transform(self, X: object) -> Any:
        """X is whatever a descriptor takes. A single record gives one row."""
        encoding, report = self._encoding(), Report()
        batch, single = encoding.collect(X, report)
        values, _ = run_either(encoding, batch, report)
        if report.counts:
            self._warn(report)
        if isinstance(values, SparseRows):
            return values.to_scipy()
        if not self._gives_pandas():
            return values
        pandas, index = import_extra("pandas", "pandas"), pandas_index(X, single)
        if index is None and batch.has_ids:
            index = pandas.Index(list(batch.names), name="id")
        return pandas.DataFrame(values, index, copy=False)

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        return np.fromiter(Encoding(tuple(self._descriptors())).columns(), object)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        parameters = super().get_params(deep=False)
        with suppress(ProtlagError):  # fit reports a bad descriptor
            for path, descriptor in self._paths().items() if deep else ():
                parameters.setdefault(path, descriptor)
                parameters |= _nested_parameters(descriptor, path)
        return parameters

    def set_params(self, **parameters: Any) -> Self:
        """A descriptor is frozen, so a nested parameter replaces it with a changed copy."""
        nested = {k: v for k, v in parameters.items() if k.startswith("descriptor__")}
        super().set_params(**{k: v for k, v in parameters.items() if k not in nested})
        if not nested:
            return self
        paths = {path: _changed(old, path, nested) for path, old in self._paths().items()}
        for key in nested:
            known = ", ".join(name for name in self.get_params() if "__" in name)
            raise ParameterError(
                f"Encoder has no parameter {key!r}; nested, it has {known or 'none'}"
            )
        self.descriptor = paths.get("descriptor") or list(paths.values())
        return self

    def _descriptors(self) -> list[Descriptor]:
        return _as_descriptors(self.descriptor)

    def _paths(self) -> dict[str, Descriptor]:
        """Each descriptor, under the name that its parameters are nested in."""
        if isinstance(self.descriptor, Descriptor | str):
            return {"descriptor": self._descriptors()[0]}
        paths, seen = {}, Counter[str]()
        for descriptor in self._descriptors():
            name = descriptor.name.replace("-", "_")
            seen[name] += 1
            paths[f"descriptor__{name}" + f"_{seen[name]}" * (seen[name] > 1)] = descriptor
        return paths

    def _encoding(self, is_settled: bool = True) -> Encoding:
        given = {name: getattr(self, name) for name in Options.declared()}
        if given["short"] == "skip":
            raise ParameterError(
                'short="skip" drops rows of X but not of y: use "zero", or "nan" and an imputer'
            )
        sources = sources_in(getattr(self, "_sources", InputEntry()))
        return Encoding(tuple(self._descriptors()), Options.of(given), sources, is_settled)

    def _gives_pandas(self) -> bool:
        chosen = getattr(self, "_sklearn_output_config", {}).get("transform")
        return (chosen or get_config()["transform_output"]) == "pandas"

    def _warn(self, report: Report) -> None:
        """Cross-validation meets the same records many times, so it hears of each kind once."""
        modules = (frame.f_globals.get("__name__") for frame, _ in walk_stack(sys._getframe()))
        if "sklearn.model_selection._validation" not in modules:
            return report.warn()
        report.counts = {
            warning: records
            for warning, records in report.counts.items()
            if (self._family, warning) not in _told_in_folds
        }
        report.warn()
        _told_in_folds.update((self._family, warning) for warning in report.counts)

    def __getstate__(self) -> dict[str, Any]:
        """Without the family, so that equal encoders share a `Pipeline`'s cache."""
        return {name: value for name, value in super().__getstate__().items() if name != "_family"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "fill" not in state:  # pickled by 0.1.0
            state = state | {"descriptor": _mark_old_text(state["descriptor"]), "padding": "drop"}
        defaults = {name: default for name, (default, _) in Options.declared().items()}
        super().__setstate__(defaults | state | {"_family": -1})  # as in all workers of a search

    def __sklearn_clone__(self) -> Self:
        clone = super().__sklearn_clone__()
        clone._family = self._family
        return clone

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        tags.input_tags.string = tags.input_tags.one_d_array = True
        tags.input_tags.two_d_array = False
        tags.transformer_tags.preserves_dtype = []
        return tags


def _nested_parameters(descriptor: Descriptor, path: str) -> dict[str, object]:
    found = {}
    for name, value in descriptor.parameters.items():
        found[f"{path}__{name}"] = value
        if isinstance(value, Descriptor):
            found |= _nested_parameters(value, f"{path}__{name}")
    return found


def _changed(descriptor: Descriptor, path: str, nested: dict[str, object]) -> Descriptor:
    """With the changes at this path and below it, which are taken out of `nested`."""
    (descriptor,) = _as_descriptors(nested.pop(path, descriptor))
    changes: dict[str, object] = {}
    for name, value in descriptor.parameters.items():
        key = f"{path}__{name}"
        if isinstance(value, Descriptor) and any(f"{k}__".startswith(f"{key}__") for k in nested):
            changes[name] = _changed(value, key, nested)
        elif key in nested:
            changes[name] = nested.pop(key)
    return descriptor.replace(**changes) if changes else descriptor


class _OldText(str):
    """A descriptor's text from 0.1.0, in which the name of a mended scale is the published one."""


def _mark_old_text(given: Any) -> Any:
    if isinstance(given, list | tuple):
        return type(given)(map(_mark_old_text, given))
    return _OldText(given) if isinstance(given, str) else given


def _as_descriptors(given: Any) -> list[Descriptor]:
    if isinstance(given, Descriptor):
        return [given]
    if isinstance(given, _OldText):
        return list(map(with_published_scales, _as_descriptors(str(given))))
    if not isinstance(given, str | list | tuple | type) or not given:
        raise ParameterError(f"expected a descriptor or a list of them, not {given!r}")
    if isinstance(given, list | tuple):
        return [descriptor for item in given for descriptor in _as_descriptors(item)]
    return list(each_descriptor(given, []))

"""The exceptions and the warning that protlag raises."""

from importlib import import_module
from os import PathLike, fspath
from typing import Any


class ProtlagError(Exception):
    """The base of every error that protlag raises on purpose.

    Examples
    --------
    >>> issubclass(protlag.InputError, protlag.ProtlagError)
    True
    """


class ParameterError(ProtlagError, ValueError):
    """A descriptor's parameter or an option of a run is not valid.

    Examples
    --------
    >>> protlag.PseAAC(lag=-1)
    Traceback (most recent call last):
    protlag.errors.ParameterError: lag must be ...
    """


class InputError(ProtlagError, ValueError):
    """Input that cannot be used, with as much of its place as is known.

    Parameters
    ----------
    cause : str
        What is wrong.
    path, line, record : optional
        The file, the line in it from 1, and the record's id.

    Examples
    --------
    >>> try:
    ...     protlag.encode({"p1": "MKV?LA"})
    ... except protlag.InputError as error:
    ...     print(error.record)
    p1
    """

    index: int | None = None  # of the record in its batch, so that the first fault can be found

    def __init__(
        self,
        cause: str,
        path: str | PathLike[str] | None = None,
        line: int | None = None,
        record: str | None = None,
    ) -> None:
        self.cause, self.line, self.record = cause, line, record
        self.path = None if path is None else fspath(path)
        super().__init__(cause, self.path, line, record)

    def after(self, lines: int) -> "InputError":
        """The same error, in text that has so many more lines before it."""
        line = None if self.line is None else self.line + lines
        return InputError(self.cause, self.path, line, self.record)

    def __str__(self) -> str:
        line = None if self.line is None else f"line {self.line}"
        record = None if self.record is None else f"record {self.record!r}"
        place = ", ".join(filter(None, (self.path, line, record)))
        return f"{place}: {self.cause}" if place else self.cause


class MissingExtraError(ProtlagError, ImportError):
    """An optional dependency is not installed. The message names the extra that brings it.

    Examples
    --------
    >>> issubclass(protlag.MissingExtraError, ImportError)
    True
    """


class DataWarning(UserWarning):
    """Something odd in the data, which protlag handled as documented.

    Examples
    --------
    >>> import warnings
    >>> with warnings.catch_warnings(action="ignore", category=protlag.DataWarning):
    ...     protlag.AAC()("AXA")[:2]
    array([1., 0.])
    """


def import_extra(module: str, extra: str) -> Any:
    """Import an optional dependency, or name the extra that brings it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        message = f"{error.name} is not installed: it comes with the extra protlag[{extra}]"
        raise MissingExtraError(message) from None

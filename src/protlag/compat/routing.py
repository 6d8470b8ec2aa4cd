"""Give each call to protlag's fast path or, where that cannot reproduce the tool, to the tool."""

from collections.abc import Callable
from contextvars import ContextVar
from copy import deepcopy
from functools import partial
from time import perf_counter
from typing import Any

from ..errors import InputError, ProtlagError
from . import auditing, tools

Function = Callable[..., Any]
Arguments = tuple[object, ...]
Keywords = dict[str, object]

# For each module of a tool, the fast path of each function or method. One that cannot give the
# tool's answer raises an exception before it has changed anything.
FAST_PATHS: dict[str, dict[str, Function]] = {}
WRITERS: tuple[str, ...] = (
    ".get_feature",
    ".get_all_features",
    ".to_csv",
    ".to_tsv",
    ".to_svm",
    ".to_arff",
)
WRITERS += (".iRNA.get_descriptor('DPCP')",)  # it prints

_side: ContextVar[str | None] = ContextVar("side", default=None)  # that is answering a call


class NotCovered(ProtlagError):
    """The tool may have an answer to this call, which protlag does not reproduce."""


class OtherType(NotCovered, TypeError):
    """An argument has a type for which the fast path is not known to agree with the tool."""


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise NotCovered(otherwise)


def unless_edited(function: Function, namespace: dict[str, Any], *watched: type) -> Function:
    """The function, refusing calls while a script has changed one of a module's tables."""
    kinds = (dict, list, tuple, str, *watched)
    tables = ((k, v) for k, v in namespace.items() if type(v) in kinds and k[:2] != "__")
    first = deepcopy({name: table for name, table in tables if table})  # an empty one is a cache
    reason = f"the script has changed {namespace['__name__']}, which protlag cannot follow"

    def guarded(*arguments: object, **keywords: object) -> Any:
        require(first.items() <= namespace.items(), reason)
        return function(*arguments, **keywords)

    return guarded


def is_answering() -> bool:
    """Whether this is within a fast path."""
    return _side.get() == "protlag"


def run_as(side: str, function: Function, arguments: Arguments, keywords: Keywords) -> Any:
    """Call a function so that the calls which it makes stay on its side."""
    token = _side.set(side)
    try:
        return function(*arguments, **keywords)
    finally:
        _side.reset(token)


def answer(
    name: str, fast: Function, original: Function, arguments: Arguments, keywords: Keywords
) -> Any:
    """The result of one call. `name` starts with the tool's package."""
    if side := _side.get():
        return (original if side == "tool" else fast)(*arguments, **keywords)
    audit, copies = auditing.AUDIT, None
    if audit:
        name = auditing.title(name, arguments, keywords)
        if audit.samples(name, arguments, keywords) and tools.is_installed(tools.package_of(name)):
            if name.endswith(WRITERS):
                return observe(name, "--check does not write twice", original, arguments, keywords)
            # A method changes its object, so the tool gets a copy.
            copies = (deepcopy(arguments[0]), *arguments[1:]) if "(" in name else arguments
    started = perf_counter()
    try:
        result = run_as("protlag", fast, arguments, keywords)
    except Exception as error:
        reason = error.cause if isinstance(error, InputError) else str(error)
        if not tools.is_installed(tools.package_of(name)):
            advice = f"protlag cannot answer this call of {name}: {tools.how_to_install(name)}"
            if isinstance(error, NotCovered):
                raise type(error)(f"{reason}, so {advice}") from None
            error.add_note(advice)
            raise
    else:
        if audit:
            audit.record(name, "", perf_counter() - started)
            if copies is not None:
                theirs = partial(run_as, "tool", original, copies, keywords)
                audit.check(name, result, theirs, arguments, copies)
        return result
    # Outside the handler, so that the tool's error is not chained to ours
    return observe(name, reason, original, arguments, keywords)


def observe(
    name: str, reason: str, original: Function, arguments: Arguments, keywords: Keywords
) -> Any:
    """Let the tool answer. The calls that it makes in turn may still take a fast path."""
    audit = auditing.AUDIT
    if _side.get() or not audit:
        return original(*arguments, **keywords)
    started = perf_counter() - audit.seconds
    try:
        return original(*arguments, **keywords)
    finally:
        audit.record(name, reason, perf_counter() - audit.seconds - started)

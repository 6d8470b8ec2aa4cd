"""Change a tool's functions in place, so that every reference to one is patched and pickles."""

import sys
from collections.abc import Callable, Container
from functools import partial, reduce
from importlib import import_module
from types import FunctionType, ModuleType

from . import auditing, routing, tools

GENERATOR_FLAGS = 0x2A0  # inspect's CO_GENERATOR, CO_COROUTINE and CO_ASYNC_GENERATOR

_originals: dict[FunctionType, FunctionType] = {}


def _stand_in(*arguments: object, _protlag: Callable[..., object], **keywords: object) -> object:
    return _protlag(arguments, keywords)


def swap(module: ModuleType) -> None:
    """Route the module's covered functions through protlag, and time the rest for a report."""
    name, package = module.__name__, tools.package_of(module.__name__)
    file = getattr(sys.modules.get(package), "__file__", None)
    if file is None or package not in tools.RELEASES:
        return
    why_not = tools.other_release(package, file)
    if tools.has_drop_in(name) and not why_not:
        import_module(tools.drop_in_name(name))
    for path, fast in routing.FAST_PATHS.get(name, {}).items():
        function = reduce(lambda owner, part: getattr(owner, part, None), path.split("."), module)  # type: ignore[arg-type, return-value]
        if not why_not and isinstance(function, FunctionType):
            guarded = routing.unless_edited(fast, function.__globals__, FunctionType)
            _replace(function, partial(routing.answer, f"{package}.{path}", guarded))
    if auditing.AUDIT:
        for path, function in list(vars(module).items()):
            if path[0] != "_" and getattr(function, "__module__", None) == name:
                reason = why_not or "protlag has no fast path for it"
                _replace(function, partial(routing.observe, f"{package}.{path}", reason), False)


def _replace(function: object, route: Callable[..., object], again: bool = True) -> None:
    if not isinstance(function, FunctionType) or (function in _originals and not again):
        return
    if function.__closure__ or function.__code__.co_flags & GENERATOR_FLAGS:
        return  # Python lets neither take plain code
    if function not in _originals:
        code, namespace = function.__code__, function.__globals__
        original = FunctionType(code, namespace, function.__name__, function.__defaults__)
        original.__kwdefaults__ = function.__kwdefaults__
        original.__annotations__ = function.__annotations__
        _originals[function] = vars(function)["__wrapped__"] = original
    function.__kwdefaults__ = {"_protlag": partial(route, _originals[function])}
    function.__code__ = _stand_in.__code__


def unpatched(function: Callable[..., object]) -> Callable[..., object]:
    return _originals.get(function, function)  # type: ignore[call-overload]


def restore_all_but(packages: Container[str]) -> None:
    for function in [f for f in _originals if tools.package_of(f.__module__) not in packages]:
        original = _originals.pop(function)
        function.__code__, function.__kwdefaults__ = original.__code__, original.__kwdefaults__
        del vars(function)["__wrapped__"]

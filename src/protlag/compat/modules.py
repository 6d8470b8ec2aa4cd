"""Make a module of fast paths into a drop-in, which leaves to the tool whatever it lacks."""

import sys
from collections.abc import Sequence
from functools import wraps
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import FunctionType, NoneType, UnionType
from typing import Any, get_args

import numpy as np

from . import tools
from .routing import FAST_PATHS, Function, OtherType, answer, unless_edited
from .swapping import unpatched

# The tools treat other types in their own ways: protpy ignores a lag that is a numpy integer.
PLAIN_TYPES: dict[object, tuple[type, ...]] = {
    int: (int,),
    float: (int, float),
    bool: (bool,),
    str: (str, np.str_),
    NoneType: (NoneType,),
}


def typed(function: Function) -> Function:
    """The function, refusing arguments that do not have the plain type of their annotation."""
    allowed = {}
    for name, annotation in function.__annotations__.items():
        options = get_args(annotation) if isinstance(annotation, UnionType) else (annotation,)
        if all(option in PLAIN_TYPES for option in options):
            allowed[name] = {kind for option in options for kind in PLAIN_TYPES[option]}
    names = function.__code__.co_varnames[: function.__code__.co_argcount]

    def checked(*arguments: object, **keywords: object) -> Any:
        for name, value in (*zip(names, arguments), *keywords.items()):  # noqa: B905
            if name in allowed and type(value) not in allowed[name]:
                raise OtherType(f"{name} is of type {type(value).__name__}")
        return function(*arguments, **keywords)

    return checked


def routed(
    module: str, path: str, function: Function, original: Function | None = None
) -> Function:
    """Register the fast path of a tool's function or method, and return its drop-in."""
    fast = FAST_PATHS.setdefault(module, {})[path] = typed(function)
    name = f"{tools.package_of(module)}.{path}"

    def of_tool(*arguments: object, **keywords: object) -> Any:
        return unpatched(getattr(import_module(module), path))(*arguments, **keywords)

    @wraps(function)
    def drop_in(*arguments: object, **keywords: object) -> Any:
        return answer(name, fast, original or of_tool, arguments, keywords)

    return drop_in


def stand_in_for_tool(namespace: dict[str, Any], unrouted: Sequence[str] = ()) -> None:
    """Finish a drop-in module, whose `__all__` lists its fast paths. The tool has the rest."""
    own, names = namespace["__name__"], namespace.pop("__all__", [])
    module = tools.tool_name(own)
    for name in names:
        function = namespace[name]
        if isinstance(function, FunctionType) and name not in unrouted:
            function.__name__ = function.__qualname__ = name
            function.__module__ = own
            drop_in = unless_edited(routed(module, name, function), namespace)
            namespace[name] = wraps(function)(drop_in)

    def __getattr__(name: str) -> Any:
        is_installed = tools.is_installed(tools.package_of(module))
        if name == "__all__":
            theirs = import_module(module) if is_installed else None
            public = getattr(theirs, "__all__", dir(theirs))
            return [*names, *(name for name in public if name[0] != "_" and name not in names)]
        if name[0] != "_" and tools.has_drop_in(f"{module}.{name}"):
            return import_module(f"{own}.{name}")
        if is_installed and (name == "__version__" or not name.startswith("__")):
            return getattr(import_module(module), name)
        message = f"protlag has no drop-in for {module}.{name}: {tools.how_to_install(module)}"
        raise AttributeError(message)

    namespace["__getattr__"] = __getattr__
    # `from ... import` drops that message, but in a package it then asks the finder below.
    namespace.setdefault("__path__", [])
    if _finder not in sys.meta_path:
        sys.meta_path.append(_finder)


class _ToolFinder:
    """Finds in the tool the modules that its drop-in lacks."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        module = tools.tool_name(name)
        if name == module or tools.package_of(module) not in tools.RELEASES:
            return None
        if not tools.is_installed(tools.package_of(module)):
            raise tools.missing_module(module, module)
        return tools.alias(name, module)


_finder = _ToolFinder()

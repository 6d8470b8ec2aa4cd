"""Swap the drop-ins into the packages that they stand in for."""

import sys
from collections.abc import Callable, Iterator
from functools import wraps
from importlib import import_module
from importlib.util import find_spec
from types import FunctionType, ModuleType
from typing import Any, Self

from ..errors import ParameterError

Function = Callable[..., Any]

# For each package, the modules that have a twin under protlag.compat
MODULES = {
    "propy": (
        *("propy.AAComposition", "propy.Autocorrelation", "propy.CTD"),
        *("propy.PseudoAAC", "propy.PyPro", "propy.QuasiSequenceOrder"),
    ),
    "protlearn": ("protlearn.features",),
    "protpy": ("protpy",),
    "pssmpro": ("pssmpro.features",),
    "iFeatureOmegaCLI": (),
}


class Patch:
    """The swaps that one call of `patch` made. `packages` names the packages that it changed."""

    def __init__(self, packages: list[str]) -> None:
        swaps = [swap for package in packages for swap in _swaps(package)]  # may fail: do it first
        self.packages = packages
        self._active = True
        self._methods = [swap[:3] for swap in swaps if isinstance(swap[0], type)]
        stand_ins = {old: self._stand_in(old, new) for _, _, old, new in swaps}
        self._originals = {new: old for old, new in stand_ins.items()}
        for owner, name, old in self._methods:
            setattr(owner, name, stand_ins[old])
        _rebind(stand_ins)

    def _stand_in(self, original: Function, drop_in: Function) -> Function:
        @wraps(original)
        def stand_in(*arguments: Any, **keywords: Any) -> Any:
            # A reference that somebody kept goes back to the original too.
            return (drop_in if self._active else original)(*arguments, **keywords)

        return stand_in

    def undo(self) -> None:
        """Put the originals back."""
        self._active = False
        for owner, name, original in self._methods:
            if self._originals.get(vars(owner)[name]) is original:
                setattr(owner, name, original)
        _rebind(self._originals)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.undo()


def patch(*packages: str) -> Patch:
    """Make these packages, or all that are installed, compute with protlag from now on.

    Call `undo` on the result, or use it in a `with` statement, to put the originals back.
    """
    for package in packages:
        if package not in MODULES:
            raise ParameterError(f"patch covers {', '.join(MODULES)}, not {package!r}")
    return Patch(list(dict.fromkeys(packages)) or list(filter(_is_usable, MODULES)))


def _is_usable(package: str) -> bool:
    """A package that cannot be imported has no callers to speed up."""
    try:
        return bool(find_spec(package) and list(map(import_module, MODULES[package] or [package])))
    except ImportError:
        return False


def _swaps(package: str) -> Iterator[tuple[Any, str, Function, Function]]:
    """The module or class, the name, the original and the drop-in of each covered function."""
    if package == "iFeatureOmegaCLI":
        from .ifeatureomega import patched_method

        owner = import_module(package).iProtein
        yield owner, "get_descriptor", owner.get_descriptor, patched_method(owner.get_descriptor)
    for module in MODULES[package]:
        theirs, ours = import_module(module), import_module(f"{__package__}.{module}")
        for name in getattr(ours, "PATCHED", ours.__all__):
            if isinstance(getattr(theirs, name, None), FunctionType):
                yield theirs, name, getattr(theirs, name), getattr(ours, name)


def _rebind(functions: dict[Function, Function]) -> None:
    """Change every module's names for these functions, which `from ... import` has copied about."""
    for module in list(sys.modules.values()) if functions else ():
        if issubclass(type(module), ModuleType):
            names = object.__getattribute__(module, "__dict__")  # a lazy module stays unloaded
            for name, value in list(names.items()):
                if type(value) is FunctionType and value in functions:
                    names[name] = functions[value]

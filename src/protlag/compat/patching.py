"""Patch each tool when it is imported, in this process and in those that it starts."""

import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Self

from ..errors import ParameterError
from . import swapping, tools

PACKAGES_VARIABLE = "PROTLAG_COMPAT"
STARTUP = os.path.join(os.path.dirname(__file__), "startup")

_active: list["Patch"] = []
_in_notebook: list["Patch"] = []


class _PatchingLoader:
    """Loads a tool's module as its own loader does, and then patches it."""

    def __init__(self, spec: ModuleSpec) -> None:
        self.spec, self.loader = spec, spec.loader

    def __getattr__(self, name: str) -> object:
        return getattr(self.loader, name)

    def exec_module(self, module: ModuleType) -> None:
        assert self.loader
        module.__loader__ = self.spec.loader = self.loader
        self.loader.exec_module(module)
        swapping.swap(module)


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        package = tools.package_of(name)
        if package not in tools.RELEASES or package not in _wanted():
            return None
        if not tools.is_installed(package):
            if not tools.has_drop_in(name):
                raise tools.missing_module(name, name)
            return tools.alias(name, tools.drop_in_name(name))
        spec = tools.find_installed(name, path)
        if spec and spec.loader:
            spec.loader = _PatchingLoader(spec)  # type: ignore[assignment]
        return spec


_finder = _Finder()


def _wanted() -> list[str]:
    return [name for name in tools.RELEASES if any(name in patch._names for patch in _active)]


def _apply() -> None:
    """Make the imports, the loaded modules and the environment agree with the active patches."""
    wanted = _wanted()
    sys.meta_path[:] = [_finder] * bool(wanted) + [f for f in sys.meta_path if f is not _finder]
    swapping.restore_all_but(wanted)
    for name, module in list(sys.modules.items()):
        package = tools.package_of(name)
        if package in tools.RELEASES and module:
            if module.__name__.startswith(tools.PREFIX):
                if package not in wanted:
                    del sys.modules[name]
            elif package in wanted:
                swapping.swap(module)
    # A new interpreter runs the sitecustomize module that it finds first.
    path = os.environ.get("PYTHONPATH")
    folders = [folder for folder in path.split(os.pathsep) if folder != STARTUP] if path else []
    _export("PYTHONPATH", os.pathsep.join([STARTUP] * bool(wanted) + folders))
    _export(PACKAGES_VARIABLE, ",".join(wanted))


def _export(variable: str, value: str) -> None:
    if value:
        os.environ[variable] = value
    else:
        os.environ.pop(variable, None)


class Patch:
    """What one call of `patch` did. As a context manager, it is undone when the block ends.

    Parameters
    ----------
    packages : list of str
        The import names of the tools to patch.

    Examples
    --------
    >>> with protlag.compat.patch("propy") as patched:
    ...     isinstance(patched, protlag.compat.Patch)
    True
    """

    def __init__(self, packages: list[str]) -> None:
        self._names = packages
        _active.append(self)
        _apply()

    @property
    def packages(self) -> list[str]:
        """The import names of the patched tools that are installed."""
        return list(filter(tools.is_installed, self._names))

    def undo(self) -> None:
        """Give the tools their own functions back, unless another patch still covers them.

        Examples
        --------
        >>> patched = protlag.compat.patch("protlearn")
        >>> patched.undo()
        """
        if self in _active:
            _active.remove(self)
            _apply()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.undo()


def patch(*packages: str) -> Patch:
    """Make other tools compute with protlag, here and in the processes started from now on.

    A tool is patched when it is imported, or at once if it already has been. It still gets every
    call that protlag cannot reproduce. If it is not installed, its drop-in takes its name.

    Parameters
    ----------
    *packages : str
        Any of "propy", "protlearn", "protpy", "pssmpro" and "iFeatureOmegaCLI". By default, all.

    Returns
    -------
    Patch
        Call its `undo`, or use it in a `with` statement, to end the patch.

    Examples
    --------
    >>> with protlag.compat.patch("propy"):
    ...     from propy.PyPro import GetProDes
    ...     GetProDes("MKTAYIAKQR").GetAAComp()["K"]
    20.0
    """
    for package in packages:
        if package not in tools.RELEASES:
            raise ParameterError(f"patch covers {', '.join(tools.RELEASES)}, not {package!r}")
    return Patch(list(dict.fromkeys(packages or tools.RELEASES)))


def load_ipython_extension(shell: object) -> None:
    """Patch every tool. IPython calls this for `%load_ext protlag.compat`.

    Parameters
    ----------
    shell : IPython.InteractiveShell
        The running shell, which is not used.

    Examples
    --------
    >>> protlag.compat.load_ipython_extension(None)
    >>> protlag.compat.unload_ipython_extension(None)
    """
    _in_notebook.append(patch())


def unload_ipython_extension(shell: object) -> None:
    """Undo the extension's patch. IPython calls this for `%unload_ext protlag.compat`.

    Parameters
    ----------
    shell : IPython.InteractiveShell
        The running shell, which is not used.

    Examples
    --------
    >>> protlag.compat.unload_ipython_extension(None)
    """
    while _in_notebook:
        _in_notebook.pop().undo()

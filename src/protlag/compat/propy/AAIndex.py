"""Entries of AAindex. propy3 has its own copy, so the `aaindex` package only stands in for it."""

from glob import glob
from importlib import import_module
from typing import Any, cast

from .. import tools
from ..modules import stand_in_for_tool
from ..routing import require
from ..swapping import unpatched
from . import AALetter as AALetter
from ._shared import Values

__all__ = ["GetAAIndex1", "GetAAIndex23"]


def GetAAIndex1(name: str, path: str | None = ".") -> Values:
    if _would_download(path):
        return _from_own_copy("GetAAIndex1", name)
    values = _entry(name, path, "aaindex1")["values"]
    return {letter: values[letter] for letter in AALetter}


def GetAAIndex23(name: str, path: str | None = ".") -> Values:
    if _would_download(path):
        return _from_own_copy("GetAAIndex23", name)
    rows = _entry(name, path, "aaindex2", "aaindex3")["matrix"]
    return {a + b: rows[a][b] for a in AALetter for b in AALetter}


def _would_download(path: str | None) -> bool:
    """propy3 fetches AAindex into the current folder unless it is there, though it has a copy."""
    return path == "." and tools.is_installed("propy") and not glob("aaindex[123]")


def _from_own_copy(function: str, name: str) -> Values:
    return cast(Values, unpatched(getattr(import_module("propy.AAIndex"), function))(name, None))


def _entry(name: str, path: str | None, *sections: str) -> Any:
    require(not tools.is_installed("propy"), "propy3 reads its own copy of AAindex")
    require(path in (".", None), "path names a copy of AAindex")
    import aaindex  # slow to import

    found = [s for s in sections if name in getattr(aaindex, s).record_codes()]
    require(found, f"{' or '.join(sections)} has no entry {name!r}")
    return getattr(aaindex, found[0])[name]


stand_in_for_tool(globals())

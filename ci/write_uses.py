"""Write, at the top of each file that a backend includes, the names that it takes from the others.

Cython pastes included files together, so nothing else says what one needs. With --check, this only
fails if a list is out of date. It always fails on a missing cimport, or a name from a later file.
"""

import re
import sys
import textwrap
from pathlib import Path

KERNELS = Path(__file__).parents[1] / "src/protlag/kernels"
INDEXES = [KERNELS / "sums/all.pxi", KERNELS / "more.pxi"]
USES = re.compile(r"^# Uses \S+: .*\n(?:#     .*\n)*\n?", re.M)
NAME = r"(?<![\w.])[A-Za-z_]\w*"


def code_of(path: Path) -> str:
    return re.sub(r'""".*?"""|"[^"\n]*"|#[^\n]*', "", path.read_text(), flags=re.S)


def imported(code: str) -> set[str]:
    lists = re.findall(r"^(?:from \S+ )?c?import (\([^)]*|.*)", code, re.M)
    return set(re.findall(NAME, re.sub(r"\w+ as ", "", " ".join(lists))))


def defined(code: str) -> set[str]:
    """Functions, types and constants. Only a function's name is in lower case."""
    externs = "".join(re.findall(r"^cdef extern .*\n((?: .*\n)+)", code, re.M))
    enums = "".join(re.findall(r"^cdef enum.*\n((?: .*\n)+)", code, re.M))
    names = re.findall(r"^cdef [^=\n]*?(\w+)\(", code, re.M) + re.findall(r"(\w+) ?\(", externs)
    names += re.findall(r"^c(?:type)?def (?:struct|fused|enum) (\w+)", code, re.M)
    names += re.findall(r"^(?:cdef \S+ |ctypedef \w+ \(\*)([A-Z]\w+)(?: =|\))", code, re.M)
    return {*names, *re.findall(r"\b[A-Z]\w+", re.sub(r"=.*", "", enums) + externs)} - {
        "Py_ssize_t"
    }


def used(code: str) -> set[str]:
    calls = re.findall(rf"({NAME})\(", code)
    others = re.findall(r"(?<![\w.])(?:[A-Z]\w+|\w+_t\b|(?:np|arguments)(?=\.))", code)
    return {*calls, *others}


def label(other: Path, path: Path) -> str:
    """With its folder, if that is not the same."""
    return other.name if other.parent == path.parent else f"{other.parent.name}/{other.name}"


def faults_of(index: Path) -> list[str]:
    paths = [index.parent / name for name in re.findall(r'include "(.*)"', index.read_text())]
    codes = {path: code_of(path) for path in paths}
    importable = set().union(*map(imported, codes.values()))
    faults = []
    for place, (path, code) in enumerate(codes.items()):
        wanted, lines = used(code) - defined(code) - imported(code), []
        faults += [f"{path} must import {name}" for name in sorted(wanted & importable)]
        for other in paths:
            if names := ", ".join(sorted(wanted & defined(codes[other]), key=str.swapcase)):
                if other not in paths[:place]:
                    faults.append(f"{path.name} uses {names}, so it must follow {other.name}")
                line = f"# Uses {label(other, path)}: {names}"
                lines += textwrap.wrap(line, 100, subsequent_indent="#     ")
        summary, rest = USES.sub("", path.read_text()).split("\n\n", 1)
        text = "\n\n".join(filter(None, [summary, "\n".join(lines), rest]))
        if "--check" not in sys.argv:
            path.write_text(text)
        elif text != path.read_text():
            faults.append(f"{path} does not say what it uses: run ci/write_uses.py")
    return faults


if __name__ == "__main__":
    sys.exit("\n".join(fault for index in INDEXES for fault in faults_of(index)) or None)

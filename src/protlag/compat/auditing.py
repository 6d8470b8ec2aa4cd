"""What `--report` and `--check` note of each call, in whichever process makes it."""

import os
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from reprlib import repr as brief
from time import perf_counter
from typing import Any

from ..errors import ProtlagError

FOLDER_VARIABLE, CHECK_VARIABLE = "PROTLAG_COMPAT_LOG", "PROTLAG_COMPAT_CHECK"
CHECKED, DIFFERENT = "<checked>", "<different>"  # in the log, in place of a reason
TOLERANCE = 1e-9  # of the larger of 1 and the tool's value


class Difference(ProtlagError):
    """The tool and protlag gave different answers to a call."""


class Audit:
    """A log with a line for each call, written at once, since a pool kills its workers."""

    def __init__(self, folder: str, checks: bool) -> None:
        self.folder, self.checks = folder, checks
        self.seconds = 0.0  # in all calls so far, so that a call can leave out those inside it
        self._calls: Counter[str] = Counter()
        self._logs: dict[int, int] = {}  # a forked process opens its own

    def record(self, name: str, reason: str, seconds: float) -> None:
        """`reason` is why the call was passed on, or empty if it was not."""
        self.seconds += seconds
        if (process := os.getpid()) not in self._logs:
            if not os.path.isdir(self.folder):  # this process has outlived the script
                return
            path = os.path.join(self.folder, str(process))
            self._logs[process] = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND)
        line = f"{name}\t{' '.join(reason.split())}\t{seconds}\n"
        os.write(self._logs[process], line.encode(errors="replace"))

    def samples(self, name: str, arguments: Sequence[Any], keywords: Mapping[str, Any]) -> bool:
        """Whether to check this call: number 1, 2, 4, 8 and so on with these numeric parameters."""
        if not self.checks:
            return False
        key = f"{name}{[x for x in (*arguments, *keywords.values()) if type(x) in (int, float)]}"
        self._calls[key] += 1
        return self._calls[key].bit_count() == 1

    def check(
        self,
        name: str,
        ours: object,
        ask_tool: Callable[[], object],
        arguments: Sequence[Any],
        copies: Sequence[Any],
    ) -> None:
        started = perf_counter()
        try:
            theirs = ask_tool()
        except Exception as error:
            theirs = error
        if copies is not arguments and theirs is None:
            ours, theirs = arguments[0].encodings, copies[0].encodings
        found = next(differences(ours, theirs), None)
        self.record(name, CHECKED, perf_counter() - started)
        if found:
            message = f"{name} differs, given {brief(arguments)}: {found}"
            self.record(name, f"{DIFFERENT}{message}", 0)
            # A script's own handlers must not swallow this, but a pool waits for a dead worker.
            workers = sys.modules.get("multiprocessing")
            raise Difference(message) if workers and workers.parent_process() else SystemExit(1)

    def totals(self) -> dict[tuple[str, str], tuple[int, float]]:
        """The calls and their seconds for each name and reason, over all processes."""
        totals: dict[tuple[str, str], tuple[int, float]] = {}
        for file in os.scandir(self.folder):
            with open(file, encoding="utf-8") as lines:
                for line in lines:
                    name, reason, seconds = line.split("\t")
                    calls, before = totals.get((name, reason), (0, 0.0))
                    totals[name, reason] = calls + 1, before + float(seconds)
        return totals


def title(name: str, arguments: Sequence[Any], keywords: Mapping[str, Any]) -> str:
    """iFeatureOmega has one method for all descriptors, so its argument is part of the name."""
    if not name.endswith(".get_descriptor"):
        return name
    return f"{name}({', '.join(map(repr, (*arguments[1:], *keywords.values())))})"


def differences(ours: Any, theirs: Any, place: str = "the result") -> Iterator[str]:
    """Where two answers differ in type, shape, names or values."""
    import numpy as np  # slow to import

    def unlike(what: str, mine: object, other: object) -> str:
        return f"{what} is {brief(mine)} from protlag and {brief(other)} from the tool"

    if isinstance(theirs, Exception):
        yield f"the tool raises {theirs!r}"
    elif type(ours) is not type(theirs):
        yield unlike(f"the type of {place}", type(ours).__name__, type(theirs).__name__)
    elif hasattr(theirs, "columns"):
        for part in ("index", "columns", "dtypes"):
            mine, other = list(getattr(ours, part)), list(getattr(theirs, part))
            yield from differences(mine, other, f"{place}.{part}") if mine != other else ()
        yield from differences(ours.to_numpy(), theirs.to_numpy(), place)
    elif isinstance(theirs, dict):
        yield from differences(list(ours), list(theirs), f"the keys of {place}")
        for key in filter(ours.__contains__, theirs):
            yield from differences(ours[key], theirs[key], f"{place}[{key!r}]")
    elif isinstance(theirs, list | tuple):
        if len(ours) != len(theirs):
            yield unlike(f"the length of {place}", len(ours), len(theirs))
        for index, pair in enumerate(zip(ours, theirs, strict=False)):
            yield from differences(*pair, f"{place}[{index}]")
    elif isinstance(theirs, np.ndarray):
        forms = [f"{array.dtype} {array.shape}" for array in (ours, theirs)]
        if forms[0] != forms[1]:
            yield unlike(place, *forms)
            return
        is_float = theirs.dtype.kind == "f"
        same = np.isclose(ours, theirs, TOLERANCE, TOLERANCE, True) if is_float else ours == theirs
        for where in np.argwhere(~same)[:1].tolist():
            yield unlike(f"{place}{where}", ours.item(*where), theirs.item(*where))
    elif hasattr(theirs, "to_numpy"):
        yield from differences(list(ours), list(theirs), place)
    elif ours != theirs and not (
        isinstance(theirs, float) and np.isclose(ours, theirs, TOLERANCE, TOLERANCE, True)
    ):
        yield unlike(place, ours, theirs)


def report(totals: dict[tuple[str, str], tuple[int, float]]) -> Iterator[str]:
    """The lines of the report, with the slowest first in each part."""
    parts: dict[str, list[tuple[float, int, str]]] = {"Accelerated": [], "Passed to the tool": []}
    for (name, reason), (calls, seconds) in totals.items():
        if reason == CHECKED:
            parts.setdefault("Checked against the tool", []).append((seconds, calls, name))
        elif not reason:
            parts["Accelerated"].append((seconds, calls, name))
        elif not reason.startswith(DIFFERENT):
            parts["Passed to the tool"].append((seconds, calls, f"{name}: {reason}"))
    for heading, rows in parts.items():
        count = sum(row[1] for row in rows)
        yield f"{heading}: {count:,} call{'s' * (count != 1)}, {sum(row[0] for row in rows):.3f} s"
        for seconds, calls, text in sorted(rows, reverse=True):
            yield f"{calls:>10,} {seconds:>9.3f} s  {text}"


def start(folder: str, checks: bool) -> Audit:
    """Audit this process and those that it starts."""
    global AUDIT
    os.environ.update({FOLDER_VARIABLE: folder, CHECK_VARIABLE: "1" * checks})
    AUDIT = Audit(folder, checks)
    return AUDIT


AUDIT: Audit | None = None
if FOLDER_VARIABLE in os.environ:
    start(os.environ[FOLDER_VARIABLE], bool(os.environ.get(CHECK_VARIABLE)))

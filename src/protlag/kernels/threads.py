"""Decide how many threads a kernel gets, and keep OpenMP safe across a fork."""

import math
import os
from functools import cache

from . import _machine

HAS_OPENMP = _machine.HAS_OPENMP
CGROUPS = "/sys/fs/cgroup"
FORKED_WITHOUT_EXEC = 0x40  # Linux's PF_FORKNOEXEC


def default_threads() -> int:
    """The least of OpenMP's limit, the CPU affinity and the CPU quota; OMP_NUM_THREADS wins."""
    limits = [_machine.openmp_limit() if HAS_OPENMP else _limit_without_openmp()]
    if "OMP_NUM_THREADS" not in os.environ:
        # Binding pins the main thread, whose affinity then says nothing of the others'.
        if hasattr(os, "sched_getaffinity") and not _machine.binds_threads():
            limits.append(len(os.sched_getaffinity(0)))
        limits.extend(cpu_quotas(CGROUPS, _read("/proc/self/cgroup")))
    return min(limits)


def _limit_without_openmp() -> int:
    first = os.environ.get("OMP_NUM_THREADS", "").split(",")[0].strip()
    return int(first) if first.isdecimal() and int(first) else os.cpu_count() or 1


def openmp_is_usable() -> bool:
    """Whether kernels can share their records among threads. If not, Python's threads do."""
    return _team_is_safe


@cache
def cpu_quotas(root: str, membership: str) -> tuple[int, ...]:
    """The quotas, in CPUs, of this process's control groups and of those above them."""
    quotas = []
    for line in membership.splitlines():
        _, controllers, name = line.split(":", 2)
        if controllers and "cpu" not in controllers.split(","):
            continue
        levels = [level for level in name.split("/") if level]
        # CentOS 7 lists cpuacct,cpu but mounts cpu,cpuacct, with a link that is called cpu.
        mounts = (controllers, ",".join(sorted(controllers.split(","))), "cpu")
        mount = next((m for m in mounts if os.path.isdir(os.path.join(root, m))), controllers)
        for depth in range(len(levels), -1, -1):
            folder = os.path.join(root, mount, *levels[:depth])
            names = ("cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us")
            fields = " ".join(_read(f"{folder}/{name}") for name in names).split()
            if fields and fields[0].isdigit():
                quotas.append(math.ceil(int(fields[0]) / int(fields[1])))
    return tuple(quotas)


def _read(path: str) -> str:
    try:
        with open(path, errors="replace") as file:
            return file.read()
    except OSError:
        return ""


def _is_forked_child() -> bool:
    fields = _read("/proc/self/stat").rpartition(")")[2].split()
    return bool(fields and int(fields[6]) & FORKED_WITHOUT_EXEC)


def _before_fork() -> None:
    global _released
    _released = _team_is_safe and _machine.release_threads()


def _after_fork_in_child() -> None:
    global _team_is_safe
    _team_is_safe = _released


# A child inherits libgomp's record of a team but not its threads, and would wait on them for ever.
# So the team ends before a fork. A child whose parent did not do that uses Python's threads.
_released = False
_team_is_safe = HAS_OPENMP and not _is_forked_child()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_child=_after_fork_in_child)

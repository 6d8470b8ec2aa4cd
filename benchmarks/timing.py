"""Time calls side by side."""

from itertools import count
from time import perf_counter


def seconds(call):
    started = perf_counter()
    call()
    return perf_counter() - started


def best_times(calls, budget):
    """The least time of each call. They take turns, so that a busy spell slows all alike."""
    best, deadline = [float("inf")] * len(calls), perf_counter() + budget
    for rounds in count(1):
        for index, call in enumerate(calls):
            turn = perf_counter() + budget / 20
            best[index] = min(best[index], seconds(call))
            while perf_counter() < turn:
                best[index] = min(best[index], seconds(call))
        if rounds >= 3 and perf_counter() > deadline:  # the first rounds touch fresh memory
            return best

"""Time calls side by side."""

from time import perf_counter


def seconds(call):
    started = perf_counter()
    call()
    return perf_counter() - started


def best_times(calls, budget):
    """The least time of each call. They take turns, so that a busy spell slows all alike."""
    best, deadline = [float("inf")] * len(calls), perf_counter() + budget
    while True:
        for index, call in enumerate(calls):
            turn = perf_counter() + budget / 20
            best[index] = min(best[index], seconds(call))
            while perf_counter() < turn:
                best[index] = min(best[index], seconds(call))
        if perf_counter() > deadline:
            return best

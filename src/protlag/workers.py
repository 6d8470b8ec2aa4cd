"""Map a function over items on several threads, and give the results in order."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from typing import Self, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class Workers:
    """The threads of one run. With a single thread, the caller does the work itself."""

    def __init__(self, threads: int) -> None:
        self.threads = threads
        self._pool = ThreadPoolExecutor(threads, "protlag") if threads > 1 else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.shutdown(wait=False, cancel_futures=True)  # Ctrl-C must not wait

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """Like `map`, but a few items ahead. The first error in the items' order is raised."""
        if self._pool is None:
            yield from map(function, items)
            return
        pending, remaining = deque[Future[Result]](), iter(items)
        while True:
            try:
                pending.append(self._pool.submit(function, next(remaining)))
            except StopIteration:
                break
            except Exception:  # from the items, so it comes after the results before it
                while pending:
                    yield pending.popleft().result()
                raise
            # A few spare calls keep the threads busy while the caller handles a result.
            while len(pending) > self.threads + 4 or (pending and pending[0].done()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def map_briefly(
    function: Callable[[Item], Result], items: Iterable[Item], threads: int
) -> Iterator[Result]:
    """Like `map`, for work too brief to start threads for: they are kept, and the caller is one."""
    pending = deque(enumerate(items))
    outcomes = [Future[Result]() for _ in pending]

    def work() -> None:
        with suppress(IndexError):  # none is left
            while True:
                index, item = pending.popleft()
                try:
                    outcomes[index].set_result(function(item))
                except BaseException as error:
                    pending.clear()
                    outcomes[index].set_exception(error)
                    if not isinstance(error, Exception):  # Ctrl-C must not wait
                        raise

    for _ in range(min(threads, len(pending)) - 1):
        _kept_threads(os.getpid()).submit(work)
    try:
        work()
    finally:
        pending.clear()
    return (outcome.result() for outcome in outcomes)


@cache
def _kept_threads(process: int) -> ThreadPoolExecutor:
    """It starts a thread only if none is idle. A forked child has none of its parent's."""
    return ThreadPoolExecutor(1024, "protlag")

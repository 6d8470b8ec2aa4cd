"""Calls that run beside the main thread, which stays free to hear Ctrl-C.

concurrent.futures is slow to import, and makes a process wait for its threads however it ends.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import partial
from queue import SimpleQueue
from threading import Event, Thread
from typing import Any, Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class Task(Generic[Result]):
    def __init__(self) -> None:
        self.done = Event()
        self._error: BaseException | None = None

    def run(self, call: Callable[[], Result]) -> None:
        try:
            self._result = call()
        except BaseException as error:
            self._error = error
        self.done.set()

    def result(self) -> Result:
        self.done.wait()
        if self._error:
            raise self._error
        return self._result


class Pool:
    """Threads that take calls in order."""

    def __init__(self, size: int) -> None:
        self._size, self._started, self._closed = size, 0, False
        self._calls = SimpleQueue[Callable[[], None] | None]()

    def submit(self, function: Callable[..., Result], *arguments: Any) -> Task[Result]:
        task = Task[Result]()
        self._calls.put(partial(task.run, partial(function, *arguments)))
        if self._started < self._size:
            self._started += 1
            Thread(target=self._work, daemon=True).start()
        return task

    def _work(self) -> None:
        while (call := self._calls.get()) and not self._closed:
            call()
            del call  # and the memory that it holds

    def close(self) -> None:
        """Drop the calls that have not begun, and wait for none."""
        self._closed = True
        for _ in range(self._started):
            self._calls.put(None)


def map_ahead(
    function: Callable[[Item], Result], items: Iterable[Item], workers: int, spare: int = 0
) -> Iterator[Result]:
    """Like `map`, with up to `workers` calls running while the caller fetches the next item.

    `spare` more are queued, so that the workers do not run dry while the caller is busy.
    """
    pending, items = deque[Task[Result]](), iter(items)
    with closing(Pool(workers)) as pool:
        while True:
            try:
                pending.append(pool.submit(function, next(items)))
            except StopIteration:
                break
            except Exception:
                for task in pending:  # the first fault in input order is the one to report
                    task.result()
                raise
            while len(pending) > workers + spare or (pending and pending[0].done.is_set()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()

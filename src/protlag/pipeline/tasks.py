"""Calls that run beside the main thread, which stays free to hear Ctrl-C.

concurrent.futures would do, but importing it takes as long as encoding a small proteome.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from threading import Semaphore, Thread
from typing import Any, Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class Task(Generic[Result]):
    def __init__(self, function: Callable[..., Result], *arguments: Any) -> None:
        self._error: BaseException | None = None
        self._thread = Thread(target=self._run, args=(function, *arguments), daemon=True)
        self._thread.start()

    def _run(self, function: Callable[..., Result], *arguments: Any) -> None:
        try:
            self._result = function(*arguments)
        except BaseException as error:
            self._error = error

    def wait(self, seconds: float | None = None) -> None:
        self._thread.join(seconds)

    def result(self) -> Result:
        self.wait()
        if self._error:
            raise self._error
        return self._result


def map_ahead(
    function: Callable[[Item], Result], items: Iterable[Item], workers: int
) -> Iterator[Result]:
    """Like `map`, with up to `workers` calls running while the caller fetches the next item."""
    slots, pending, items = Semaphore(workers), deque[Task[Result]](), iter(items)

    def call(item: Item) -> Result:
        with slots:
            return function(item)

    while True:
        try:
            pending.append(Task(call, next(items)))
        except StopIteration:
            break
        except Exception:
            for task in pending:  # the first fault in input order is the one to report
                task.result()
            raise
        if len(pending) > workers:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()

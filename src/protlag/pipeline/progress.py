"""A progress bar, on a terminal and nowhere else."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

DELAY = 0.25  # seconds; a shorter run does not even import tqdm


@contextmanager
def progress_bar(wanted: bool) -> Iterator[Callable[[float | None, str], None]]:
    """A function that takes the fraction done, if it is known, and a few words."""
    wanted = wanted and sys.stderr is not None and sys.stderr.isatty()
    due = time.monotonic() + DELAY
    bar: Any = None

    def show(fraction: float | None, words: str) -> None:
        nonlocal bar
        if not wanted or time.monotonic() < due:
            return
        if bar is None:
            from tqdm import tqdm  # slow to import

            known = "{percentage:3.0f}%|{bar}| {desc}, {remaining} left"
            style = "{desc}, {elapsed}" if fraction is None else known
            bar = tqdm(
                desc=words,
                total=1,
                leave=False,
                initial=fraction or 0,
                bar_format=style,
                miniters=0,
            )
        bar.set_description_str(words, refresh=False)
        bar.update(min(fraction or 0, 1) - bar.n)

    try:
        yield show
    finally:
        if bar is not None:
            bar.close()

"""What the writers of all formats share."""

from typing import Any

from ..checksums import fingerprint
from .formats import RECIPE, Format
from .rows import Layout, Rows
from .staging import Staging


class Writer:
    """Writes rows into staged files. A format fills in `start`, `write` and maybe `finish`."""

    def __init__(
        self, staging: Staging, format: Format, layout: Layout, precision: int | None
    ) -> None:
        self.staging, self.format, self.layout, self.precision = staging, format, layout, precision
        self.file = staging.open()
        self.start()

    def start(self) -> None:
        raise NotImplementedError

    def write(self, rows: Rows) -> None:
        raise NotImplementedError

    def finish(self, recipe: dict[str, Any]) -> None:
        """Put the recipe beside the files, with a fingerprint of each."""
        import orjson

        self.staging.close()
        if not self.staging.is_stream:
            files = {key or "values": fingerprint([p]) for key, p in self.staging.staged.items()}
            style = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
            self.staging.open(RECIPE).write(orjson.dumps(recipe | {"files": files}, option=style))

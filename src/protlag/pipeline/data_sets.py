"""A folder of Parquet parts, which a later run can finish."""

import hashlib
import os
from os import PathLike
from pathlib import Path

import orjson

from ..errors import ParameterError, ProtlagError
from ..io.output.formats import FORMATS, format_of
from ..io.output.staging import Staging
from ..io.output.stored import Stored
from .provenance import tables_checksum
from .stream import Stream

MANIFEST = "_protlag_run"  # Parquet readers pass over names that start with an underscore


class DataSet:
    """The manifest says which run the parts are of, so that two runs are never mixed."""

    def __init__(self, folder: str | PathLike[str], stream: Stream, parts: int) -> None:
        self.folder, self.parts = Path(folder).expanduser().absolute(), parts
        if format_of(self.folder, default="parquet") != FORMATS["parquet"] or self.folder.is_file():
            raise ParameterError(
                f"{folder}: a cluster writes a folder of Parquet parts; "
                "`protlag merge` turns that into one file of any format"
            )
        statuses = ((path.name, path.stat()) for path in stream.paths)
        stamps = repr([(name, status.st_size, status.st_mtime_ns) for name, status in statuses])
        self.manifest = {
            "recipe": stream.plan.recipe(None),
            "number of parts": parts,
            "input": [hashlib.sha256(stamps.encode()).hexdigest(), tables_checksum(stream.plan)],
        }

    def part(self, number: int) -> Path:
        return self.folder / f"part-{number:0{max(5, len(str(self.parts)))}}.parquet"

    def unfinished(self) -> list[int]:
        held = [name for name in self._names() if name != MANIFEST and not name.startswith(".")]
        if held:
            path = self.folder / MANIFEST
            earlier = orjson.loads(path.read_bytes()) if path.exists() else {}
            for name, own in self.manifest.items():
                if earlier.get(name) != own:
                    what = f"parts of a run with another {name}" if earlier else "other files"
                    raise ParameterError(
                        f"{self.folder} holds {what}: remove it, or choose another"
                    )
        return [number for number in range(1, self.parts + 1) if not self._is_finished(number)]

    def _names(self) -> list[str]:
        return os.listdir(self.folder) if self.folder.exists() else []

    def _is_finished(self, number: int) -> bool:
        try:
            shard = (Stored(self.part(number)).recipe or {}).get("shard") or {}
        except (ProtlagError, OSError):  # missing, or lost in a machine's crash
            return False
        return (shard.get("number"), shard.get("count")) == (number, self.parts)

    def begin(self) -> None:
        self.folder.mkdir(exist_ok=True)
        with Staging(self.folder / MANIFEST) as staging:
            staging.open().write(orjson.dumps(self.manifest, option=orjson.OPT_INDENT_2))

    def tidy(self) -> None:
        """Remove what killed workers left."""
        for path in self.folder.glob(".part-*.partial"):
            path.unlink(missing_ok=True)

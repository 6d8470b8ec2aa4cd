"""A folder of Parquet parts, which a later run can finish."""

import json
import os
from os import PathLike
from pathlib import Path

from .._version import __version__
from ..errors import ParameterError, ProtlagError
from ..io.checksums import crc32
from ..io.output.formats import FORMATS, format_of
from ..io.output.staging import Staging
from ..io.output.stored import Stored
from ..io.recipe import to_json
from .provenance import stamp_of, tables_checksum
from .run import Run

MANIFEST = "_protlag_run"  # Parquet readers pass over names that start with an underscore


class DataSet:
    """The manifest says which run the parts are of, so that two runs are never mixed."""

    def __init__(self, folder: str | PathLike[str], run: Run, parts: int) -> None:
        self.folder, self.parts = Path(folder).expanduser().absolute(), parts
        if format_of(self.folder, default="parquet") != FORMATS["parquet"] or self.folder.is_file():
            raise ParameterError(
                f"{folder}: a cluster writes a folder of Parquet parts; "
                "`protlag merge` turns that into one file of any format"
            )
        files = run.source.files
        names = crc32(to_json(list(map(os.path.basename, files.paths))))
        self.manifest = {
            "recipe": run.settings.method(run.source.kind, None),
            "number of parts": parts,
            "input": [names, stamp_of(files), tables_checksum(run.settings)],
        }

    def part(self, number: int) -> Path:
        return self.folder / f"part-{number:0{max(5, len(str(self.parts)))}}.parquet"

    def unfinished(self) -> list[int]:
        held = [name for name in self._names() if name != MANIFEST and not name.startswith(".")]
        if held:
            path = self.folder / MANIFEST
            earlier = json.loads(path.read_bytes()) if path.exists() else {}
            version = earlier.get("recipe", {}).get("protlag_version", __version__)
            if version != __version__:
                raise ParameterError(
                    f"protlag {version} wrote the parts in {self.folder}. They can be read, but "
                    "this version's could differ from them: choose another folder"
                )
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
            part = Stored(self.part(number))
            part.verify()
        except (ProtlagError, OSError):  # missing, or lost in a machine's crash
            return False
        shard = part.recipe and part.recipe["shard"]
        return bool(shard and (shard["number"], shard["count"]) == (number, self.parts))

    def begin(self) -> None:
        self.folder.mkdir(exist_ok=True)
        with Staging(self.folder / MANIFEST) as staging:
            staging.open().write(to_json(self.manifest, indent=2))

    def tidy(self) -> None:
        """Remove what killed workers left."""
        for path in self.folder.glob(".part-*.partial"):
            path.unlink(missing_ok=True)

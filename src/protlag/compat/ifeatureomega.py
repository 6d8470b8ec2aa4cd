"""Drop-in for iFeatureOmegaCLI's `iProtein`."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ..batches import Sequences
from ..errors import InputError, ParameterError
from ..io import read_sequences
from ..io.options import Location
from ..io.output.cells import to_cells
from .calls import ANY_LETTER, as_proteins, made, rows_of
from .conventions.ifeature import TYPES, ifeatureomega
from .files import number_lines, whole_file, write_rows
from .frames import as_frame

__all__ = ["iProtein"]

COUNTABLE = ("DPC", "TPC", "CKSAAP")
# For each of the tool's names, the descriptor and the parameters that the name fixes
DESCRIPTORS: dict[str, tuple[str, dict[str, Any]]] = {
    **{name: (ours, {}) for name, ours in TYPES.items() if name not in COUNTABLE},
    **{f"{name} type 1": (TYPES[name], {}) for name in COUNTABLE},
    **{f"{name} type 2": (TYPES[name], {"relative": False}) for name in COUNTABLE},
    **{name: (name.lower(), {}) for name in ("AC", "CC", "ACC")},
}
PARAMETERS = {
    "lambdaValue": "lag",
    "nlag": "lag",
    "weight": "weight",
    "kspace": "gap",
    "aaindex": "properties",
}


def read_parameters(file: Location) -> dict[str, dict[str, Any]]:
    try:
        settings = json.loads(Path(file).read_bytes())
    except ValueError as error:
        raise InputError(f"this is not JSON: {error}", file) from None
    if not isinstance(settings, dict) or not all(isinstance(s, dict) for s in settings.values()):
        raise InputError("expected {descriptor: {parameter: value}}", file)
    return settings


def encode(proteins: Sequences, name: str, settings: dict[str, dict[str, Any]]) -> Any:
    if name not in DESCRIPTORS:
        raise ParameterError(f"descriptor must be one of {', '.join(DESCRIPTORS)}, not {name!r}")
    family, (ours, fixed) = name.partition(" ")[0], DESCRIPTORS[name]
    kind, parameters = getattr(ifeatureomega, ours.replace("-", "_")), dict(fixed)
    for key, value in settings.get(name, settings.get(family, {})).items():
        if PARAMETERS.get(key) not in kind.checks:
            raise ParameterError(f"{name} has no parameter {key!r}")
        parameters[PARAMETERS[key]] = tuple(str(value).split(";")) if key == "aaindex" else value
    descriptor = made(kind, **parameters)
    ids = [record_id.partition("|")[0] for record_id in proteins.ids]
    return as_frame(descriptor, rows_of(descriptor, proteins, ANY_LETTER), ids, (f"{family}_",))


class iProtein:
    """The proteins of a FASTA file. `get_descriptor` puts a data frame in `encodings`."""

    def __init__(self, file: Location) -> None:
        self.file, self.error_msg = file, ""
        self.encodings: Any = None
        self._proteins = read_sequences(file, alphabet="protein")
        self._settings: dict[str, dict[str, Any]] = {}
        self.sequence_number = len(self._proteins)

    def import_parameters(self, file: Location) -> None:
        """Read JSON of the form {descriptor: {parameter: value}}. What it omits is the default."""
        self._settings = read_parameters(file)

    def get_descriptor(self, descriptor: str = "AAC") -> None:
        self.encodings = None
        self.encodings = encode(self._proteins, descriptor, self._settings)

    def display_feature_types(self) -> None:
        print(*DESCRIPTORS, sep="\n")

    def to_csv(
        self, file: Location = "encode.csv", index: Any = False, header: Any = False
    ) -> bool:
        return self._write_table(file, ",", index, header)

    def to_tsv(
        self, file: Location = "encode.tsv", index: Any = False, header: Any = False
    ) -> bool:
        return self._write_table(file, "\t", index, header)

    def to_svm(self, file: Location = "encode.svm") -> bool:
        numbers = range(1, self._result().shape[1] + 1)
        template = b"1" + b"".join(b"  %d:%%b" % number for number in numbers) + b"\n"
        with whole_file(file, [self.file]) as output:
            for line in self._lines(","):
                output.write(template % tuple(line.split(b",")))
        return True

    def to_arff(self, file: Location = "encode.arff") -> None:
        numbers = range(1, self._result().shape[1] + 1)
        with whole_file(file, [self.file]) as output:
            output.write(b"@relation descriptor\n\n")
            output.writelines(b"@attribute f.%d numeric\n" % number for number in numbers)
            output.write(b"@attribute play {yes, no}\n\n@data\n")
            output.writelines(line + b",yes\n" for line in self._lines(","))

    def _result(self) -> Any:
        if self.encodings is None:
            raise ParameterError("there is nothing to write: call get_descriptor first")
        return self.encodings

    def _lines(self, separator: str) -> Iterator[bytes]:
        return number_lines(self._result().to_numpy(float), separator)

    def _write_table(self, file: Location, separator: str, index: Any, header: Any) -> bool:
        frame, lines = self._result(), self._lines(separator)
        with whole_file(file, [self.file]) as output:
            if header:
                names = list(map(str.encode, to_cells(list(map(str, frame.columns)), separator)))
                output.write(separator.encode().join([b""] * bool(index) + names) + b"\n")
            if index:
                write_rows(output, list(map(str, frame.index)), frame.to_numpy(float), separator)
            else:
                output.writelines(line + b"\n" for line in lines)
        return True


def patched_method(original: Callable[[Any, str], None]) -> Callable[[Any, str], None]:
    """The `get_descriptor` that `patch` gives the tool's own class, which keeps its other types."""

    def get_descriptor(self: Any, descriptor: str = "AAC") -> None:
        if descriptor not in DESCRIPTORS:
            original(self, descriptor)
            return
        self.encodings = None
        proteins = as_proteins([record[1].replace("-", "") for record in self.fasta_list])
        proteins.names = [record[0] for record in self.fasta_list]
        # Where its import_parameters keeps the file's contents
        self.encodings = encode(proteins, descriptor, self._iProtein__default_para_dict)

    return get_descriptor

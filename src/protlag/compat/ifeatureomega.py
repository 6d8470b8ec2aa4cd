"""Drop-in for iFeatureOmegaCLI's `iProtein`, `iDNA` and `iRNA`.

The objects have the tool's attributes, so the same fast paths serve the tool's own objects.
"""

import json
import os
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError
from ..io.options import Location
from ..kernels import Floats
from . import tools
from .calls import ifeature_letters, packed, rows_of
from .conventions.omega_types import DEFAULTS, TYPES, default_settings, descriptor_for
from .families.base import RESIDUES
from .files import are_plain, number_lines, write_rows
from .frames import as_frame, pandas
from .modules import routed, stand_in_for_tool
from .routing import NotCovered, require
from .swapping import unpatched

__all__ = ["iDNA", "iProtein", "iRNA"]

TOOL = "iFeatureOmegaCLI"


def _read(file: Location) -> dict[str, Any]:
    """The attributes that the tool takes from a FASTA file."""
    records = []
    for record in Path(file).read_text().split(">")[1:]:
        header, _, lines = record.partition("\n")
        require(header.strip(), "a header is empty")
        fields = header.split()[0].split("|")
        name, label, purpose = (*fields, *("0", "training")[len(fields) - 1 :])[:3]
        records.append([name, ifeature_letters(lines, RESIDUES + b"U", b"-"), label, purpose])
    require(records, "the file is not FASTA")
    symbols = set().union(*(record[1] for record in records))
    kind = "Protein" if 5 < len(symbols) <= 21 else "Unknown"
    if len(symbols) <= 5:
        kind = "DNA" if "T" in symbols else "RNA" if "U" in symbols else kind
    if "U" in symbols:
        require(kind in ("Protein", "RNA"), "the tool guesses what U is from a random sample")
        for fields in records:
            fields[1] = fields[1].replace("U", "T" if kind == "RNA" else "-")
    lengths = [len(record[1]) for record in records]
    residues = [len(record[1]) - record[1].count("-") for record in records]
    return {
        "fasta_list": records,
        "sample_purpose": np.array([record[3] == "training" for record in records]),
        "sequence_number": len(records),
        "sequence_type": kind,
        "is_equal": min(lengths) == max(lengths),
        "minimum_length": min(lengths),
        "maximum_length": max(lengths),
        "minimum_length_without_minus": min(residues),
        "maximum_length_without_minus": max(residues),
    }


def _get_descriptor(owner: str, self: Any, descriptor: str) -> None:
    require(descriptor in TYPES[owner], "protlag has no fast path for this type")
    for name in (descriptor.split()[0], descriptor.replace(" ", "_")):
        if method := getattr(self, f"_{name}", None):
            require(method.__module__.startswith(TOOL), f"the script has its own _{name}")
    if owner != "iProtein":
        require(self.sequence_type == owner[1:], f"the tool does not take this for {owner[1:]}")
    require(self.fasta_list, "there is no record")
    # A parameter that the settings leave out keeps the value that any type used last.
    last_used = vars(self)[f"_{owner}__default_para"]
    settings = dict(vars(self)[f"_{owner}__default_para_dict"].get(descriptor, {}))
    texts = [record[1] for record in self.fasta_list]
    lengths = set(map(len, texts))
    convention = descriptor_for(owner, descriptor, last_used | settings, max(lengths))
    if "length" in convention.checks and (len(lengths) > 1 or not self.is_equal):
        raise InputError("the records differ in length")
    if descriptor == "Subsequence":
        require(not any("-" in text for text in texts), "a record has a gap")
    gap = "" if convention.deletes_unknown else "X"
    texts = [text.replace("-", gap) for text in texts]
    if min(self.minimum_length_without_minus, *map(len, texts)) < convention.reach:
        raise InputError(f"a record has fewer than the {convention.reach} letters that this needs")
    letters = RESIDUES if owner == "iProtein" else b"ACGT"
    values = rows_of(convention, packed(texts, letters + gap.encode()))
    ids = [record[0] for record in self.fasta_list]
    self.encodings = as_frame(convention, values, ids, (TYPES[owner][descriptor].prefix,))
    last_used.update(settings)
    if (owner, descriptor) == ("iRNA", "DPCP"):  # as the tool does
        print(last_used)


def _numbers(self: Any) -> Floats:
    require(type(self.encodings) is pandas.DataFrame, "there is no data frame to write")
    values = self.encodings.to_numpy()
    are_floats = values.size and set(self.encodings.dtypes) == {np.dtype(float)}
    require(are_floats and np.isfinite(values).all(), "the frame holds more than finite floats")
    return values


def _write_table(self: Any, file: Location, separator: str, index: object, header: object) -> bool:
    require(type(self.encodings) is pandas.DataFrame, "there is no data frame to write")
    frame = self.encodings
    try:
        values, names, ids = _numbers(self), list(frame.columns), list(frame.index)
        require(Path(file).suffix in ("", ".csv", ".tsv", ".txt"), "")  # pandas may compress others
        require(frame.index.name is None and isinstance(header, bool), "")
        require(are_plain(ids * bool(index) + names * bool(header)) and os.linesep == "\n", "")
    except (NotCovered, TypeError):
        frame.to_csv(file, sep=separator, index=index, header=header)
        return True
    with open(file, "wb") as output:
        if header:
            output.write(f"{separator.join([''] * bool(index) + names)}\n".encode())
        if index:
            write_rows(output, ids, values, separator)
        else:
            output.writelines(line + b"\n" for line in number_lines(values, separator))
    return True


def _to_csv(
    self: Any, file: Location = "encode.csv", index: Any = False, header: Any = False
) -> bool:
    return _write_table(self, file, ",", index, header)


def _to_tsv(
    self: Any, file: Location = "encode.tsv", index: Any = False, header: Any = False
) -> bool:
    return _write_table(self, file, "\t", index, header)


def _to_svm(self: Any, file: Location = "encode.svm") -> bool:
    values = _numbers(self)
    template = b"1" + b"".join(b"  %d:%%b" % (i + 1) for i in range(values.shape[1])) + b"\n"
    with open(file, "wb") as output:
        output.writelines(template % tuple(line.split(b",")) for line in number_lines(values))
    return True


def _to_arff(self: Any, file: Location = "encode.arff") -> None:
    values = _numbers(self)
    with open(file, "wb") as output:
        output.write(b"@relation descriptor\n\n")
        output.writelines(b"@attribute f.%d numeric\n" % (i + 1) for i in range(values.shape[1]))
        output.write(b"@attribute play {yes, no}\n\n@data\n")
        output.writelines(line + b",yes\n" for line in number_lines(values))


def _as_the_tools(owner: str, self: object) -> Any:
    """An object of the tool that shares its attributes with this one."""
    theirs = getattr(import_module(TOOL), owner)(os.devnull)
    vars(self).update(vars(theirs) | vars(self))
    theirs.__dict__ = vars(self)
    return theirs


def _by_tool(owner: str, method: str, self: object, *arguments: object, **keywords: object) -> Any:
    theirs = _as_the_tools(owner, self)
    return unpatched(getattr(type(theirs), method))(theirs, *arguments, **keywords)


class _Records:
    """The records of a FASTA file. `get_descriptor` puts a data frame in `encodings`."""

    _owner: str
    get_descriptor: Callable[..., None]

    def __init_subclass__(cls, usual: str = "") -> None:
        if not usual:  # a user's subclass
            return
        owner = cls._owner = cls.__name__

        def get_descriptor(self: Any, descriptor: str = usual) -> None:
            _get_descriptor(owner, self, descriptor)

        for method in (get_descriptor, _to_csv, _to_tsv, _to_svm, _to_arff):
            name = method.__name__.lstrip("_")
            drop_in = routed(TOOL, f"{owner}.{name}", method, partial(_by_tool, owner, name))
            setattr(cls, name, drop_in)

    def __init__(self, file: Location) -> None:
        owner = self._owner
        self.file, self.error_msg = file, ""
        self.encodings: Any = None
        vars(self)[f"_{owner}__default_para"] = dict(DEFAULTS[owner])
        vars(self)[f"_{owner}__default_para_dict"] = default_settings(owner)
        try:
            vars(self).update(_read(file))
        except (NotCovered, OSError, UnicodeError) as error:
            if not tools.is_installed(TOOL):
                error.add_note(f"protlag cannot read {file}: {tools.how_to_install(TOOL)}")
                raise
            vars(self).update(vars(getattr(import_module(TOOL), owner)(file)))

    def import_parameters(self, file: Location) -> None:
        """Read JSON of the form {descriptor: {parameter: value}}, in place of all settings."""
        try:
            settings = json.loads(Path(file).read_text())
        except (OSError, ValueError):
            if not tools.is_installed(TOOL):
                raise
            _by_tool(self._owner, "import_parameters", self, file)
        else:
            vars(self)[f"_{self._owner}__default_para_dict"] = settings
            print("File imported successfully.")

    def display_feature_types(self) -> None:
        if tools.is_installed(TOOL):
            _by_tool(self._owner, "display_feature_types", self)
        else:
            print(*TYPES[self._owner], sep="\n")

    def __getattr__(self, name: str) -> Any:
        if name[0] == "_" or not tools.is_installed(TOOL):
            message = f"protlag has no drop-in for {self._owner}.{name}"
            raise AttributeError(f"{message}: {tools.how_to_install(TOOL)}")
        return getattr(_as_the_tools(self._owner, self), name)


class iProtein(_Records, usual="AAC"):
    """The proteins of a FASTA file."""


class iDNA(_Records, usual="Kmer"):
    """The DNA sequences of a FASTA file."""


class iRNA(_Records, usual="Kmer"):
    """The RNA sequences of a FASTA file."""


stand_in_for_tool(globals())

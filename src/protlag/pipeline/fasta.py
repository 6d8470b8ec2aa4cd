"""Write records themselves, in place of their features."""

from ..batches import Profiles, as_sequences
from ..errors import ParameterError
from ..io.options import Location
from ..io.output.destination import Destination
from ..io.output.fasta import rows_of_letters
from ..io.output.formats import FASTA, OutputFormat
from ..io.output.rows import Fields, Rows, Schema
from ..io.records import AnyBatch
from ..report import Report
from ..workers import Workers
from .features import fields_to_carry
from .run import Run

RECORDS_AT_A_TIME = 1 << 10


def write_fasta(records: object, path: Location) -> None:
    """Write sequences, such as windows or mutants, as FASTA with one line for each.

    A header is `>id|label` if the records have labels. Blanks in ids and labels become `_`.

    Parameters
    ----------
    records : Sequences, or anything that `as_sequences` takes
        What to write. Of profiles, the proteins are written.
    path : path
        The file. It is compressed if its name ends in .gz, .bz2, .xz or .zst.

    Examples
    --------
    >>> protlag.write_fasta(protlag.mutants({"p": "MKV"}, ["K2A"]), tmp_path / "mutants.fasta")
    >>> (tmp_path / "mutants.fasta").read_text().split()
    ['>p/K2A', 'MAV']
    """
    batch = records if isinstance(records, Profiles) else as_sequences(records)
    schema = _without_values(fields_to_carry(batch, ()))
    (destination := Destination(path, FASTA)).protect([])
    with destination.open(schema, Workers(1)) as writer:
        for start in range(0, len(batch), RECORDS_AT_A_TIME):
            writer.append(writer.render(rows_of_letters(batch[start : start + RECORDS_AT_A_TIME])))
        writer.finish(None)


class RecordRun(Run):
    """A run that writes its windows or mutants, and computes nothing."""

    @property
    def schema(self) -> Schema:
        return _without_values(self.fields)

    def prepare(self, format: OutputFormat) -> None:
        if self.shard or self.settings.descriptors:
            raise ParameterError(
                "FASTA holds the records themselves, so it takes no -d and no --shard"
            )

    def rows_of(self, batch: AnyBatch, report: Report) -> Rows:
        return rows_of_letters(batch)


def _without_values(fields: Fields) -> Schema:
    return Schema(().__iter__, 0, "float64", fields)

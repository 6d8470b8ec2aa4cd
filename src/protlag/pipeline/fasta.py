"""Write records themselves, in place of their features."""

from collections.abc import Iterable
from pathlib import Path

from ..batches import Profiles, as_sequences
from ..errors import ParameterError
from ..io.options import Location
from ..io.output.destination import Protected, protect
from ..io.output.fasta import fasta_text
from ..io.output.staging import STANDARD_OUTPUT, Staging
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
    fields, starts = fields_to_carry(batch, ()), range(0, len(batch), RECORDS_AT_A_TIME)
    texts = (fasta_text(batch[start : start + RECORDS_AT_A_TIME], fields) for start in starts)
    _write(texts, Path(path).expanduser(), [])


def write_records(run: Run, output: str | None) -> None:
    """Stream a run's windows or mutants."""
    if run.shard or run.settings.descriptors:
        raise ParameterError("FASTA holds the records themselves, so it takes no -d and no --shard")
    path = STANDARD_OUTPUT if output is None else Path(output).expanduser()
    with Workers(run.source.threads) as workers:
        texts = workers.map(lambda piece: fasta_text(piece(), run.fields), run.pieces(workers))
        _write(texts, path, run.inputs)


def _write(texts: Iterable[bytes], path: Path, inputs: Iterable[Protected]) -> None:
    with Staging(path) as staging:
        if not staging.is_stream:
            protect([path], inputs)
        file = staging.open()
        for text in texts:
            file.write(text)

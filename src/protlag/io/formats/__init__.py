"""One module for each format. Each makes a parser from the start of a file."""

from collections.abc import Callable

from ..files import InputFile
from ..options import ReadOptions
from ..records import Parser
from . import (
    alignment,
    checkpoint,
    fasta,
    hhm,
    hmmer,
    mmseqs,
    psiblast,
    score_table,
    stockholm,
    table,
)

FORMATS: dict[str, Callable[[InputFile, ReadOptions], Parser]] = {
    "fasta": fasta.parser,
    "annotated-fasta": fasta.parser,
    "table": table.parser,
    "psiblast": psiblast.parser,
    "checkpoint": checkpoint.parser,
    "mmseqs": mmseqs.parser,
    "hhm": hhm.parser,
    "hmmer": hmmer.parser,
    "score-table": score_table.parser,
    "a3m": alignment.parser,
    "a2m": alignment.parser,
    "stockholm": stockholm.parser,
    "aligned-fasta": alignment.parser,
}

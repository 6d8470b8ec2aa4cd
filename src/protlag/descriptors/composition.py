"""How often residues and short words occur."""

from ..batches import Sequences
from ..kernels import Floats, Job
from ..tables import PROTEIN
from .base import SequenceDescriptor
from .labels import Labels


class AAC(SequenceDescriptor):
    """Amino acid composition.

    f_a = (count of residue a) / L

    Nakashima, Nishikawa & Ooi (1986) J Biochem 99:153.
    """

    name = "aac"

    def labels(self) -> Labels:
        return Labels("{}", PROTEIN.letters)

    def compute(self, batch: Sequences, out: Floats, job: Job) -> None:
        job.kernels.word_counts(job, batch.letters, PROTEIN.coding(), (0,), out)

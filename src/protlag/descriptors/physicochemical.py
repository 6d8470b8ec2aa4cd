"""Properties of a whole sequence: its mass and charge, and the means and moments of scales."""

import math
from functools import cached_property
from numbers import Real
from typing import Any

from ..batches import Sequences
from ..core.descriptor import SequenceDescriptor
from ..core.labels import Labels
from ..core.parameters import Check, integer, one_of
from ..errors import ParameterError
from ..kernels import Floats, Job
from ..kernels.chemistry import Physchem
from ..tables import PROTEIN, as_scales, raw_scales, scale_name
from ..tables.chemistry import C_TERMINI, N_TERMINI, PKA_SETS, chemistry
from .word_scales import WordScales


def _number(least: float, most: float) -> Check:
    def check(name: str, value: object) -> float:
        if (
            isinstance(value, bool)
            or not isinstance(value, Real)
            or not least <= float(value) <= most
        ):
            raise ParameterError(f"{name} must be a number from {least} to {most}, not {value!r}")
        return float(value)

    return check


class Physicochemical(SequenceDescriptor):
    """Length, mass, charge, pI, GRAVY and the other properties that ProtParam made usual.

    mass = the average masses of the free amino acids, less L - 1 waters, in daltons
    charge = sum of 1 / (1 + 10^(pH - pK)) over K, R, H and the N terminus,
             less that of 1 / (1 + 10^(pK - pH)) over D, E, C, Y and the C terminus
    pI = the pH at which the charge is 0, if there is one; charge_density = charge / mass
    gravy, boman = the means of Kyte and Doolittle's scale, and of Boman's
    instability = 10 / L times the sum of the dipeptides' weights
    aliphatic = 100 (f_A + 2.9 f_V + 3.9 (f_I + f_L)); entropy = -sum(f_a log2 f_a)
    aromaticity, hydrophobic_ratio = the shares of FWY, and of ACFILMV
    helix, turn, sheet = the shares of AEKLM, of DGNPS, and of FILTVWY
    extinction = 5500 for each W and 1490 for each Y; extinction_cystines adds 125 for each two C

    Bjellqvist et al. (1993) Electrophoresis 14:1023; Kyte & Doolittle (1982) J Mol Biol 157:105;
    Guruprasad et al. (1990) Protein Eng 4:155; Ikai (1980) J Biochem 88:1895; Boman (2003) J Intern
    Med 254:197; Lobry & Gautier (1994) NAR 22:3174; Pace et al. (1995) Protein Sci 4:2411.

    Parameters
    ----------
    ph : float
        The pH at which the charge is taken.
    pka : {'bjellqvist', 'emboss', 'lehninger', 'modlamp'}
        The pK values. Bjellqvist's values for the termini depend on the residues there.
    n_terminus : {'free', 'acetyl', 'blocked'}
        Only a free one has a charge. An acetyl group also adds its mass.
    c_terminus : {'free', 'amide', 'blocked'}
        Only a free one has a charge. An amide also changes the mass.

    Examples
    --------
    >>> magainin = protlag.Physicochemical(c_terminus="amide")("GIGKFLHSAKKFGKAFVGEIMNS")
    >>> magainin[:3].round(1).tolist()  # length, mass and charge
    [23.0, 2465.9, 3.8]
    """

    name = "physchem"
    ph: float = 7.0
    pka: str = "bjellqvist"
    n_terminus: str = "free"
    c_terminus: str = "free"

    checks = {
        "ph": _number(0, 14),
        "pka": lambda name, given: one_of(*PKA_SETS)(name, str(given).lower()),
        "n_terminus": one_of(*N_TERMINI),
        "c_terminus": one_of(*C_TERMINI),
    }
    cost = 64

    def labels(self) -> list[str]:
        return list(Physchem.__members__)

    def compute(self, batch: Sequences, out: Floats, job: Job) -> None:
        constants = chemistry(self.ph, self.pka, self.n_terminus, self.c_terminus)
        job.kernels.physicochemical(job, batch.letters, PROTEIN.coding(), constants, out)


class ScaleMeans(WordScales):
    """The mean of each property, such as Kidera's factors, the z-scales or all of AAindex.

    sum over a of f_a x(a), for each scale x as it is listed, without standardising

    Kidera et al. (1985) J Protein Chem 4:23; Sandberg et al. (1998) J Med Chem 41:2481.

    Parameters
    ----------
    properties : names or a mapping of scales, optional
        The scales, or the names of sets of them. For proteins the default is "kidera", and for
        nucleotides the usual scales of the word.
    alphabet : {'protein', 'dna', 'rna'}
        What the sequences are.
    word : {1, 2, 3}, optional
        The letters that a property describes: 1 for proteins, and 2 for nucleotides.

    Examples
    --------
    >>> means = protlag.ScaleMeans(properties="mswhim")
    >>> means.columns[0], means("KLLKLLLKLL").round(2).tolist()
    ('scale_means.mswhim1', [-0.67, 0.53, 0.07])
    """

    name = "scale-means"
    properties: Any = None
    alphabet: str = "protein"
    word: int | None = None

    usual_for_proteins = "kidera"
    standardizes = False
    cost = 32

    @property
    def min_length(self) -> int:
        return self.word or 1

    def labels(self) -> Labels:
        return Labels("{}", self.property_names)

    @cached_property
    def weights(self) -> Floats:
        return raw_scales(self.properties, self.symbols, self.min_length)

    def compute(self, batch: Sequences, out: Floats, job: Job) -> None:
        coding = self.symbols.coding(self.min_length)
        job.kernels.scale_means(job, batch.letters, coding, self.weights, out)


class HydrophobicMoment(SequenceDescriptor):
    """The largest hydrophobic moment of any window, which measures how amphipathic it is.

    the largest over i of |sum over j < w of h(R_{i+j}) exp(j angle sqrt(-1))| / w
    w is the window, or L if that is less. An unknown letter within the record counts as 0.

    Eisenberg et al. (1982) Nature 299:371.

    Parameters
    ----------
    window : int
        The residues of a window.
    angle : float
        The turn from one residue to the next, in degrees: 100 in a helix, and about 160 in a sheet.
    properties : names or a mapping of scales
        The scales h, as they are listed, without standardising. Each gives a column.

    Examples
    --------
    >>> protlag.HydrophobicMoment()("GIGKFLHSAKKFGKAFVGEIMNS").round(3)
    array([0.686])
    """

    name = "hydrophobic-moment"
    window: int = 11
    angle: float = 100.0
    properties: Any = ("eisenberg",)

    checks = {
        "window": integer(1),
        "angle": _number(0, 360),
        "properties": lambda _, given: as_scales(given, raw=True),
    }

    @property
    def cost(self) -> int:
        return 64 * len(self.properties)

    def labels(self) -> list[str]:
        return list(map(scale_name, self.properties))

    def compute(self, batch: Sequences, out: Floats, job: Job) -> None:
        coding, angle = PROTEIN.coding(), math.radians(self.angle)
        for column, scale in enumerate(raw_scales(self.properties)):
            target = out[:, column : column + 1]
            job.kernels.largest_moments(
                job, batch.letters, coding, scale, self.window, angle, target
            )

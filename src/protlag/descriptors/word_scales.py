"""The base of descriptors that multiply properties of residues, or of nucleotide words."""

from typing import TYPE_CHECKING, Any, ClassVar, cast

from ..batches import Sequences
from ..core.descriptor import Descriptor, SequenceDescriptor
from ..core.parameters import alphabet_name, one_of
from ..errors import ParameterError
from ..kernels import Floats, Integers, Job, Statistic
from ..tables import (
    ALPHABETS,
    CLASSIC_SCALES,
    PROTEIN,
    Alphabet,
    as_scales,
    builtin_scales,
    kernel_scales,
    published_scale,
    scale_name,
)


class WordScales(SequenceDescriptor):
    """A subclass declares these parameters, in the order that suits it.

    `word` is the number of letters that a property describes: by default 1 for proteins and 2 for
    nucleotides. `properties` defaults to the usual scales for that alphabet and word.
    """

    if TYPE_CHECKING:  # not annotated, so that a type checker takes the subclass's order
        lag, alphabet = 0, ""
        properties = word = cast(Any, None)

    checks = {"alphabet": alphabet_name, "word": one_of(None, 1, 2, 3)}
    usual_for_proteins: ClassVar[str | tuple[str, ...]] = CLASSIC_SCALES
    standardizes: ClassVar[bool] = True

    def validate(self) -> None:
        is_protein = self.symbols == PROTEIN
        self._keep("word", self.word or (1 if is_protein else 2))
        if is_protein and self.word > 1:
            raise ParameterError("properties of proteins describe single residues: word must be 1")
        given = self.properties
        if given is None:
            usual = tuple(builtin_scales(self.symbols, self.word))
            given = self.usual_for_proteins if is_protein else usual
            if not given:
                cause = f"{self.alphabet} words of {self.word} have no usual properties"
                raise ParameterError(f"{cause}: name some, or give your own")
        self._keep("properties", as_scales(given, self.symbols, self.word, not self.standardizes))

    def __getstate__(self) -> dict[str, object]:
        return super().__getstate__() | {"_mended": True}

    def __setstate__(self, state: dict[str, object]) -> None:
        """A pickle of 0.1.0 has no mark. In it, a mended scale's name means the published one."""
        vars(self).update(state)
        if not vars(self).pop("_mended", False):
            self._keep("properties", with_published_scales(self).parameters["properties"])

    @property
    def symbols(self) -> Alphabet:
        return ALPHABETS[self.alphabet]

    @property
    def min_length(self) -> int:
        return self.lag + self.word

    @property
    def property_names(self) -> list[str]:
        return list(map(scale_name, self.properties))

    def multiply(
        self, batch: Sequences, channels: Integers, statistic: Statistic, out: Floats, job: Job
    ) -> None:
        scales = kernel_scales(self.properties, self.symbols, self.word)
        coding = self.symbols.coding(self.word)
        job.kernels.scale_products(job, batch.letters, coding, scales, channels, statistic, out)


def with_published_scales(descriptor: Descriptor) -> Descriptor:
    """What 0.1.0 made of the same parameters. It is the same object if no scale was mended."""
    if not isinstance(descriptor, WordScales):
        return descriptor
    given, alphabet, word = descriptor.properties, descriptor.symbols, descriptor.word
    published = tuple(published_scale(scale, alphabet, word) for scale in given)
    return descriptor if published == given else descriptor.replace(properties=published)

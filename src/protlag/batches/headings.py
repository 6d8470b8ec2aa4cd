"""Find the columns of a table, in a file or in a data frame."""

import re
from collections.abc import Callable, Iterable, Sequence

# Headings that are recognised, best first, ignoring case, blanks and punctuation
SEQUENCE_HEADINGS = (
    *("sequence", "seq", "sequences", "proteinsequence", "aasequence", "aminoacidsequence"),
    *("peptidesequence", "aaseq", "proteinseq", "peptide", "peptides", "peptideseq", "seqs"),
)
ID_HEADINGS = (
    *("id", "entry", "accession", "identifier", "seqid", "sequenceid", "proteinid", "uniprotid"),
    *("uniprot", "name", "entryname", "header"),
)
MORE_ID_HEADINGS = ("protein", "proteinname", "peptideid", "seqname", "gene", "geneid", "genename")
SAMPLE_ROWS = 200


def plain_heading(heading: object) -> str:
    return "".join(filter(str.isalnum, str(heading))).lower()


def find_heading(headings: Sequence[object], wanted: Iterable[str]) -> int | None:
    plain = list(map(plain_heading, headings))
    return next((plain.index(name) for name in wanted if name in plain), None)


def named_sequence_columns(
    headings: Sequence[object], cells_of: Callable[[int], list[str]]
) -> list[int]:
    """The columns that are called sequences. Of several, those that hold some."""
    named = [i for i, name in enumerate(headings) if plain_heading(name) in SEQUENCE_HEADINGS]
    if len(named) < 2:
        return named
    return [column for column in named if may_hold_sequences(cells_of(column))] or named


def may_be_sequence(cell: str) -> bool:
    """Whether it is mostly letters of one case, and not a name such as LL-37 or Melittin."""
    letters = re.sub(r"[\s*.-]", "", cell[:1000])
    is_word = letters.istitle() and len(letters) > 1
    return letters.isascii() and letters.isalpha() and not is_word


def may_hold_sequences(cells: Iterable[str]) -> bool:
    """Whether a column is sequences, as opposed to names, classes, notes or numbers."""
    filled = [cell for cell in cells if cell.strip("-")]
    fitting = [cell[:1000] for cell in filled if may_be_sequence(cell)]
    letters = "".join(filter(str.isalpha, "".join(fitting))).upper()
    if 4 * len(fitting) < 3 * len(filled) or len(letters) <= len(fitting):
        return False
    is_rna = set(letters) <= set("ACGUN")
    is_prose = not is_rna and 20 * sum(map(letters.count, "BJOUZ")) > len(letters)
    is_short = len(letters) < (6 if any(map(str.isupper, fitting)) else 15) * len(fitting)
    is_class = is_short and len(fitting) >= 4 and 2 * len(set(fitting)) <= len(fitting)
    return not is_prose and not is_class

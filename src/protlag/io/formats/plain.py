"""Many files in one call that frees the GIL, if they are just as PSI-BLAST or MMseqs2 writes."""

import numpy as np

from ...batches import Facts, Profiles
from ...kernels import Bytes, Integers
from ...kernels.profile_text import scan_plain_profiles
from ..files import Entry, name_of
from ..names import id_of
from ..options import ReadOptions

SOURCES = np.array(["psiblast", "mmseqs"], object)


def parse_plain(
    text: Bytes, offsets: Integers, entries: list[Entry], options: ReadOptions
) -> Profiles | None:
    """A record for each file. It is empty unless the file is one sound profile and no more."""
    if options.format not in (None, *SOURCES) or options.lookup:
        return None
    found = scan_plain_profiles(text, offsets, options.backend)
    letters, rows, scores, percentages, lambdas = found
    is_table = np.isnan(lambdas)
    sources = SOURCES[is_table.astype(int)]
    if options.format and (sources != options.format)[lambdas != 0].any():
        return None
    facts = Facts(source=sources, gapped_lambda=lambdas, has_sequence=~is_table)
    paths = list(map(name_of, entries))
    ids, path = list(map(id_of, paths)), paths[0] if len(paths) == 1 else None
    known = percentages if (lambdas > 0).any() else None
    return Profiles(letters, rows, ids, scores, known, facts=facts, path=path)

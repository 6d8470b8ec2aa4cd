# The counting kernels, built once for each instruction set. reference/counts.py documents them.

include "../sums/vectors.pxi"
include "../sums/records.pxi"
include "../sums/codes.pxi"
include "tallies.pxi"
include "word_tallies.pxi"
include "entries.pxi"
include "pairs.pxi"
include "differences.pxi"
include "subsequences.pxi"
include "bases.pxi"
include "top_residues.pxi"

# Counting kernels that are built once, for any CPU. reference/counts.py documents their arguments.

include "sums/vectors.pxi"
include "sums/records.pxi"
include "sums/codes.pxi"
include "counts/tallies.pxi"
include "counts/word_tallies.pxi"
include "counts/entries.pxi"

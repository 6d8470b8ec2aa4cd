# Each position's share of weighted sums. reference/shares.py documents the arguments.

include "../sums/vectors.pxi"
include "../sums/records.pxi"
include "../sums/codes.pxi"
include "weights.pxi"
include "words.pxi"
include "pairs.pxi"
include "profiles.pxi"

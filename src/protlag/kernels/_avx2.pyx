include "sums/all.pxi"

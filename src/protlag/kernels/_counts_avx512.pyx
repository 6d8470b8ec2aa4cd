include "counts/all.pxi"

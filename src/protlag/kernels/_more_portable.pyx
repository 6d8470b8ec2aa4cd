include "more.pxi"

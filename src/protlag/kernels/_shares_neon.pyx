include "shares/all.pxi"

# The kernels, built once for each instruction set. The numpy reference documents their arguments.

include "vectors.pxi"
include "records.pxi"
include "codes.pxi"
include "words.pxi"
include "lookups.pxi"
include "scale_products.pxi"
include "profile_rows.pxi"
include "profile_tiles.pxi"
include "profile_products.pxi"
include "pseudo_composition.pxi"

# Values by position, and properties of whole sequences. reference/properties.py documents them.

include "sums/vectors.pxi"
include "sums/records.pxi"
include "properties/letters.pxi"
include "properties/positions.pxi"
include "properties/means.pxi"
include "properties/moments.pxi"
include "properties/physicochemical.pxi"

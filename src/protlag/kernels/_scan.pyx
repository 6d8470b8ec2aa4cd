"""Byte scans for the readers. Each stops at what it cannot read; Python then names the cause."""

include "letters.pxi"
include "scan/fasta.pxi"
include "scan/numbers.pxi"
include "scan/rows.pxi"
include "scan/columns.pxi"
include "scan/cells.pxi"

"""What every way in shares: the base of descriptors, the options, and the run on a batch."""

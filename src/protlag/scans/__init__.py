"""Windows and mutants: the records that a scan makes from each of a batch's."""

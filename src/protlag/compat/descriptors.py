"""Each tool's conventions as descriptors."""

"""The descriptor families, with a class attribute for each point on which the tools differ."""

"""One table for each tool: its families, with their defaults, names and quirks."""

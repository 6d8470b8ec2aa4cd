"""Write features, and read them back: one module for each format."""

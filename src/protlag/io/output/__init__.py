"""Write features, and read them back: one module for each format, imported when it is used."""

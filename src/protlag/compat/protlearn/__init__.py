"""Drop-in for protlearn."""

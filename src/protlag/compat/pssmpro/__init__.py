"""Drop-in for pssmpro."""

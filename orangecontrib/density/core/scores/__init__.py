"""How good a clustering is, with and without a reference."""

"""Generated scenes with known groups, and the command that fits the judge on them."""

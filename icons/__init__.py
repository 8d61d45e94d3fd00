"""Icons of the category and its widgets."""

"""From Orange tables and distance matrices to points, and from labels to new columns."""

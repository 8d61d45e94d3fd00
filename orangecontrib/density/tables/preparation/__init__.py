"""From a table's features to coordinates: decide per column, then encode and reduce."""

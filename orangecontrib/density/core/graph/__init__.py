"""What the neighbor graph says: mutual and shared neighbors, subgraphs and spreading."""

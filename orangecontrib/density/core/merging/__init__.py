"""Sub-clusters, the order of their merges, and cuts of that tree."""

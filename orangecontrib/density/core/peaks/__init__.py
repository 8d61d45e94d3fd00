"""The density-peak family: decision graph, centers and assignment."""

"""Clusters as islands of a density landscape, at every water level."""

"""The views of Cluster Profiles."""

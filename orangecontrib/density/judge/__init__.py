"""Auto Cluster's stages: a sample, a pool of clusterings of it, their measures, and the judge."""

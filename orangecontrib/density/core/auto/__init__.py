"""Auto Cluster's stages: proposals at several scales, and the choice among them."""

"""The lowest arcs that connect groups of points, without visiting every pair of points."""

"""Plots that the widgets share."""

"""Peel the borders, then link the points back to the cores."""

"""Exact neighbor searches, each the fastest for some kind of input."""

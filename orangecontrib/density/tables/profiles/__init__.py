"""Describe the clusters of any table in words, test them, and correct them."""

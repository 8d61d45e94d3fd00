"""Describe clusters by their columns: what differs, a short rule, and the rows that stand out."""

"""Stages on arrays, shared by every algorithm. Nothing here imports Qt or Orange."""

"""From Orange tables and distance matrices to points, and from labels to new columns."""

from . import stored  # noqa: F401  (tells pickle how to write and read our columns)

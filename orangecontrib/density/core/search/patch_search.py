"""Euclidean neighbor search in the plane, for many neighbors of many queries.

A tree is slow for every neighbor that it returns. A patch is a group of queries that lie close
together, and so have nearly the same neighbors. The tree is asked once, for the targets in a disk
around the patch, and each query sorts those.
"""

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..neighbors import Found, NeighborOrder
from ..parallel import CACHED_VALUES, blocks, parallel_map
from .tree_search import TreeSearch

_PATCH_SIZE = 32
_PATCH_RADIUS = 1.2  # relative to a disk that holds as many points
_MAX_TARGETS_PER_QUERY = 3  # caps the disk; a query that it fails goes to the tree
_LEAST_QUERIES = 1000
_NEIGHBORS = range(10, 1000)
_CANDIDATES_PER_TASK = 1_000_000
_LEAST_RADIUS = 1e-140  # its square is far from underflow


class PatchSearch(TreeSearch):
    def _fill(self, queries: Floats, found: Found) -> None:
        if found.k not in _NEIGHBORS or len(queries) < _LEAST_QUERIES:
            super()._fill(queries, found)
            return
        # A patch's candidates fill a disk that covers the patch and a neighborhood at its rim.
        covered = _PATCH_SIZE * min(len(self.targets) / len(queries), _MAX_TARGETS_PER_QUERY)
        width = int((np.sqrt(found.k) + _PATCH_RADIUS * np.sqrt(covered)) ** 2)
        width = min(width, len(self.targets))

        def search(region: Ints) -> None:
            patches = _compact_groups(queries, region, _PATCH_SIZE)
            missed = [
                self._query_patches(queries, patches[block], found, width)
                for block in blocks(len(patches), 2 * CACHED_VALUES // (_PATCH_SIZE * width))
            ]
            self._query(queries, np.concatenate(missed), found, found.k + 1)

        size = min(_CANDIDATES_PER_TASK // width, len(queries) // 2 + 1)
        regions = _compact_groups(queries, np.arange(len(queries)), size)
        parallel_map(search, list(regions), self._share(queries))

    def _query_patches(self, queries: Floats, patches: Ints, found: Found, width: int) -> Ints:
        """Fill the rows whose neighbors are surely among the candidates; return the others."""
        origins = queries.take(patches, axis=0)
        centers = origins.mean(axis=1, keepdims=True)
        gaps, candidates = self.tree.query(centers, width)
        radius = np.maximum(gaps[..., -1:], _LEAST_RADIUS)
        slots, sure, in_order = _nearest_in_disk(
            (origins - centers).clip(-radius, radius) / radius,
            (self.targets.take(candidates[:, 0], axis=0) - centers) / radius,
            found.k,
        )
        sure &= radius[:, 0] > _LEAST_RADIUS
        chosen = candidates.take(slots + width * np.arange(len(patches))[:, None, None])
        measured = sure
        if isinstance(found, NeighborOrder):
            found.indices[patches] = chosen[..., : found.k]
            measured = sure & ~in_order
        chosen = chosen[measured]
        distances = self._measure(origins[measured], chosen)
        found[patches[measured]] = self._rank(chosen, distances, found.k)
        return patches[~sure]


def _nearest_in_disk(origins: Floats, targets: Floats, k: int) -> tuple[Ints, Bools, Bools]:
    """Rank the targets of each patch, whose disk has been scaled to radius 1, for its origins.

    Return for each origin the positions (slots) of some targets, nearly in order, that include
    its k nearest; whether those are surely nearer than anything outside the disk; and whether
    their order is sure too.
    """
    width = targets.shape[1]
    slot_bits = width.bit_length()
    steps = 2 ** (28 - slot_bits)
    # Integers sort fastest. A key holds the squared distance in whole steps, then the slot.
    # It leaves out the origin's own squared norm, which does not affect the order.
    squared = (-2 * steps * origins) @ targets.transpose(0, 2, 1)
    squared += steps * np.einsum("ijk,ijk->ij", targets, targets)[:, None]
    keys = squared.astype(np.int32)
    keys <<= slot_bits
    keys |= np.arange(width, dtype=np.int32)
    keys.sort(axis=2)

    limit = (keys[..., k - 1] >> slot_bits) + 3  # each key is off by up to a step
    norms = np.einsum("ijk,ijk->ij", origins, origins)
    sure = np.sqrt(limit / steps + norms) + np.sqrt(norms) < 1
    in_order = (np.diff(keys[..., : k + 1]) > 3 << slot_bits).all(axis=2)
    while k < width and (sure & (keys[..., k] >> slot_bits < limit)).any():
        k += 1
    return keys[..., :k] & (2**slot_bits - 1), sure, in_order


def _compact_groups(values: Floats, rows: Ints, size: int) -> Ints:
    """Halve the rows until groups have at most `size`. A few repeats make the sizes equal."""
    n_groups = 1 << ((len(rows) - 1) // size).bit_length()
    groups = np.resize(rows, (1, len(rows) + -len(rows) % n_groups))
    while len(groups) < n_groups:
        sample = values.take(groups[:, :: 1 + groups.shape[1] // 32].T, axis=0)
        longest = np.ptp(sample, axis=0).argmax(axis=1)
        order = values[groups, longest[:, None]].argpartition(groups.shape[1] // 2, axis=1)
        groups = np.take_along_axis(groups, order, axis=1).reshape(2 * len(groups), -1)
    return groups

"""The mix of scenes that the judge is fitted on. To mend a failure, add its kind here."""

from collections.abc import Callable

import numpy as np

from . import everyday, shapes, tables
from .drawing import Scene, between, one_of


def with_empty_cells(rng: np.random.Generator) -> Scene:
    """Filling a gap makes a row resemble another, which must not pass for structure."""
    plain, grouped = (shapes.plain_shape, tables.plain_table), (shapes.blobs, tables.spheres)
    scene = one_of(rng, *plain, tables.plain_table, *grouped, tables.measurements)(rng)
    empty = rng.random(scene.table.shape) < between(rng, 0.02, 0.3)
    return Scene(scene.table.mask(empty), scene.labelings)


#: How many of each kind a round of scenes holds.
KINDS: dict[Callable[[np.random.Generator], Scene], int] = {
    shapes.blobs: 10,
    shapes.many_blobs: 3,
    shapes.crowded_blobs: 2,
    shapes.small_beside_large: 3,
    shapes.nested_levels: 2,
    shapes.figures: 11,
    shapes.winding: 7,
    shapes.touching: 3,
    shapes.overlaid: 3,
    shapes.solids: 1,
    shapes.lifted: 1,
    shapes.islands: 2,
    shapes.globe: 1,
    shapes.doodle: 3,
    shapes.touching_grid: 3,
    shapes.crossing_lines: 2,
    shapes.plain_shape: 7,
    tables.measurements: 20,
    tables.grades: 8,
    tables.far_and_touching: 3,
    tables.sound_and_faulty: 2,
    tables.segments: 4,
    tables.agreeing_categories: 1,
    tables.continuum: 16,
    tables.manifolds: 5,
    tables.spheres: 4,
    tables.ellipsoids: 3,
    tables.subspaces: 3,
    tables.small_classes: 2,
    tables.wide_measurements: 5,
    tables.warped: 5,
    tables.word_counts: 3,
    tables.stories: 2,
    tables.answers: 2,
    tables.repeated_rows: 2,
    tables.few_rows: 3,
    tables.amounts: 10,
    tables.tiers: 1,
    tables.amounts_with_zeros: 1,
    tables.plain_table: 10,
    everyday.small_table: 12,
    everyday.whole_numbers: 6,
    everyday.experiment: 5,
    everyday.independent_answers: 6,
    everyday.latent_classes: 12,
    everyday.with_oddities: 4,
    everyday.flat_rate: 2,
    with_empty_cells: 6,
}

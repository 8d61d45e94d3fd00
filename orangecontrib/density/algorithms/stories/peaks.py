"""The story of the density-peak methods, with the workings of DPC and DPC-KNN."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from ...core.arrays import Ints
from ...core.labels import NOISE
from ...core.peaks.decision import parents_toward
from ...wording import counted
from ..steps import BLUE, Chart, Focus, Frame, Step, Working, added, figure, figures, links_to
from .neighbors import distances_from, neighbor_lines

if TYPE_CHECKING:
    from ..density_peaks import DensityPeakClusterer
    from ..dpc import DPC  # noqa: F401


_WAVES_SHOWN = 5


@dataclass
class PeakStory[Method: "DensityPeakClusterer"]:
    """Tells DPC-KNN. Each other method replaces the parts in which it differs."""

    method: Method

    density_idea = "A point is dense if its neighbors are near."
    separation_idea = "Each point links to the nearest denser point. Only peaks have long links."
    spreading_idea = "Each point takes the cluster of the denser point that it links to."

    def __post_init__(self) -> None:
        self.points, self.peaks = self.method.points_, self.method.peaks_
        self.centers, self.labels = self.method.center_points_, self.method.point_labels_

    def steps(self) -> Iterator[Step]:
        yield from self.neighbor_steps()
        shades = np.empty(len(self.points))
        shades[self.peaks.order] = np.linspace(1, 0, len(shades))
        yield self.step("Density", self.density_idea, partial(Frame, shades=shades), self.density)
        links = partial(Frame, shades=shades, links=links_to(self.peaks.parents))
        yield self.step("Separation", self.separation_idea, links, self.separation)
        if len(self.centers):
            yield from self.center_steps()
            yield from self.assignment_steps()
            yield self.step(*self.method.result_step(), self.assignment)

    def step(
        self, title: str, caption: str, frame: Callable[[], Frame], working: Any, **others: Any
    ) -> Step:
        """Unless told otherwise, follow one ordinary point beside the decision graph."""
        usual = int(self.peaks.order[len(self.points) // 2])
        shown: dict[str, Any] = {"example": lambda: usual, "chart": Chart.DECISION} | others
        return Step(title, caption, frame, working, **shown)

    def neighbor_steps(self) -> Iterator[Step]:
        heads, blue = self.method.neighbor_table().indices, np.full(len(self.points), BLUE)
        caption = f"Each point lists its {counted(heads.shape[1], 'nearest neighbor')}"
        caption += " and itself." if heads.shape[1] < self.method.n_neighbors_ else "."
        frame = partial(Frame, roles=blue, links=links_to(heads))
        yield self.step("Neighbors", caption, frame, self.neighbors)

    def center_steps(self) -> Iterator[Step]:
        caption = (
            "A center is dense, and also far from any denser point. "
            "So the centers lie at the upper right of the decision graph."
        )
        if self.method.centers is not None:
            caption = "These centers were picked by hand or suggested, not found by the method."
        frame, last = partial(self.labeled_by, 0), int(self.centers[-1])
        yield self.step("Centers", caption, frame, self.decision, example=lambda: last)

    def assignment_steps(self) -> Iterator[Step]:
        waves, shares = self.waves, np.linspace(0, 1, _WAVES_SHOWN + 1)[1:-1]
        for wave in np.unique(np.quantile(waves, shares, method="lower")):
            if 0 < wave < waves.max():
                share = np.average(waves <= wave, weights=self.points.counts)
                yield self.step(
                    f"Assignment, {share:.0%}",
                    f"{self.spreading_idea} So far, {share:.0%} of the rows have a cluster.",
                    partial(self.labeled_by, int(wave)),
                    self.assignment,
                    example=(waves == wave).argmax,
                )

    @cached_property
    def waves(self) -> Ints:
        return self.method.assignment_waves()

    def labeled_by(self, wave: int) -> Frame:
        labels = np.where(self.waves <= wave, self.labels, NOISE)
        return Frame(labels, marked=self.centers, gray="Waiting")

    def neighbors(self, point: int) -> Working:
        """The start of the other workings too."""
        focus = replace(self.method.focus_on(point), parent=None)
        text = f"Row #{point} has these neighbors, the nearest first."
        return Working(focus, text, neighbor_lines(self.points, point, focus.neighbors))

    def density(self, point: int) -> Working:
        near = self.neighbors(point)
        squares = distances_from(self.points, point, near.focus.neighbors) ** 2
        return Working(
            near.focus,
            f"Row #{point} takes the mean of the squared distances to its neighbors.",
            {**near.table, "Distance²": figures(squares)},
            self.density_is(point, f"exp(−({added(squares)}) / {len(squares)})"),
        )

    def density_is(self, point: int, formula: str) -> str:
        return f"Density = {formula} = {figure(self.peaks.density[point])}"

    def separation(self, point: int) -> Working:
        parent, value = int(self.peaks.parents[point]), figure(self.peaks.separation[point])
        if parent == point:
            text = f"No point is denser than row #{point}, so it gets the largest separation."
            return Working(Focus(point), text, result=f"Separation = {value}")
        distance = figure(distances_from(self.points, point, np.array([parent]))[0])
        own, other = figures(self.peaks.density[[point, parent]])
        return Working(
            Focus(point, parent=parent),
            f"Row #{point} has density {own}. It links to row #{parent}, which has {other} "
            f"and lies {distance} away.",
            result=f"Separation = {self.cost(point, parent, distance)} = {value}",
        )

    def cost(self, point: int, parent: int, distance: str) -> str:
        return "distance"

    def decision(self, point: int) -> Working:
        peaks, rank = self.peaks, 1 + int((self.peaks.ranking == point).argmax())
        factors = " × ".join(figures([peaks.density[point], peaks.separation[point]]))
        return Working(
            Focus(point, parent=int(peaks.parents[point])),
            f"By its decision value, row #{point} is number {rank:,} of {len(self.points):,}. "
            f"It is {'' if point in self.centers else 'not '}a center.",
            result=f"Decision value = density × separation = {factors} = "
            + figure(peaks.decision[point]),
        )

    def assignment(self, point: int) -> Working:
        if point in self.centers:
            return Working(Focus(point), f"Row #{point} is a center, so it starts a cluster.")
        center = self.centers[(self.labels[self.centers] == self.labels[point]).argmax()]
        working, joins = self.joining(point), f"It joins the cluster of center #{center}."
        return working if working.result else replace(working, result=joins)

    def joining(self, point: int) -> Working:
        """Say how a point that is no center gets its cluster."""
        parents, path = parents_toward(self.points, self.peaks, self.centers), [point]
        while parents[path[-1]] != path[-1]:
            path.append(parents[path[-1]])
        return Working(
            Focus(point, links=np.column_stack([path[:-1], path[1:]])),
            f"Row #{point} links to row #{path[1]}. "
            f"The arrows lead to a center in {counted(len(path) - 1, 'step')}.",
        )


class CutoffStory(PeakStory["DPC"]):
    density_idea = "A point is dense if many rows lie within the cutoff distance."

    def neighbor_steps(self) -> Iterator[Step]:
        caption = (
            "A point's neighbors are the rows in a circle around it. "
            f"Its radius is the cutoff distance, {figure(self.method.cutoff_)}."
        )
        if not self.points.has_coordinates or self.points.values.shape[1] > 2:
            caption += " The picture is flat, so a dot in the circle can still be far away."
        frame = partial(Frame, roles=np.full(len(self.points), BLUE))
        yield self.step("Neighbors", caption, frame, self.neighbors)

    def density(self, point: int) -> Working:
        near, method = self.neighbors(point), self.method
        others, weights = near.focus.neighbors, self.points.weights
        if method.kernel == "cutoff":
            text = f"Row #{point} counts the other rows in its circle."
            return replace(near, text=text, result=self.density_is(point, "count"))
        distances = np.ldexp(distances_from(self.points, point, others), self.points.exponent)
        terms = weights[others] * np.exp(-((distances / method.cutoff_) ** 2))
        rest = figure(max(0, self.peaks.density[point] - terms.sum()))
        return Working(
            near.focus,
            f"Each other row adds exp(−(distance / {figure(method.cutoff_)})²) to row #{point}. "
            "Rows outside the circle add little.",
            {**near.table, "Adds": figures(terms)},
            self.density_is(point, f"{added(terms)} + {rest} from all other rows"),
        )

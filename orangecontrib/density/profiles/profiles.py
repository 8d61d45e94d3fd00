"""Everything that can be said of a table's clusters without knowing their names."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..core.arrays import Ints
from ..core.progress import tracked
from ..wording import counted, listed
from .cells import Cell, cell_of
from .comparisons import outcome_sentence
from .contrasts import Contrast, Membership, importance_order
from .curves import Curve
from .describer import Describer
from .describers import Describers
from .phrases import Trait, percent, rule_text, sentence, suggested_names
from .rows import typical_rows
from .rules import Rule, find_rule
from .unusual import unusual

MOST_CLUSTERS = 300
_MOST_SHOWN, _POINTS_SHOWN = 200, 31  # columns, and those of one curve
_TRAITS, _WORD_TRAITS = 4, 6
_LEAST_STRENGTH = 0.15  # for words, which are rare, any beyond chance will do
_BESIDE_STRONGEST = 0.4  # less is not worth a mention
_SAME_ROWS = 0.95  # two categories whose rows correlate so well say the same
_ROWS_COMPARED = 5_000
_RULE_COLUMNS, _TYPICAL_COLUMNS = 12, 24
_TYPICAL_ROWS, _EXAMPLES = 5, 3
_BULK = 0.95  # of the rows
# The clusters repeat a column if it predicts them this well (Goodman and Kruskal's lambda).
_REPEATS, _LARGELY_REPEATS = 0.95, 0.8
_LEAST_REPEATED = 0.5  # importance


class Profile(NamedTuple):
    traits: list[Trait]
    sentence: str
    conditions: str  # empty without a rule
    rule: Rule | None


class Profiles:
    """`describers` and `contrasts` come with the most important first."""

    def __init__(self, found: Describers, members: Membership) -> None:
        self._found, self.members, self.identity = found, members, found.identity
        pairs = found.contrasted(members)
        order, self._n_important = importance_order([contrast for _, contrast in pairs])
        self.pairs = [pairs[i] for i in order]
        self.describers = [describer for describer, _ in self.pairs]
        self.contrasts = [contrast for _, contrast in self.pairs]
        self.outcomes = [i for i, describer in enumerate(self.describers) if describer.is_outcome]

    @cached_property
    def _points(self) -> dict[str, list[int]]:
        """For each curve by name, the places of its describers in its own order."""
        place = {describer.typed: i for i, describer in enumerate(self.describers)}
        runs = {each.curve.name: each.curve for each in self.describers if each.curve}
        return {name: [place[c] for c in run.columns if c in place] for name, run in runs.items()}

    @cached_property
    def curves(self) -> dict[str, Curve]:
        return {
            name: Curve([self.describers[i] for i in places], [self.contrasts[i] for i in places])
            for name, places in self._points.items()
        }

    @cached_property
    def shown(self) -> list[int]:
        """The places of the describers to show: outcomes, important columns, curves, the rest."""
        single = [i for i, describer in enumerate(self.describers) if not describer.curve]
        points = [i for p in self._points.values() for i in p[:: 1 + len(p) // (_POINTS_SHOWN + 1)]]
        important = [i for i in single if i < self._n_important]
        return list(dict.fromkeys([*self.outcomes, *important, *points, *single]))[:_MOST_SHOWN]

    def headline(self, names: Sequence[str]) -> str:
        members = self.members
        n_rows, n_noise = len(members.labels), int(members.sizes[-1])
        rows = counted(n_rows, "row" if members.weights is None else "weighted row")
        found = f"{counted(members.n_clusters, 'cluster')} in {rows}"
        if n_noise:
            found += f", with {n_noise:,} ({percent(members.shares[-1])}) in none"
        outcomes = (outcome_sentence(*self.pairs[index], names) for index in self.outcomes)
        return f"{next(filter(None, outcomes), '')} {found}. {self.verdict}".strip()

    @cached_property
    def verdict(self) -> str:
        """Say which columns set the clusters apart, and if one alone does."""
        if self.members.n_clusters < 2:
            return ""
        if not (important := self._topics()):
            return "No single column sets them apart."
        differences = f"They differ {'most ' * (len(important) > 3)}in {listed(important[:3])}."
        sizes = self.members.masses[:-1]
        for describer, contrast in self.pairs[: self._n_important]:
            column, n_right = contrast.column, contrast.counts[:-1].max(axis=0).sum()
            gain = (n_right - sizes.max()) / (sizes.sum() - sizes.max())
            alone = f"alone gives the cluster of {percent(n_right / sizes.sum())} of their rows."
            if contrast.importance < _LEAST_REPEATED:  # then few rows made the gain by chance
                break
            if describer.curve:  # one point of many says little
                continue
            has_levels = not column.is_numeric or column.few_values is not None
            is_copy = has_levels and np.count_nonzero(contrast.overall) <= 2 * len(sizes)
            if is_copy and describer.is_used and self._found.roles.used is not None:
                if gain >= _REPEATS:
                    return f"They merely repeat {describer.name}, which {alone}"
                if gain >= _LARGELY_REPEATS:
                    return f"{differences} They largely repeat {describer.name}, which {alone}"
            elif gain >= _REPEATS:
                others = differences * (important != [describer.name])
                return f"{others} {describer.name} {alone}".strip()
        return differences

    def _topics(self) -> list[str]:
        """Return what sets the clusters apart: enough to name three, and to know of more."""
        found = dict[str, Describer]()
        for each in self.describers[: self._n_important]:
            if len(found) <= 3 and each.topic not in found and not _is_said(each, found.values()):
                found[each.topic] = each
        return list(found)

    @cached_property
    def clusters(self) -> list[Profile]:
        count = self.members.n_clusters
        return [self._profile(cluster) for cluster in tracked(range(count), count, 0.5)]

    def suggested_names(self, present: list[str]) -> list[str]:
        return suggested_names([each.traits for each in self.clusters], present)

    def _profile(self, cluster: int) -> Profile:
        strengths = np.array([c.salience[cluster] * c.known[cluster] for c in self.contrasts])
        ranked = [i for i in np.argsort(-strengths, kind="stable") if strengths[i] > 0]
        if self.share(cluster) >= _BULK:
            rows = "All" if self.share(cluster) == 1 else "Nearly all"
            text = f"{rows} rows are here, so it is like the table as a whole."
            return Profile([], text, "", None)
        traits = self._traits(ranked, cluster)
        # A rule should say how the cluster came about, and hold for rows without a class.
        usable = ([i for i in ranked if self.describers[i].is_used] or ranked)[:_RULE_COLUMNS]
        describers = [self.describers[i] for i in usable]
        words = [place for place, describer in enumerate(describers) if describer.is_word]
        rule = find_rule([each.column for each in describers], self.members, cluster, words)
        outcomes = [self._outcome(index, cluster) for index in self.outcomes if index in ranked]
        others = [trait for trait in traits if not trait.describer.is_outcome]
        text = " ".join(outcomes + [sentence(others)] * bool(others or not outcomes))
        return Profile(traits, text, rule_text(rule, describers) if rule else "", rule)

    def _outcome(self, index: int, cluster: int) -> str:
        if self.describers[index].marked is None:
            return sentence([Trait(*self.pairs[index], cluster)])
        return self.cell(index, cluster).comparison

    def _traits(self, ranked: list[int], cluster: int) -> list[Trait]:
        n_rows = len(self.members.labels)
        among = np.linspace(0, n_rows - 1, min(n_rows, _ROWS_COMPARED)).astype(np.intp)
        traits: list[Trait] = []
        said: list[np.ndarray] = []
        for index in ranked:
            trait = Trait(*self.pairs[index], cluster)
            is_word, strongest = trait.describer.is_word, (traits or [trait])[0].contrast
            if is_word and not trait.level:  # what a text lacks says little
                continue
            topics = {each.describer.topic for each in traits}
            if len(topics) >= (_WORD_TRAITS if is_word else _TRAITS):
                break
            least = max(_LEAST_STRENGTH, _BESIDE_STRONGEST * strongest.salience[cluster])
            if not is_word and trait.contrast.salience[cluster] < least:
                continue
            if curve := trait.describer.curve:
                if trait.describer.topic not in topics:
                    traits += self.curves[curve.name].traits(cluster, least)
                continue
            if _is_said(trait.describer, (each.describer for each in traits)):
                continue
            if not is_word and not trait.describer.column.is_numeric:
                has = trait.rows(among)
                rows = (has - has.mean()) / (has.std() or 1)
                # Such as "No internet service" in column after column.
                if any((rows * other).mean() > _SAME_ROWS for other in said):
                    continue
                said.append(rows)
            traits.append(trait)
        return traits

    def cell(self, index: int, cluster: int | None) -> Cell:
        return cell_of(*self.pairs[index], cluster)

    def share(self, cluster: int | None) -> float:
        return 1 if cluster is None else float(self.members.shares[cluster])

    @cached_property
    def ranked_rows(self) -> list[Ints]:
        """The rows of each cluster, the most typical first."""
        most = _MOST_SHOWN if self.describers and self.describers[0].is_word else _TYPICAL_COLUMNS
        axes = [Contrast(axis.column, self.members, 1) for axis in self._found.embedding]
        return typical_rows(axes or self.contrasts[:most], self.members)

    @property
    def typical(self) -> list[list[int]]:
        return [rows[:_TYPICAL_ROWS].tolist() for rows in self.ranked_rows]

    @cached_property
    def examples(self) -> list[str]:
        """The most typical rows by name, if rows have names."""
        names = self.identity
        return [names.listed(rows[:_EXAMPLES]) if names.labels else "" for rows in self.ranked_rows]

    @cached_property
    def unusual(self) -> list[tuple[int, str]]:
        return unusual(self._found, self.pairs, self.members)


def _is_said(describer: Describer, said: Iterable[Describer]) -> bool:
    """An outcome has a sentence of its own, and a curve's point stands for more than itself."""
    others = (each.column for each in said if not each.is_outcome and not each.curve)
    return not describer.curve and any(map(describer.column.repeats, others))

"""Everything that can be said of a table's clusters without knowing their names."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..core.progress import tracked
from ..wording import counted, listed
from .contrasts import Contrast, Membership, importance_order
from .describers import Describers
from .phrases import WELL_KNOWN, Trait, percent, rule_text, sentence, suggested_names, with_value
from .rows import UnusualRow, typical_rows, unusual_rows
from .rules import Rule, find_rule

MOST_CLUSTERS = 300
_MOST_SHOWN = 200  # columns
_TRAITS, _WORD_TRAITS = 4, 6
_LEAST_STRENGTH = 0.15  # for words, which are rare, any beyond chance will do
_BESIDE_STRONGEST = 0.4  # less is not worth a mention
_SAME_ROWS = 0.95  # two categories whose rows correlate so well say the same
_ROWS_COMPARED = 5_000
_RULE_COLUMNS, _TYPICAL_COLUMNS = 12, 24
_TYPICAL_ROWS, _UNUSUAL_ROWS = 5, 100
_BULK = 0.95  # of the rows
# The clusters repeat a column if it predicts them this well (Goodman and Kruskal's lambda).
_REPEATS, _LARGELY_REPEATS = 0.95, 0.8
_LEAST_REPEATED = 0.5  # importance


class Cell(NamedTuple):
    text: str
    shade: float  # from -1, far below all rows, to 1, far above
    comparison: str
    names_category: bool = False  # which then is more common, and never less


class Profile(NamedTuple):
    traits: list[Trait]
    sentence: str
    conditions: str  # empty without a rule
    rule: Rule | None


class Profiles:
    """`describers` and `contrasts` come with the most important first."""

    def __init__(self, found: Describers, members: Membership) -> None:
        self.members, self.is_clustering = members, found.roles.used is not None
        describers = found.for_clusters(members)
        contrasts = [Contrast(describer.column, members, len(found)) for describer in describers]
        order, n_important = importance_order(contrasts)
        self.describers = [describers[i] for i in order]
        self.contrasts = [contrasts[i] for i in order]
        self.n_shown = min(len(order), _MOST_SHOWN)
        self.important = [describer.name for describer in self.describers[:n_important]]

    @property
    def headline(self) -> str:
        members = self.members
        n_rows, n_noise = len(members.labels), int(members.sizes[-1])
        rows = counted(n_rows, "row" if members.weights is None else "weighted row")
        found = f"{counted(members.n_clusters, 'cluster')} in {rows}"
        if n_noise:
            found += f", with {n_noise:,} ({percent(members.shares[-1])}) in none"
        return f"{found}. {self.verdict}".strip()

    @cached_property
    def verdict(self) -> str:
        """Say which columns set the clusters apart, and if one alone does."""
        if self.members.n_clusters < 2:
            return ""
        if not (important := self.important):
            return "No single column sets them apart."
        differences = f"They differ {'most ' * (len(important) > 3)}in {listed(important[:3])}."
        sizes = self.members.masses[:-1]
        for index, contrast in enumerate(self.contrasts[: len(important)]):
            column, n_right = contrast.column, contrast.counts[:-1].max(axis=0).sum()
            gain = (n_right - sizes.max()) / (sizes.sum() - sizes.max())
            alone = f"alone gives the cluster of {percent(n_right / sizes.sum())} of their rows."
            if contrast.importance < _LEAST_REPEATED:  # then few rows made the gain by chance
                break
            has_levels = not column.is_numeric or column.few_values is not None
            is_copy = has_levels and np.count_nonzero(contrast.overall) <= 2 * len(sizes)
            if is_copy and self.describers[index].is_used and self.is_clustering:
                if gain >= _REPEATS:
                    return f"They merely repeat {important[index]}, which {alone}"
                if gain >= _LARGELY_REPEATS:
                    return f"{differences} They largely repeat {important[index]}, which {alone}"
            elif gain >= _REPEATS:
                return f"{differences * (len(important) > 1)} {important[index]} {alone}".strip()
        return differences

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
            return Profile(
                [], "Nearly all rows are here, so it is like the table as a whole.", "", None
            )
        traits = self._traits(ranked, cluster)
        # A rule should say how the cluster came about, and hold for rows without a class.
        usable = ([i for i in ranked if self.describers[i].is_used] or ranked)[:_RULE_COLUMNS]
        describers = [self.describers[i] for i in usable]
        words = [place for place, describer in enumerate(describers) if describer.is_word]
        rule = find_rule([each.column for each in describers], self.members, cluster, words)
        return Profile(traits, sentence(traits), rule_text(rule, describers) if rule else "", rule)

    def _traits(self, ranked: list[int], cluster: int) -> list[Trait]:
        n_rows = len(self.members.labels)
        among = np.linspace(0, n_rows - 1, min(n_rows, _ROWS_COMPARED)).astype(np.intp)
        traits: list[Trait] = []
        said: list[np.ndarray] = []
        for index in ranked:
            trait = Trait(self.describers[index], self.contrasts[index], cluster)
            is_word, strongest = trait.describer.is_word, (traits or [trait])[0].contrast
            if is_word and not trait.level:  # what a text lacks says little
                continue
            if len(traits) >= (_WORD_TRAITS if is_word else _TRAITS):
                break
            least = max(_LEAST_STRENGTH, _BESIDE_STRONGEST * strongest.salience[cluster])
            if not is_word and trait.contrast.salience[cluster] < least:
                continue
            if not is_word and not trait.describer.column.is_numeric:
                rows = trait.rows(among)
                rows = (rows - rows.mean()) / (rows.std() or 1)
                # Such as "No internet service" in column after column.
                if any((rows * other).mean() > _SAME_ROWS for other in said):
                    continue
                said.append(rows)
            traits.append(trait)
        return traits

    def cell(self, index: int, cluster: int | None) -> Cell:
        """Return a column's figure for a cluster, or for all rows."""
        describer, contrast = self.describers[index], self.contrasts[index]
        column = describer.column
        if cluster is not None and not contrast.counts[cluster].any():
            return Cell("?", 0, f"{describer.name}: no value in this cluster.")
        is_real = cluster is not None and contrast.strength[cluster] > 0
        rows = with_value(contrast, cluster)
        if column.is_numeric:
            spread = column.spread if cluster is None else contrast.spreads[cluster]
            own, usual = column.typical(spread), column.typical(column.spread)
            text, overall = describer.rounded(own), describer.rounded(usual)
            lean = contrast.lean[cluster] * (1 - self.share(cluster)) if is_real else 0
            is_ordered = text != overall and not column.period
            shade = lean if lean * (own - usual) > 0 and is_ordered else 0
            subject = f"the {describer.measure} is {text}" + f" in {rows}" * bool(rows)
            usual_range = f" Usually {self._range(index, cluster)}."
        else:
            shares = contrast.overall if cluster is None else contrast.shares[cluster]
            level = describer.marked
            if level is None:
                level = int((contrast.favored[cluster] if is_real else shares).argmax())
            value, text = describer.exact(level), percent(shares[level])
            overall = percent(contrast.overall[level])
            claim = "have it" if describer.is_word else f"are {describer.quoted(level)}"
            subject = f"{text} of {rows} {claim}" if rows else f"{text} {claim}"
            text = text if describer.marked is not None else f"{value}\n{text}"
            excess, usual_range = shares[level] - contrast.overall[level], ""
            shade = excess / np.sqrt(max(shares[level], contrast.overall[level])) if is_real else 0
        names_category = not column.is_numeric and describer.marked is None
        own_rows = slice(None) if cluster is None else cluster
        n_known = contrast.row_counts[own_rows].sum()
        if n_known < WELL_KNOWN * self.members.sizes[own_rows].sum():
            text += f" of {n_known:,}" if names_category else f"\n{n_known:,} known"
        everywhere = "all rows with a value" if with_value(contrast, None) else "all rows"
        against = "" if cluster is None else f", against {overall} in {everywhere}"
        comparison = f"{describer.name}: {subject}{against}.{usual_range}"
        return Cell(text, float(shade), comparison, names_category)

    def share(self, cluster: int | None) -> float:
        return 1 if cluster is None else float(self.members.shares[cluster])

    def _range(self, index: int, cluster: int | None) -> str:
        describer = self.describers[index]
        spreads = self.contrasts[index].spreads
        low, _, high, _ = describer.column.spread if cluster is None else spreads[cluster]
        write = describer.exact if describer.column.is_whole else describer.rounded
        return " to ".join(dict.fromkeys(map(write, (low, high))))

    @cached_property
    def typical(self) -> list[list[int]]:
        most = _MOST_SHOWN if self.describers and self.describers[0].is_word else _TYPICAL_COLUMNS
        found = typical_rows(self.contrasts[:most], self.members, _TYPICAL_ROWS)
        return [rows.tolist() for rows in found]

    @cached_property
    def unusual(self) -> list[tuple[int, str]]:
        """Rows with their reasons. A rare word is nothing unusual."""
        kept = [i for i, describer in enumerate(self.describers) if not describer.is_word]
        found = unusual_rows([self.contrasts[i] for i in kept], self.members, _UNUSUAL_ROWS)
        return [(each.row, self._reason(each, kept[each.column])) for each in found]

    def _reason(self, unusual: UnusualRow, index: int) -> str:
        describer, contrast, row = self.describers[index], self.contrasts[index], unusual.row
        column, cluster = describer.column, self.members.labels[row]
        fact = f"{describer.name} is {describer.quoted(column.values[row])}"
        if column.levels[row] < 0:
            return f"{fact}, which looks mistyped (usually {self._range(index, None)})."
        peers = "all rows" if unusual.among_all else "its cluster"
        if column.is_numeric:
            usual = self._range(index, None if unusual.among_all else cluster)
            return f"{fact} (in {peers} usually {usual})."
        counts = contrast.row_counts
        counts = counts.sum(axis=0) if unusual.among_all else counts[cluster]
        known = " with a value" * bool(with_value(contrast, None if unusual.among_all else cluster))
        share = f"{counts[column.levels[row]]:,} of {counts.sum():,}{known}"
        return f"{fact}, as in only {share} in {peers}."

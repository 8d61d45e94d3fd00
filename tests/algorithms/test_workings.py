"""The figures that Cluster Steps shows for a point are those of the literal versions."""

import re

import numpy as np
import pytest

from orangecontrib import density
from orangecontrib.density.algorithms.steps import GREEN, RED
from orangecontrib.density.core.shapes import make_shape
from tests.literal import border_peeling, common, density_peaks, merging, neighbor_peaks

ROWS = np.unique(make_shape("Bridged blobs", 70, noise=0.6)[0], axis=0)  # rows are points
D, EVERYONE = common.distance_matrix(ROWS), range(len(ROWS))


def shown(values):
    """Four digits are shown."""
    return pytest.approx(values, rel=3e-3, abs=1e-9)


def workings(estimator, title):
    step = next(step for step in estimator.steps() if step.title.startswith(title))
    return [step.working(point) for point in EVERYONE]


def value_of(formula):
    """Work a filled-in formula out, and check it against the value after its last "="."""
    *_, terms, value = formula.replace(",", "").split(" = ")
    value = float(re.match(r"[\d.e+-]*\d", value)[0])
    if "…" not in terms and re.search(r"\d", terms):
        python = terms.translate(str.maketrans({"×": "*", "−": "-", "²": "**2"}))
        python = re.sub(r"\|(.*)\|", r"abs(\1)", python).replace("from all other rows", "")
        slack = 1e-3 * max(map(float, re.findall(r"[\d.]+", terms))) * ("|" in terms)
        assert eval(python, {"exp": np.exp}) == pytest.approx(value, rel=3e-3, abs=4 * slack + 1e-9)
    return value


def line(working, name):
    return [float(cell.replace(",", "").lstrip("#")) for cell in working.table[name]]


def literal_peaks(name):
    if name == "DPC":
        own, cost = density_peaks.dpc_density(ROWS, 2, "gaussian")[1], D
    elif name in ("SNNDPC", "DPCSNNACC"):
        own = density_peaks.snn_density(D, 8) ** (1 + (name == "DPCSNNACC"))
        return own, density_peaks.snn_separation(D, 8, own)
    else:
        literal = getattr(neighbor_peaks, name)(ROWS, 8)
        own, cost = literal.density, literal.cost
    return own, common.separation(common.density_order(own), cost)[0]


@pytest.mark.parametrize("name", ["DPC", "DPCKNN", "FKNNDPC", "SNNDPC", "DPCSNNACC", "DPCSFSKNN"])
def test_density_separation_and_decision_value(name):
    fitted = getattr(density, name)(3, **({} if name == "DPC" else {"n_neighbors": 8})).fit(ROWS)
    own, separation = literal_peaks(name)
    for title, expected in {"Density": own, "Sep": separation, "Cent": own * separation}.items():
        assert [value_of(w.result) for w in workings(fitted, title)] == shown(expected)
    if name in ("FKNNDPC", "DPCSFSKNN", "SNNDPC"):
        terms = [line(w, list(w.table)[-1]) for w in workings(fitted, "Density")]
        assert list(map(sum, terms)) == shown(own)


def test_shared_neighbors_and_how_a_cluster_is_passed_on():
    fitted = density.DPCSNNACC(3, n_neighbors=8).fit(ROWS)
    lists, labels = list(map(set, density_peaks.snn_neighborhoods(D, 8))), fitted.labels_
    for i, working in enumerate(workings(fitted, "Shared")):
        if (j := working.focus.parent) is None:
            assert not any(i in lists[j] for j in lists[i] - {i})
            continue
        both = lists[i] & lists[j]
        assert set(np.flatnonzero(working.frame.roles == GREEN)) == both
        assert set(np.flatnonzero(working.frame.roles == RED)) == lists[j] - both
        assert value_of(working.result) == shown(len(both) ** 2 / D[[i, j]][:, list(both)].sum())
    ways = []
    for i, working in enumerate(workings(fitted, "Clusters")):
        if (giver := working.focus.parent) is not None:
            assert i in lists[giver] and len(lists[i] & lists[giver]) >= 4
            assert labels[giver] == labels[i]
        elif working.table:
            votes = np.bincount(labels[working.focus.neighbors])
            assert votes[labels[i]] == votes.max()
        ways += list(working.table)[:1]
    assert set(ways) == {"Shared row", "Row"}


def test_the_last_sharp_bend_gives_the_count():
    fitted = density.DPCSNNACC(n_neighbors=8).fit(ROWS)
    decision = np.prod(literal_peaks("DPCSNNACC"), axis=0)
    ranked = [workings(fitted, "The knee")[i].result for i in np.argsort(-decision)[:6]]
    assert list(map(value_of, ranked)) == shown(abs(np.diff(np.sort(decision)[::-1][:8], 2)))
    last = max(rank for rank, text in enumerate(ranked, 1) if text.endswith(": sharp"))
    assert max(2, last) == density_peaks.knee(decision)


@pytest.mark.parametrize("k", [3, 8])
def test_the_similarity_first_search_visits_what_the_literal_one_does(k):
    fitted, literal = (
        density.DPCSFSKNN(2, n_neighbors=k).fit(ROWS),
        neighbor_peaks.DPCSFSKNN(ROWS, k),
    )
    for i, working in enumerate(workings(fitted, "Search, to the end")):
        visited = literal.search(i, fitted.center_points_)[0]
        assert working.focus.links[:, 1].tolist() == visited[1:]
        assert ("no center" in working.text) == fitted.unreached_[i]


def test_cores_and_votes_are_those_of_the_literal_fuzzy_assignment():
    fitted, literal = density.FKNNDPC(3, n_neighbors=5).fit(ROWS), neighbor_peaks.FKNNDPC(ROWS, 5)
    literal.link(fitted.peaks_.order)
    labels, shown_for = literal.assign(fitted.center_points_), workings(fitted, "Clusters")
    w = 1 / (1 + np.array(literal.near))
    votes = np.zeros_like(D)
    np.put_along_axis(votes, np.array(literal.lists), w**2 / w.sum(axis=1, keepdims=True), axis=1)
    followers = [i for i in EVERYONE if "no vote" in shown_for[i].text]
    cores = np.setdiff1d(EVERYONE, literal.voted + followers)
    for turn, i in enumerate(literal.voted):
        earlier = np.array(literal.voted[:turn], dtype=int)
        cast = np.append(votes[i, cores], votes[earlier, i])
        totals = np.bincount(labels[np.append(cores, earlier)], cast)
        assert value_of(shown_for[i].result) == shown(totals.max())
        won = cast[(cast > 0) & (labels[np.append(cores, earlier)] == labels[i])]
        assert sorted(line(shown_for[i], "Vote")) == shown(sorted(won))
        rival = float(re.search(r"against (\S+)", shown_for[i].result)[1])
        assert rival == shown(np.delete(totals, labels[i]).max())
    grown = [i for i in cores if "Mean distance" in shown_for[i].result]
    assert grown and literal.voted
    for i in grown:
        ((giver, _),) = shown_for[i].focus.links
        assert D[giver, i] <= literal.mean[i] == shown(value_of(shown_for[i].result))


def merge_scores(fitted):
    steps = [step for step in fitted.steps() if step.title.startswith("Merging")]
    results = {int(step.title.split()[-1]): step.working(step.example()).result for step in steps}
    return {count: value_of(text) if " = " in text else 0 for count, text in results.items()}


@pytest.mark.parametrize("outliers", ["merge", "aside"])
@pytest.mark.parametrize("k", [3, 6])
def test_each_merge_shows_its_interaction(k, outliers):
    rows = np.vstack([ROWS, [[4, 0.1], [4.1, 0]]])
    scores = merge_scores(density.CPDDID(1, n_neighbors=k, outliers=outliers).fit(rows))
    expected = np.concatenate(merging.cpdd_id(rows, k, 1, outliers, None).stages)
    assert len(scores) > 5
    assert scores == shown({count: expected[-count] for count in scores})


def test_mutual_neighbors_and_each_merge_s_overlap():
    fitted, literal = density.MCMNN(1, n_neighbors=3).fit(ROWS), merging.mc_mnn(D, 3)
    centers = [i for i, w in enumerate(workings(fitted, "Centers")) if "it is a center" in w.result]
    assert centers == literal.centers
    scores = merge_scores(fitted)
    assert any(scores.values())
    assert scores == shown({count: literal.overlaps[-count] for count in scores})


def test_the_natural_neighbor_search_and_why_each_point_is_peeled():
    fitted, (lonely, votes) = density.SANBP().fit(ROWS), border_peeling.natural_neighbors(D)
    for k in (1, 2, 3):
        rounds = workings(fitted, f"Natural neighbors, round {k}")
        assert sum("still alone" in working.result for working in rounds) == lonely[k - 1]
    k, lists = len(lonely), common.neighbor_lists(D, len(D))
    layer = border_peeling.peel_and_link(D, k, votes).layer
    for number in range(1, layer.max() + 1):
        live, influence = (layer == 0) | (layer >= number), np.zeros(len(D))
        for j in np.flatnonzero(live):
            own = [i for i in lists[j] if live[i]][:k]
            influence[own[: votes[j]]] += np.exp(-((D[j, own[: votes[j]]] / D[j, own[-1]]) ** 2))
        for i, working in enumerate(workings(fitted, f"Peel {number}")):
            if live[i]:
                assert value_of(working.result) == shown(influence[i])
                limit = float(re.search(r"up to ([\d.]+),", working.result)[1])
                assert limit == shown(influence[layer == number].max())
                assert working.result.endswith("peeled.") == (layer[i] == number)


@pytest.mark.parametrize("name", sorted(set(density.METHODS) - {"AutoCluster"}))
@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_every_point_has_a_working_at_every_step(name):
    cases = [ROWS[:1], ROWS[:2], ROWS[:3], ROWS[::3, :1], ROWS[::2].round()]
    fits = [getattr(density, name)().fit(rows) for rows in cases]
    if fits[0].takes("metric"):
        fits.append(getattr(density, name)(metric="precomputed").fit(D[::3, ::3]))
    for fitted in fits:
        for step in fitted.steps():
            for point in {int(step.example()), *range(len(fitted.points_))}:
                working = step.working(point)
                assert f"#{point}" in working.text
                assert "nan" not in working.result

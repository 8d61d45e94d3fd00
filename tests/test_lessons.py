"""Do each lesson as a student would. Every figure in its answers must come out of that."""

import re
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from orangecontrib.density.core.shapes import SHAPES
from orangecontrib.density.headless import opened, settle
from orangecontrib.density.tutorials import EXAMPLES
from tests.data import same_partition
from tests.examples import check_example
from tests.widgets.driver import clusters_of

MANUAL = Path(__file__).parents[1] / "doc"
LESSONS, ANSWERS = ((MANUAL / f"{name}.md").read_text("utf-8") for name in ("lessons", "answers"))


class Student:
    def __init__(self, workflow):
        self.workflow = workflow
        self.widgets = {node.title: workflow.widget_for_node(node) for node in workflow.nodes}

    def set(self, title, **values):
        for setting, value in values.items():
            control = getattr(self.widgets[title].controls, setting)
            (control.setCurrentText if isinstance(value, str) else control.setValue)(value)
        settle(self.workflow)

    def choose(self, shape):
        self.widgets["Sample Shapes"].controls.shape.setCurrentIndex(list(SHAPES).index(shape))
        settle(self.workflow)

    def working(self, title, row=None):
        """Go to a step of Cluster Steps, and click a row."""
        steps = self.widgets["Cluster Steps"]
        steps.step_list.setCurrentRow([step.title for step in steps.steps].index(title))
        points = steps.clustering.dataset.points.of_row
        steps.panel.graph.select(points[[row - 1] if row else []])
        settle(self.workflow)
        return " ".join(f"{steps.caption.text()} {steps.working.toPlainText()}".split())

    def read(self, title, row, pattern):
        return re.search(pattern, self.working(title, row)).groups()

    def is_right(self, title):
        known = ~np.isnan((result := self.result(title)).table.Y)
        return adjusted_rand_score(result.table.Y[known], result.row_labels[known]) > 0.95

    def follow_advice(self, title):
        bar = self.widgets[title].advice_bar
        advice = bar.label.text()
        bar.button.click()
        settle(self.workflow)
        assert self.is_right(title)
        return advice

    def result(self, title):
        return self.widgets[title].clustering

    def count(self, title):
        return len(self.result(title).names)

    def scored(self, method):
        entries = self.widgets["Cluster Scores"].scored
        return next(entry for entry in entries if re.match(f"{method}($|[ ,])", entry.name))

    def score(self, method, key="ari"):
        return self.scored(method).values[key]


def what_density_is(student):
    def count_at(percent, **others):
        student.set("Density Levels", percent=percent, **others)
        return student.count("Density Levels")

    yield f"There is {count_at(95)} cluster at 95% and there are {count_at(90)} at 90%"
    yield f"There are {count_at(30)} islands"
    yield f"away and leave {count_at(30, min_samples=40)}."
    student.choose("Ring around blobs")
    count_at(50, min_samples=10)
    result = student.result("Density Levels")
    on_ring = result.table.Y == 0
    assert set(result.row_labels[on_ring]) == {-1}
    yield "At 50% the whole ring is under water"
    count_at(100)
    assert same_partition(student.result("Density Levels").row_labels, on_ring.astype(int))
    yield "At 100% the ring is whole, but the blobs have joined"


def noise_and_dbscan(student):
    student.set("Density Levels", percent=85)
    yield f"At 85% there are {student.count('Density Levels')} clusters"
    student.set("Density Levels", percent=100)
    yield f"at 100% there is {student.count('Density Levels')}:"
    student.set("DBSCAN", eps=0.1)  # which it moves to the nearest row's distance
    student.set("Density Levels", radius=student.widgets["DBSCAN"].eps)
    table = student.scored("DBSCAN").table
    cores = np.where(table.get_column("DBSCAN Core"), clusters_of(table), -1)
    assert same_partition(student.result("Density Levels").row_labels, cores)
    student.set("Density Levels", radius=0.1)
    theirs, ours = (student.score(method, "noise") for method in ("DBSCAN", "Density Levels"))
    yield f"noise is {theirs:.1%} against {ours:.1%}"
    student.set("DBSCAN", eps=0.25)
    yield f"At 0.25 shapes run together, which leaves {student.score('DBSCAN', 'clusters')} "
    student.set("DBSCAN", eps=0.05)
    count, noise = (student.score("DBSCAN", key) for key in ("clusters", "noise"))
    yield f"At 0.05 they break into {count}, and {noise:.0%} of the rows"
    before = student.score("Density Levels")
    student.set("Cluster Scores", noise="Left out")
    yield f"rises from {before:.2f} to {student.score('Density Levels'):.2f}"


def where_k_means_fails(student):
    def both(key="ari"):
        return [student.score(method, key) for method in ("k-Means", "Auto Cluster")]

    assert both() == pytest.approx([0, 1], abs=0.1)
    yield "About 0 for k-Means and about 1 for Auto Cluster"
    assert both("silhouette") == pytest.approx([0.4, 0], abs=0.05)
    yield "about 0.4 against 0.0"
    student.choose("Bridged blobs")
    assert min(both()) > 0.9
    yield "both score above 0.9"
    student.choose("No structure")
    yield "k-Means still returns {} clusters, and Auto Cluster finds {}.".format(*both("clusters"))


def reading_a_decision_graph(student):
    estimator, before = student.result("Decision Graph").estimator, student.score("DPC")
    centers = estimator.center_points_
    assert len(centers) == 5
    student.widgets["Decision Graph"].toggle(centers[estimator.peaks_.separation[centers].argmin()])
    student.set("Decision Graph")
    yield f"rises from {before:.2f} to {student.score('DPC'):.2f}"


def choosing_the_neighbors(student):
    sweep = student.widgets["Neighbor Sweep"].sweep
    good = (sweep.sizes >= 7) & (sweep.sizes <= 23)
    assert sweep.scores[good].min() >= 0.99
    assert sweep.scores[sweep.sizes < 7].min() < 0.9
    assert sweep.scores[sweep.sizes > 23].max() < 0.99
    yield "from 7 to 23 gives an ARI of at least 0.99"
    assert student.score("SNN-DPC") > 0.9
    yield "gets an ARI above 0.9"
    student.set("Neighbor Sweep", n_neighbors=40)
    yield f"The ARI is {student.score('SNN-DPC'):.2f}."


def comparing_the_methods(student):
    assert student.score("DPC") < 0.7
    assert min(map(student.score, ["CPDD-ID", "MC-MNN", "SANBP"])) > 0.9
    yield "below 0.7, while CPDD-ID, MC-MNN and SANBP are above 0.9"
    student.choose("Spirals")
    yield f"its ARI is {student.score('SANBP'):.2f}."
    student.choose("No structure")
    yield f"Auto Cluster finds {student.count('Auto Cluster')} cluster."
    others = [entry.values for entry in student.widgets["Cluster Scores"].scored[1:]]
    assert all(values["clusters"] > 1 and values["support"] < 0.5 for values in others)
    yield "their support is below 50%"


def shared_neighbors_and_the_knee(student):
    step = "Shared neighbors"
    other, shared, formula = student.read(step, 20, r"20 and (\d+) share (\d).* = (\S+ / .*?) Sh")
    ends = student.result("DPC-SNNACC").table.X[[19, int(other) - 1]]
    across, up = abs(ends[0] - ends[1])
    assert f"{np.hypot(across, up):.4g}" in student.working(step, 20)
    yield f"Rows 20 and {other} share {shared} neighbors"
    yield f"√({across:.2f}² + {up:.2f}²) = {np.hypot(across, up):.4g}. The similarity is {formula}."
    (last,) = student.read("The knee", None, r"is number (\d+)\..*: sharp")
    yield f"Bend number {last}, so there are {student.count('DPC-SNNACC')} centers"
    student.set("DPC-SNNACC", n_neighbors=5)
    assert ": not sharp" in student.working("The knee")
    yield f"Only {student.count('DPC-SNNACC')} clusters are left"
    student.set("DPC-SNNACC", n_neighbors=15)
    student.choose("Many blobs")
    yield f"finds all {student.count('DPC-SNNACC')} blobs"
    student.choose("Moons")
    assert "several density peaks" in student.follow_advice("DPC-SNNACC")


def the_similarity_first_search(student):
    (nearest,) = student.read("Neighbors", 11, r"first\. Row (\d+)")
    first, shared = student.read("Search, 1 link", 11, r"To (\d+) Shared (\d)")
    assert first != nearest
    yield f"Row {nearest} is nearest, but the search goes to row {first}, which shares {shared} "
    assert f"From 11 {first} {first} " in student.working("Search, 4 links", 11)
    links, center = student.read("Search, to the end", 11, r"(\d+) links.* center (\d+)")
    yield f"Two links leave row {first}."
    yield f"After {links} links it meets center {center}."
    student.choose("Ring around blobs")
    student.set("DPC-SFSKNN", n_neighbors=10)
    assert student.is_right("DPC-SFSKNN")
    student.set("DPC-SFSKNN", n_neighbors=5)
    assert not student.is_right("DPC-SFSKNN")
    yield f"search of {student.result('DPC-SFSKNN').estimator.unreached_.sum()} rows finds no"


def cuts_and_interaction(student):
    found = student.read("Curves and cuts", None, r"Feature (.) (.) .* in all (\d+) (\d+)")
    peaks = dict(zip(found[:2], found[2:], strict=True))
    (boxes,) = student.read("Sub-clusters", None, r"gives (\d+)")
    yield "There are {x} peaks along x and {y} along y".format(**peaks)
    yield f"only {boxes} hold a point"
    (formula,) = student.read("Merging to 3", 12, r"B\) = (.*?) Pairs")
    yield f"The similarity is {formula}."
    student.choose("Spirals")
    student.set("CPDD-ID", n_neighbors=10)
    assert student.is_right("CPDD-ID")
    yield f"There are {student.result('CPDD-ID').estimator.tree_.n_leaves} boxes"
    student.set("CPDD-ID", n_neighbors=40)
    assert not student.is_right("CPDD-ID")


def mutual_neighbors(student):
    rounds = [f"Mutual neighbors, round {number}" for number in (1, 2, 3)]
    alone = [student.read(title, 15, r"alone: (\d+).* still alone")[0] for title in rounds]
    yield "Alone are {}, then {}, then {} points".format(*alone)
    (k,) = student.read("Centers", None, r"(\d) of \1\. So it is a center")
    (n_mutual,) = student.read("Centers", 15, r"(\d) of \d\. A center needs")
    yield f"All {k} neighbors of the example list it too. Of those of row 15, only {n_mutual} does"
    student.choose("Moons")
    pieces = student.result("MC-MNN").estimator.tree_.n_leaves
    (formula,) = student.read("Merging to 14", None, r"size = (.*?) Points")
    yield f"There are {pieces} sub-clusters"
    yield f"The overlap is {formula}."
    assert student.is_right("MC-MNN")
    yield "from {} to {}.".format(*student.read("Where to stop", None, r"from (\S+) to (\S+)\. "))


def natural_neighbors_and_peeling(student):
    last, patience = student.read("The search ends", None, r"round (\d+).* for (\d+) rounds")
    yield f"At round {last}: the number of points alone has not changed for {patience} rounds"
    pattern = (
        r"up to (\S+), so it is peeled\. Row (\d+) Distance (\S+) Its radius (\S+) Gives (\S+)"
    )
    limit, giver, distance, radius, gift = student.read("Peel 1", 15, pattern)
    yield f"Only row {giver} gives it density: exp(−({distance} / {radius})²) = {gift}."
    yield f"takes all up to {limit}."
    student.choose("Touching blobs")
    assert student.is_right("SANBP")
    yield f"The automatic {student.result('SANBP').estimator.n_peels_} peels part all 7 blobs"
    student.set("SANBP", n_peels=1)
    yield f"there are {student.count('SANBP')} clusters"
    student.widgets["SANBP"].peels.automatic.click()
    student.choose("Moons")
    assert "cores fall into pieces" in student.follow_advice("SANBP")


def a_published_result(student):
    def scores(method, *keys):
        return [student.score(method, key) for key in keys]

    text = "NMI is {:.3f}, AMI is {:.3f} and Accuracy is {:.3f}"
    yield text.format(*scores("DPC", "nmi", "ami", "accuracy"))
    student.set("Cluster Scores", nmi_average="Geometric", ami_average="Maximum")
    text = "gives {:.3f} and {:.3f}. The paper's accuracy is *Purity*, {:.3f}"
    yield text.format(*scores("DPC", "nmi", "ami", "purity"))
    for method in ("DPC", "DPC-SNNACC"):
        printed = re.search(rf"\| {method} \|(.*)\|", LESSONS)[1].split("|")
        found = scores(method, "nmi", "ami", "ari", "f_measure", "purity", "fmi")
        assert found == pytest.approx(list(map(float, printed)), abs=2e-4)
    assert "finds 2 groups" in student.widgets["DPC-SNNACC"].advice.text
    before = scores("DPC-SNNACC", "clusters", "ari")
    student.set("DPC-SNNACC", n_neighbors=10)
    text = "The {0} clusters become {2}, and the ARI falls from {1:.2f} to {3:.2f}"
    yield text.format(*before, *scores("DPC-SNNACC", "clusters", "ari"))


WORK = [
    what_density_is,
    noise_and_dbscan,
    where_k_means_fails,
    reading_a_decision_graph,
    choosing_the_neighbors,
    comparing_the_methods,
    shared_neighbors_and_the_knee,
    the_similarity_first_search,
    cuts_and_interaction,
    mutual_neighbors,
    natural_neighbors_and_peeling,
    a_published_result,
]


@pytest.mark.parametrize(("number", "work"), list(enumerate(WORK, 1)))
def test_every_figure_of_the_answers_is_what_a_student_gets(qapp, number, work):
    with opened(next(path for path in EXAMPLES if f"lesson-{number:02}-" in path.name)) as workflow:
        settle(workflow)
        check_example(workflow)
        phrases = list(work(Student(workflow)))
    section = ANSWERS.split("\n## ")[number]
    text = " ".join(re.sub(r"^\d+\. ", "", section, flags=re.MULTILINE).split())
    assert not [phrase for phrase in phrases if phrase not in text]
    for phrase in phrases:
        text = text.replace(phrase, "")
    assert not re.findall(r"\d+", text), "a figure is not checked"


def test_the_lessons_fill_two_classes_and_have_an_answer_to_each_question():
    minutes = list(map(int, re.findall(r"\*(\d+) minutes", LESSONS)))
    assert sum(minutes[:6]) == sum(minutes[6:]) == 90
    numbered = re.compile(r"^(?:## \d+\..*|\d\.)", re.MULTILINE)
    assert numbered.findall(LESSONS) == numbered.findall(ANSWERS)

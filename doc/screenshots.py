"""Regenerate the images of the manual from the real widgets and the real canvas.

xvfb-run -s "-screen 0 1366x768x24" python doc/screenshots.py [--dark] [--into FOLDER]
"""

import argparse
import os
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from AnyQt.QtCore import QRectF, Qt
from AnyQt.QtGui import QImage, QPainter
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QApplication, QTabWidget, QWidget
from Orange.data import ContinuousVariable, Domain, StringVariable, Table
from orangecanvas import styles
from orangecanvas.document.schemeedit import SchemeEditWidget
from PIL import Image
from sklearn.feature_extraction.text import CountVectorizer

from orangecontrib.density.headless import opened, settle, widget_registry
from orangecontrib.density.tutorials import EXAMPLES

# The shape on which each widget is pictured, in the workflow that compares them all.
SHAPES = {
    "Auto Cluster": "Shapes in noise",
    "Density Peaks": "Unbalanced sizes",
    "SNN-DPC": "Bridged blobs",
    "DPC-SNNACC": "Moons",
    "DPC-SFSKNN": "Ring around blobs",
    "CPDD-ID": "Spirals",
    "MC-MNN": "Many blobs",
    "SANBP": "Touching blobs",
    "Cluster Scores": "Ring around blobs",
    "Sample Shapes": "Spirals",
}
OPENINGS = ("Hello", "Good morning", "Dear team", "Hi there", "Sorry to write again")
ENDINGS = ("Please help.", "Thank you.", "What can I do?", "Please call me.", "")
TOPICS = (
    "my parcel is late, the courier lost my parcel, the tracking shows no delivery, "
    "the courier missed the delivery, the parcel has no tracking, the delivery is late",
    "my card was charged twice, the invoice shows a wrong amount, I want a refund to my card, "
    "the refund is not on the invoice, I was charged a wrong amount, the invoice came twice",
    "I forgot my password, my account is locked, the login rejects my password, "
    "I cannot reset my account, the login is locked, the password reset fails",
    "the jacket is too small, I need a larger size, the sleeves of the jacket are short, "
    "can I exchange the size, the sleeves are too small, I want to exchange the jacket",
    "the lamp arrived broken, the glass has a crack, the box was crushed, "
    "the lamp has a crack, the glass is broken, the lamp lay loose in the box",
)


def widgets_of(workflow: Any) -> dict[str, Any]:
    settle(workflow)
    return {node.title: workflow.widget_for_node(node) for node in workflow.nodes}


def picture_of(widget: QWidget) -> QImage:
    widget.show()
    QTest.qWait(700)  # for the status bar to fade in
    image = widget.grab().toImage()
    widget.hide()
    return image


def save(image: QImage, folder: Path, name: str) -> None:
    """A palette makes the file a third of the size."""
    rgb = image.convertToFormat(QImage.Format_RGBX8888)
    pixels = rgb.constBits().asstring(rgb.sizeInBytes())
    full = Image.frombytes("RGBX", (rgb.width(), rgb.height()), pixels).convert("RGB")
    small = full.quantize(method=Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
    small.save(folder / f"{name.lower().replace(' ', '-')}.png", optimize=True)


def example(words: str) -> Any:
    return opened(next(path for path in EXAMPLES if words in path.name))


def workflow_above(workflow: Any, widget: QWidget) -> QImage:
    """Draw the canvas with one of its widgets below."""
    canvas = SchemeEditWidget()
    canvas.setRegistry(widget_registry())
    canvas.setScheme(workflow)
    picture_of(canvas)
    below, area = picture_of(widget), canvas.scene().itemsBoundingRect().adjusted(-10, -10, 10, 10)
    image = QImage(below.width(), int(area.height()) + below.height(), QImage.Format_RGB32)
    image.fill(Qt.white)
    painter = QPainter(image)
    painter.setRenderHint(QPainter.Antialiasing)
    left = (below.width() - area.width()) / 2
    canvas.scene().render(painter, QRectF(left, 0, area.width(), area.height()), area)
    painter.drawImage(0, int(area.height()), below)
    painter.end()
    return image


def open_tab(widget: QWidget, title: str) -> None:
    tabs = widget.findChild(QTabWidget)
    tabs.setCurrentIndex([tabs.tabText(place) for place in range(tabs.count())].index(title))


def messages() -> Table:
    """Made-up messages to a shop, as Preprocess Text and Bag of Words leave them."""
    random, texts = np.random.RandomState(0), []
    for phrases in TOPICS * 50:
        told = " and ".join(random.choice(phrases.split(", "), 2, replace=False))
        texts.append(f"{random.choice(OPENINGS)}, {told}. {random.choice(ENDINGS)}")
    words = CountVectorizer(stop_words="english")
    counts = words.fit_transform(texts).astype(float)
    features = list(map(ContinuousVariable, words.get_feature_names_out()))
    domain = Domain(features, metas=[StringVariable("Message")])
    return Table.from_numpy(domain, counts, metas=np.array(texts, dtype=object)[:, None])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--dark", action="store_true", help="to check the dark theme")
    parser.add_argument("--into", type=Path, default=Path(__file__).parent / "images")
    arguments = parser.parse_args()
    folder = arguments.into
    folder.mkdir(exist_ok=True)
    application = QApplication(["screenshots"])
    application.setStyle("Fusion")
    if arguments.dark:
        application.setPalette(styles.breeze_dark())

    def shoot(workflow: Any, title: str, name: str = "") -> None:
        save(picture_of(widgets_of(workflow)[title]), folder, name or title)

    with example("comparing") as workflow:
        shoot(workflow, "Cluster Scores", "Cluster Pictures")
        widgets_of(workflow)["Cluster Scores"].controls.show_pictures.click()
        widgets_of(workflow)["Cluster Scores"].controls.all_scores.click()
        for name, shape in SHAPES.items():
            shapes = widgets_of(workflow)["Sample Shapes"].controls.shape
            shapes.setCurrentIndex(shapes.findText(shape, Qt.MatchStartsWith))
            shoot(workflow, name)
    with example("decision-graph") as workflow:
        shoot(workflow, "Decision Graph")
        peaks = widgets_of(workflow)["Density Peaks"]
        link, clustering = peaks.panel.graph, peaks.clustering
        link.select(np.flatnonzero(clustering.labels == 2))
        link.point_at(int(clustering.estimator.peaks_.ranking[1]))
        shoot(workflow, "Density Peaks", "Plots")
    with example("choosing-the-neighbors") as workflow:
        shoot(workflow, "Neighbor Sweep")
    with example("the-knee") as workflow:
        widgets_of(workflow)["Cluster Steps"].step_list.setCurrentRow(1)
        shoot(workflow, "Cluster Steps")
    with example("what-density-is") as workflow:
        shoot(workflow, "Density Levels")
    with example("curves") as workflow:
        shoot(workflow, "Auto Cluster", "Auto Cluster views")
        open_tab(widgets_of(workflow)["Cluster Profiles"], "Curves")
        shoot(workflow, "Cluster Profiles", "Curves")
    with example("survey") as workflow:
        shoot(workflow, "Cluster Profiles", "Survey")
        widget = widgets_of(workflow)["Auto Cluster"]
        widget.set_data(messages())
        widget.handleNewSignals()
        open_tab(widgets_of(workflow)["Cluster Profiles"], "In Words")
        shoot(workflow, "Cluster Profiles", "Documents")
    with example("places") as workflow:
        shoot(workflow, "Density Levels", "Places")
    with example("segments") as workflow:
        columns = widgets_of(workflow)["Auto Cluster"].columns
        columns.button.click()
        save(picture_of(columns), folder, "Columns")
        widgets_of(workflow)["Cluster Profiles"].buttons["Suggest Names"].click()
        shoot(workflow, "Cluster Profiles")
    with example("you-mean") as workflow:
        guided = widgets_of(workflow)["Guided Cluster"]
        for _ in range(12):
            guided.answer(
                str(guided.data[guided.clustering.dataset.point_rows[guided.point]]["type"])
            )
            settle(workflow)
        shoot(workflow, "Guided Cluster")
    with example("first-clustering") as workflow:
        profiles = widgets_of(workflow)["Cluster Profiles"]
        save(workflow_above(workflow, profiles), folder, "workflow")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as profile:  # none of the user's own Orange settings
        os.environ.update({f"XDG_{part}_HOME": profile for part in ("CONFIG", "DATA", "CACHE")})
        main()

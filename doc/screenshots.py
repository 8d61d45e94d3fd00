"""Regenerate the images of the manual from the real widgets and the real canvas.

xvfb-run -s "-screen 0 1366x768x24" python doc/screenshots.py [--dark] [--into FOLDER]
"""

import argparse
import os
import tempfile
from calendar import month_abbr
from pathlib import Path
from typing import Any

import numpy as np
from AnyQt.QtCore import QRectF, Qt
from AnyQt.QtGui import QImage, QPainter
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QApplication, QWidget
from Orange.data import ContinuousVariable, Domain, Table
from orangecanvas import styles
from orangecanvas.document.schemeedit import SchemeEditWidget
from PIL import Image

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


def shops() -> Table:
    """Generated monthly sales of shops of any size, in three kinds of season."""

    rng, peaks = np.random.default_rng(0), np.repeat([3, 6, 11], [110, 80, 60])
    seasons = 0.4 * np.cos((np.arange(12) - peaks[:, None]) * np.pi / 6)
    sales = rng.lognormal(6, 1, (len(peaks), 1)) * rng.lognormal(seasons, 0.12)
    return Table.from_numpy(Domain(list(map(ContinuousVariable, month_abbr[1:]))), sales.round())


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
    with example("mixed-table") as workflow:
        columns = widgets_of(workflow)["Auto Cluster"].columns
        columns.button.click()
        save(picture_of(columns), folder, "Columns")
    with example("first") as workflow:
        widget = widgets_of(workflow)["Auto Cluster"]
        widget.set_data(shops())
        widget.handleNewSignals()
        settle(workflow)
        save(picture_of(widget), folder, "Auto Cluster views")
    with example("segments") as workflow:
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
    with example("k-means") as workflow:
        save(workflow_above(workflow, widgets_of(workflow)["Auto Cluster"]), folder, "workflow")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as profile:  # none of the user's own Orange settings
        os.environ.update({f"XDG_{part}_HOME": profile for part in ("CONFIG", "DATA", "CACHE")})
        main()

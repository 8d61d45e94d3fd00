import ast

import numpy as np
import pytest

from orangecontrib.density.core.shapes import SHAPES, make_shape
from orangecontrib.density.widgets.owsampleshapes import OWSampleShapes


@pytest.fixture
def ui(drive):
    return drive(OWSampleShapes)


def test_every_shape_is_sent_and_drawn(ui):
    for name, shape in SHAPES.items():
        ui.choose("shape", f"{name} (for {shape.suits})" if shape.suits else name)
        table, (rows, labels) = ui.output(), make_shape(name, 600)
        assert table.name == name
        assert np.array_equal(table.X, rows)
        assert np.array_equal(np.nan_to_num(table.Y, nan=-1), labels)
        assert np.array_equal(
            ui.widget.plot.dots.labels, labels[ui.widget.panel.dataset.point_rows]
        )
        assert ui.widget.caption.text() == shape.description


def test_typed_values_give_the_same_sample_after_reopening(ui, drive):
    for setting, text in [("n_rows", "250"), ("noise", "1"), ("seed", "7")]:
        ui.type_into(getattr(ui.widget.controls, setting), text)
    expected = make_shape("Round groups", 250, 1, 7)[0]
    assert np.array_equal(ui.output().X, expected)
    ui = drive(OWSampleShapes, **ast.literal_eval(repr(ui.settings)))
    assert np.array_equal(ui.output().X, expected)


def test_tooltip_and_report(ui):
    table = ui.output()
    position = ui.show().scene_position(ui.widget.plot, *table.X[4])
    assert f"Row 5<br>Group: {table[4].get_class()}" in ui.widget.figure.tooltip_at(position)
    ui.widget.create_report_html()
    assert "Round groups" in ui.widget.report_html
    assert "<img" in ui.widget.report_html

import ast

import numpy as np
import pytest
from AnyQt.QtCore import QPointF, Qt
from Orange.widgets.tests.base import WidgetTest
from Orange.widgets.tests.utils import simulate

from orangecontrib.density.core.shapes import SHAPES, make_shape
from orangecontrib.density.widgets.owsampleshapes import OWSampleShapes


class TestSampleShapes(WidgetTest):
    @pytest.fixture(autouse=True)
    def _keyboard(self, qtbot):
        self.qtbot = qtbot

    def setUp(self):
        self.widget = self.create_widget(OWSampleShapes)

    def output(self):
        return self.get_output(self.widget.Outputs.data, widget=self.widget)

    def test_every_shape_is_sent_and_drawn(self):
        for name, shape in SHAPES.items():
            simulate.combobox_activate_item(self.widget.controls.shape, name)
            table, (rows, labels) = self.output(), make_shape(name, 600)
            assert table.name == name
            assert np.array_equal(table.X, rows)
            assert np.array_equal(np.nan_to_num(table.Y, nan=-1), labels)
            assert np.array_equal(self.widget.plot.dots.labels, labels)
            assert self.widget.caption.text() == shape.description

    def test_typed_values_give_the_same_sample_after_reopening(self):
        for setting, text in [("n_rows", "250"), ("noise", "1"), ("seed", "7")]:
            box = getattr(self.widget.controls, setting)
            box.selectAll()
            self.qtbot.keyClicks(box, text)
            self.qtbot.keyClick(box, Qt.Key_Enter)
        expected = make_shape("Moons", 250, 1, 7)[0]
        assert np.array_equal(self.output().X, expected)
        stored = self.widget.settingsHandler.pack_data(self.widget)
        self.widget = self.create_widget(OWSampleShapes, ast.literal_eval(repr(stored)))
        assert np.array_equal(self.output().X, expected)

    def test_tooltip_and_report(self):
        table = self.output()
        self.widget.show()
        self.widget.grab()
        position = self.widget.plot.vb.mapViewToScene(QPointF(*table.X[4]))
        assert f"Row 5<br>{table[4].get_class()}" in self.widget.figure.tooltip_at(position)
        self.widget.create_report_html()
        assert "Moons" in self.widget.report_html
        assert "<img" in self.widget.report_html

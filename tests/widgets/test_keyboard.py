"""Numbers and keys, on keyboards other than an American PC's."""

import ast
import re
from pathlib import Path
from runpy import run_path

import pytest
from AnyQt.QtCore import QLocale
from AnyQt.QtWidgets import QAbstractSpinBox
from orangecanvas.utils import name_lookup

from orangecontrib.density.headless import widget_registry
from orangecontrib.density.widgets import keyboard
from orangecontrib.density.widgets.keyboard import DecimalSpin, WholeSpin
from orangecontrib.density.widgets.owsampleshapes import OWSampleShapes

PACKAGE = Path(keyboard.__file__).parents[1]


def typed(drive, box, locale, text):
    box.setLocale(QLocale(locale))
    box.setKeyboardTracking(False)
    drive(OWSampleShapes).type_into(box, text)
    return box.value()


@pytest.mark.parametrize("locale", ["de_DE", "en_US", "fr_FR", "de_CH"])
def test_a_point_or_a_comma_starts_the_decimals(drive, locale):
    box = DecimalSpin(maximum=1e9, decimals=3, prefix="Period: ")
    numbers = {"1.5": 1.5, "2,5": 2.5, "0,125": 0.125, "1.250": 1.25, ".5": 0.5, "365.25": 365.25}
    assert {text: typed(drive, box, locale, text) for text in numbers} == numbers


@pytest.mark.parametrize(("locale", "number"), [("en_US", 1440), ("de_DE", 1.44)])
def test_a_comma_before_three_digits_means_what_it_does_in_the_language(drive, locale, number):
    assert typed(drive, DecimalSpin(maximum=1e9, decimals=3), locale, "1,440") == number


@pytest.mark.parametrize("locale", ["de_DE", "en_US"])
def test_a_whole_number_loses_its_decimals_and_keeps_its_thousands(drive, locale):
    box = WholeSpin(maximum=5_000_000)
    numbers = {"1.5": 1, "2,5": 2, "100.000": 100_000, "1,000,000": 1_000_000, "1x2": 12}
    assert {text: typed(drive, box, locale, text) for text in numbers} == numbers


def test_every_numeric_field_reads_numbers_so(drive):
    kinds = set()
    for description in widget_registry().widgets("Density Clustering"):
        widget = drive(name_lookup(description.qualified_name)).widget
        kinds |= set(map(type, widget.findChildren(QAbstractSpinBox)))
    assert kinds == {WholeSpin, DecimalSpin}


def test_a_mac_has_its_own_names_for_the_keys(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("sys.platform", "darwin")
        names = run_path(keyboard.__file__)
    assert (names["CTRL"], names["ALT"]) == ("⌘", "Option")


def test_no_widget_spells_out_a_key_that_a_mac_lacks():
    for path in set(PACKAGE.rglob("*.py")) - {Path(keyboard.__file__)}:
        nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        texts = [str(n.value) for n in nodes if isinstance(n, ast.Constant) and n not in docstrings]
        assert not re.findall(r"\b(?:Ctrl|Alt)\b", " ".join(texts)), f"{path}: use CTRL or ALT"


def test_the_manual_and_the_examples_name_a_macs_key_too():
    for path in [*(Path(__file__).parents[2] / "doc").rglob("*.md"), *PACKAGE.rglob("*.ows")]:
        text = " ".join(path.read_text("utf-8").split())
        assert not re.findall(r"\bCtrl\b(?!.{0,20}⌘)|\bAlt\b(?!.{0,20}Option)", text), path

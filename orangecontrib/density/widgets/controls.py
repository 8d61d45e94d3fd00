"""Controls that Orange's `gui` module lacks. They store plain values, by name."""

from collections.abc import Callable, Mapping
from html import escape

from AnyQt.QtCore import QSignalBlocker, Qt
from AnyQt.QtGui import QFont
from AnyQt.QtWidgets import (
    QButtonGroup,
    QComboBox,
    QFormLayout,
    QGridLayout,
    QLabel,
    QRadioButton,
    QSizePolicy,
    QWidget,
)
from Orange.widgets import gui
from Orange.widgets.widget import OWWidget

from ..algorithms.selection import USUAL_RANGE
from ..preprocess.options import SCALINGS
from .keyboard import DecimalSpin, WholeSpin

SCALING_LABELS = {name: words.capitalize() for name, words in SCALINGS.items()}
CHOICE_TIP = "Automatic tries {} to {} and takes the best supported clusters.".format(*USUAL_RANGE)
SCALING_TIP = (
    "Automatic also leaves out keys, sets mistyped values aside and compresses long tails.\n"
    "Without scaling, the column with the largest numbers decides the clusters."
)
MAX_CLUSTERS = 9_999
MAX_NEIGHBORS = 500


def form_box(parent: QWidget, title: str) -> QFormLayout:
    """Add a titled box and return its two-column layout."""
    form = QFormLayout(fieldGrowthPolicy=QFormLayout.AllNonFixedFieldsGrow)
    gui.widgetBox(parent, title, orientation=form)
    return form


def plain_label(parent: QWidget, bold: bool = False) -> QLabel:
    """Add a wrapping label that never reads its text as HTML."""
    label = QLabel(wordWrap=True, textFormat=Qt.PlainText)
    label.setSizePolicy(QSizePolicy.Ignored, QSizePolicy.Preferred)
    if bold:  # not by a style sheet, which keeps the old colors when the theme changes
        font = QFont()
        font.setBold(True)
        label.setFont(font)
    parent.layout().addWidget(label)
    return label


def plain_tooltip(*lines: str) -> str:
    """Qt would read plain text that looks like HTML as HTML."""
    text = "<br>".join(map(escape, filter(None, lines)))
    return text and f"<qt>{text}</qt>"


def narrow_combo(tooltip: str, activated: Callable[[int], None]) -> QComboBox:
    """Return an empty combo box that long names of columns will not widen."""
    combo = QComboBox(toolTip=tooltip, minimumContentsLength=10, activated=activated)
    combo.setSizeAdjustPolicy(QComboBox.AdjustToMinimumContentsLengthWithIcon)
    return combo


def named_combo(
    widget: OWWidget,
    setting: str,
    labels: Mapping[str, str],
    callback: Callable[[], None],
    tooltip: str = "",
) -> QComboBox:
    """Return a combo box that shows the values of `labels` and stores the key in `setting`."""
    combo, names = QComboBox(toolTip=tooltip), list(labels)
    combo.addItems(labels.values())
    if getattr(widget, setting) not in names:
        setattr(widget, setting, names[0])
    combo.setCurrentIndex(names.index(getattr(widget, setting)))

    def choose(index: int) -> None:
        setattr(widget, setting, names[index])
        callback()

    combo.currentIndexChanged.connect(choose)
    setattr(widget.controls, setting, combo)
    return combo


def spin(
    widget: OWWidget,
    setting: str,
    limits: tuple[float, float],
    callback: Callable[[], None],
    tooltip: str = "",
    decimals: int = 0,
) -> WholeSpin | DecimalSpin:
    """Return a spin box for `setting` that waits until a typed number is complete."""
    box = DecimalSpin(decimals=decimals, singleStep=0.1) if decimals else WholeSpin()
    box.setRange(*limits)
    box.setValue(getattr(widget, setting))
    box.setToolTip(tooltip)
    box.setAlignment(Qt.AlignRight)
    box.setKeyboardTracking(False)

    def store(value: float) -> None:
        setattr(widget, setting, value)
        callback()

    box.valueChanged.connect(store)
    setattr(widget.controls, setting, box)
    return box


class AutoOrFixed:
    """A box with one choice: a number that the method finds, or the one typed, or a further way.

    The number lives in `setting` and the choice in `auto_<setting>`, so neither erases the other.
    """

    def __init__(
        self,
        widget: OWWidget,
        title: str,
        setting: str,
        limits: tuple[float, float],
        callback: Callable[[], None],
        tooltip: str,
        decimals: int = 0,
    ) -> None:
        self._widget, self.setting, self._callback = widget, setting, callback
        self.automatic, self.fixed = QRadioButton("Automatic"), QRadioButton("Fixed:")
        self.found = QLabel(alignment=Qt.AlignRight | Qt.AlignVCenter)
        self.spin = spin(widget, setting, limits, lambda: self.pick(self.fixed), decimals=decimals)
        self.box = gui.widgetBox(widget.controlArea, title, orientation=QGridLayout())
        self.box.setToolTip(tooltip)
        self._ways: dict[QRadioButton, tuple[str, bool, QWidget | None]] = {}
        self._group = QButtonGroup(self.box)
        self._lay_out()
        self._group.buttonToggled.connect(self._store)

    @property
    def value(self) -> int | None:
        """The typed number, or None for automatic."""
        automatic = getattr(self._widget, f"auto_{self.setting}")
        return None if automatic else getattr(self._widget, self.setting)

    def add_way(
        self, label: str, setting: str, value: bool, tooltip: str, beside: QWidget | None = None
    ) -> QRadioButton:
        """Offer another way, which gives `setting` this value. Automatic takes it back."""
        button = QRadioButton(label, toolTip=tooltip)
        self._ways[button] = setting, value, beside
        setattr(self._widget.controls, setting, button)
        with QSignalBlocker(self._group):
            self._lay_out()
        return button

    def _lay_out(self) -> None:
        chosen = self.automatic
        for button, (setting, value, _) in self._ways.items():
            chosen = button if getattr(self._widget, setting) == value else chosen
        besides = {button: beside for button, (*_, beside) in self._ways.items()}
        rows = {self.automatic: None, **besides, self.fixed: self.spin}
        for row, (button, beside) in enumerate(rows.items()):
            self._group.addButton(button)
            self.box.layout().addWidget(button, row, 0)
            if beside:
                self.box.layout().addWidget(beside, row, 1)
        # The number that was found stands beside the way that finds it.
        self.box.layout().addWidget(self.found, 0 if rows[chosen] else list(rows).index(chosen), 1)
        self.found.setVisible(not rows[chosen])
        (chosen if self.value is None else self.fixed).setChecked(True)

    def _store(self, chosen: QRadioButton, is_on: bool) -> None:
        """A later way overrides the earlier ones, and Fixed all, so those keep their settings."""
        if not is_on:
            return
        setattr(self._widget, f"auto_{self.setting}", chosen is not self.fixed)
        for button, (setting, value, _) in reversed(self._ways.items()):
            if chosen is not self.fixed:
                setattr(self._widget, setting, value == (button is chosen))
            if button is chosen:
                break
        self._lay_out()
        self._callback()

    def show_found(self, value: float | None) -> None:
        self.found.setText(f"{value:.4g}" if value else "")

    def show_used(self, value: float | None) -> None:
        """Show a value that a run used, if that run chose it."""
        self.show_found(value if self.value is None else None)

    def fix(self, value: int) -> None:
        """Act as if the user had typed `value`."""
        if value == self.spin.value():
            self.fixed.setChecked(True)
        self.spin.setValue(value)

    def set_quietly(self, value: int | None) -> None:
        """Fix a value, or go back to Automatic, without calling back."""
        callback, self._callback = self._callback, lambda: None
        self.fix(value) if value else self.automatic.setChecked(True)
        self._callback = callback

    def pick(self, button: QRadioButton) -> None:
        """Take a way whose number was just typed."""
        if button.isChecked():
            self._callback()
        button.setChecked(True)

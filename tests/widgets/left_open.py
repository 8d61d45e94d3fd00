"""Leave every widget open at exit, and print the functions of ours that run from then on."""

import atexit
import os
import sys
from inspect import CO_GENERATOR

from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QApplication
from Orange.data import Table
from orangecanvas.utils import name_lookup

from orangecontrib.density import __path__ as package
from orangecontrib.density.headless import widget_registry
from orangecontrib.density.widgets.owautocluster import OWAutoCluster
from orangecontrib.density.widgets.owdensitypeaks import OWDensityPeaks
from orangecontrib.density.widgets.plots.plot import close_figures
from tests.widgets.driver import Driver


class Bot:
    def waitUntil(self, done, timeout):
        while not done():
            QTest.qWait(10)


def name_ours(frame, event, _, folder=package[0], write=os.write, generator=CO_GENERATOR):
    code = frame.f_code
    # Python itself closes generators, and no error in that can abort it.
    if event == "call" and code.co_filename.startswith(folder) and not code.co_flags & generator:
        write(1, f"{code.co_qualname}\n".encode())


if __name__ == "__main__":
    application = QApplication([])
    source = Driver(Bot(), OWDensityPeaks, {}).send(Table("iris")[::3])
    drivers = []
    for description in widget_registry().widgets("Density Clustering"):
        drivers.append(driver := Driver(Bot(), name_lookup(description.qualified_name), {}))
        driver.widget.show()
        for signal in driver.widget.get_signals("inputs")[:1]:
            value = source.output() if signal.type is Table else source.widget.clustering
            driver.send(value, signal.name, key=0)
        driver.wait().widget.grab()
    drivers.append(Driver(Bot(), OWAutoCluster, {}).send(Table("iris")))  # and never shown
    QTest.qWait(10)
    print("exit", flush=True)
    atexit.unregister(close_figures)
    atexit.register(sys.setprofile, name_ours)
    atexit.register(close_figures)  # the last comes first

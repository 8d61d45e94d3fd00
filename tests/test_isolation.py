"""No test may read or change the settings of the Orange that the developer uses."""

import os
from pathlib import Path

from tests.process import python

PLACES = """
import Orange.canvas.config, orangecanvas.config, orangewidget.settings
from AnyQt.QtCore import QSettings
from Orange.misc import environ

Orange.canvas.config.Config().init()
assert QSettings().value("startup/check-updates") == "false"
print(QSettings().fileName(), orangewidget.settings.widget_settings_dir(), sep="\\n")
print(Orange.canvas.config.log_dir())
for module in (environ, orangecanvas.config):
    print(module.data_dir(), module.cache_dir(), sep="\\n")
"""


def check(printed):
    places = [Path(line).resolve() for line in printed.splitlines()]
    profile = Path(os.environ["DENSITY_PROFILE"]).resolve()
    assert [place.is_relative_to(profile) for place in places] == [True] * 7, places


def test_orange_keeps_to_a_temporary_folder(qapp, capsys):
    exec(PLACES)
    check(capsys.readouterr().out)


def test_so_does_orange_in_another_process():
    done = python("-c", PLACES)
    assert done.returncode == 0, done.stderr
    check(done.stdout)

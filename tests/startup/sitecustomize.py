"""Keep Orange in the folder that DENSITY_PROFILE names, away from the developer's own settings.

conftest.py runs this, and puts its folder on the path, so every Python that a test starts does too.
"""

import os
import site
import sys
from pathlib import Path

PROFILE = Path(os.environ["DENSITY_PROFILE"])


class BeforeOrange:
    """On Windows and macOS, Qt asks the system for its folders, whatever the environment says.

    This waits for an import of Orange, since some tests check that Qt is not loaded.
    """

    def find_spec(self, name, *_):
        if name in ("Orange", "orangecanvas", "orangewidget"):
            sys.meta_path = [finder for finder in sys.meta_path if finder is not self]
            from AnyQt.QtCore import QSettings, QStandardPaths

            QSettings.setDefaultFormat(QSettings.IniFormat)  # not the registry
            QSettings.setPath(QSettings.IniFormat, QSettings.UserScope, str(PROFILE))
            QStandardPaths.writableLocation = lambda kind: PROFILE.as_posix()


sys.meta_path.insert(0, BeforeOrange())
os.environ["PYTHONUSERBASE"] = site.getuserbase()  # packages stay where they are
for name in ("HOME", "APPDATA", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"):
    os.environ[name] = str(PROFILE)
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if hasattr(os, "geteuid") and os.geteuid() == 0:  # Qt's web engine refuses root otherwise
    os.environ.setdefault("QTWEBENGINE_DISABLE_SANDBOX", "1")

# The canvas must not go online.
if not (PROFILE / "biolab.si").exists():
    (PROFILE / "biolab.si").mkdir()
    (PROFILE / "biolab.si" / "Orange.ini").write_text(
        "[startup]\ncheck-updates=false\n"
        "[notifications]\ncheck-notifications=false\n"
        "[reporting]\nsend-statistics=false\n"
    )

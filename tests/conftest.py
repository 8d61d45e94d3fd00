import os
import re
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Before Qt or Orange load: no window, and none of the developer's own Orange settings.
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
_profile = tempfile.TemporaryDirectory(prefix="orange-density-")
for _name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"):
    os.environ[_name] = _profile.name
# The canvas must not go online.
Path(_profile.name, "biolab.si").mkdir()
Path(_profile.name, "biolab.si", "Orange.ini").write_text(
    "[startup]\ncheck-updates=false\n"
    "[notifications]\ncheck-notifications=false\n"
    "[reporting]\nsend-statistics=false\n"
)
if hasattr(os, "geteuid") and os.geteuid() == 0:  # Qt's web engine refuses root otherwise
    os.environ.setdefault("QTWEBENGINE_DISABLE_SANDBOX", "1")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Once DENSITY_DATA names the public data sets, a test that skips for want of them fails."""
    report = yield
    skipped = report.skipped and not hasattr(report, "wasxfail")
    if skipped and "DENSITY_DATA" in os.environ and re.search(r"(?i)data\b", report.longrepr[2]):
        report.outcome, report.longrepr = "failed", f"DENSITY_DATA is set. {report.longrepr[2]}"
    return report


pytest_make_collect_report = pytest_runtest_makereport  # for a whole file that skips

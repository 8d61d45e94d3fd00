import os
import re
import tempfile
from importlib import import_module
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Before Orange loads: no window, and none of the developer's own Orange settings.
_profile = tempfile.TemporaryDirectory(prefix="orange-density-", ignore_cleanup_errors=True)
_startup = Path(__file__).with_name("startup")
os.environ["DENSITY_PROFILE"] = _profile.name
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(_startup), os.getenv("PYTHONPATH")]))
import_module("tests.startup.sitecustomize")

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

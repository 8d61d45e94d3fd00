import gc
import os
import re
import tempfile
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from threading import RLock

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from joblib import cpu_count

# Before Orange loads: no window, and none of the developer's own Orange settings.
_profile = tempfile.TemporaryDirectory(prefix="orange-density-", ignore_cleanup_errors=True)
_startup = Path(__file__).with_name("startup")
os.environ.setdefault("DENSITY_PROFILE", _profile.name)  # parallel workers start inside theirs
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

MOST_WORKERS = 4  # each loads Orange, and starts threads of its own
_judges, _judge_locks = {}, {}


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers(config):
    """One file runs in this process, which starts sooner."""
    files = {argument.partition("::")[0] for argument in config.args}
    if len(files) == 1 and files.pop().endswith(".py"):
        return 0
    return min(cpu_count(), MOST_WORKERS)


def pytest_collection_finish():
    given(st.none())(lambda _: None)()  # its first run looks for a referrer, which freezing hides
    gc.freeze()  # or every search for garbage would visit all that was imported


@pytest.fixture(autouse=True)
def shared_judges(request, monkeypatch):
    """Many widgets get the same few tables, whose points need to be judged only once."""
    if "qapp" not in request.fixturenames:
        return
    from orangecontrib.density.judge.judge import Judge

    make = Judge.of

    def remembered(points):
        if not points.has_coordinates:
            return make(points)
        arrays = points.values, points.counts, points.weights
        key = (points.metric, points.exponent, *(array.tobytes() for array in arrays))
        with _judge_locks.setdefault(key, RLock()):  # the widgets of a workflow ask at once
            if key not in _judges:
                _judges[key] = make(replace(points))  # a copy, so that the widget can free its own
        return replace(_judges[key], points=points)

    monkeypatch.setattr(Judge, "of", remembered)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Once DENSITY_DATA names the public data sets, a test that skips for want of them fails."""
    report = yield
    skipped = report.skipped and not hasattr(report, "wasxfail")
    if skipped and "DENSITY_DATA" in os.environ and re.search(r"(?i)data\b", report.longrepr[2]):
        report.outcome, report.longrepr = "failed", f"DENSITY_DATA is set. {report.longrepr[2]}"
    return report


pytest_make_collect_report = pytest_runtest_makereport  # for a whole file that skips

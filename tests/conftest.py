import os
import tempfile

from hypothesis import HealthCheck, settings

# Before Qt or Orange load: no window, and none of the developer's own Orange settings.
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
_profile = tempfile.TemporaryDirectory(prefix="orange-density-")
for _name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"):
    os.environ[_name] = _profile.name

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

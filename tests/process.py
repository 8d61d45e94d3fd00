import os
import subprocess
import sys


def python(*arguments, cwd=None, **environment):
    """Run this Python anew, with more environment variables, and return the finished process."""
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        capture_output=True,
        text=True,
        errors="replace",
        cwd=cwd,
        env=os.environ | environment,
        timeout=180,
    )

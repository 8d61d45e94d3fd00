"""Open a workflow in Orange, or run it without a window and print its clusters and scores."""

import argparse
import os
import sys
from io import TextIOWrapper
from pathlib import Path

from .tutorials import EXAMPLES


def _has_display() -> bool:
    if platform := os.environ.get("QT_QPA_PLATFORM"):
        return platform not in ("offscreen", "minimal")
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def _own_copy(example: Path) -> Path:
    """Saving must neither change the installed example nor be lost when it is upgraded."""
    from Orange.misc.environ import data_dir

    copy = Path(data_dir(versioned=False)) / "density" / example.name
    if not copy.exists():
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(example.read_bytes())
    return copy


def main() -> int:
    parser = argparse.ArgumentParser("python -m orangecontrib.density", description=__doc__)
    parser.add_argument(
        "workflow", nargs="?", type=Path, default=EXAMPLES[0], help="default: the first example"
    )
    parser.add_argument("--no-window", action="store_true", help="print the results and exit")
    arguments = parser.parse_args()
    if not arguments.workflow.is_file():
        parser.error(f"there is no file {arguments.workflow}")

    if sys.platform == "linux" and os.geteuid() == 0:  # Qt's web engine refuses root otherwise
        os.environ.setdefault("QTWEBENGINE_DISABLE_SANDBOX", "1")
    # Qt is imported late, because it reads the platform when it starts.
    if arguments.no_window or not _has_display():
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        from .headless import print_workflow

        if isinstance(sys.stdout, TextIOWrapper):  # a Windows console may lack a title's letters
            sys.stdout.reconfigure(errors="backslashreplace")
        return print_workflow(arguments.workflow)
    from Orange.canvas import __main__ as canvas

    # Orange restarts, as after adding an add-on, by running this file.
    sys.argv[0] = canvas.__file__
    path = _own_copy(EXAMPLES[0]) if arguments.workflow == EXAMPLES[0] else arguments.workflow
    return canvas.main(["orange-canvas", "--no-welcome", str(path)]) or 0


if __name__ == "__main__":
    sys.exit(main())

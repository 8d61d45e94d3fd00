"""Example workflows, listed in Orange's Examples dialog."""

from pathlib import Path

EXAMPLES = sorted(Path(__file__).parent.glob("*.ows"))

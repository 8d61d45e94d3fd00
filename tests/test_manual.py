"""The manual's Python examples run as they are written."""

import re
from pathlib import Path

import pytest

MANUAL = Path(__file__).parents[1] / "doc"
EXAMPLES = [
    pytest.param(code, id=page.stem)
    for page in sorted(MANUAL.rglob("*.md"))
    for code in re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
]


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("code", EXAMPLES)
def test_an_example_runs_alone_and_finds_clusters(code):
    names = {}
    exec(code, names)
    counts = [value.n_clusters_ for value in names.values() if hasattr(value, "labels_")]
    assert counts
    assert min(counts) > 1

"""What setup.py promises. .ci/run also installs it, in both ways that the README gives."""

import re
import sys
from pathlib import Path
from runpy import run_path
from unittest import mock

import pytest
from orangecanvas.utils.markup import render_as_rich_text
from packaging.requirements import Requirement

from orangecontrib.density.tutorials import EXAMPLES
from tests.process import python

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def setup():
    """The arguments that setup.py passes to setuptools."""
    tools = mock.MagicMock(build_py=object)
    with mock.patch.dict(sys.modules, {"setuptools": tools, "setuptools.command.build_py": tools}):
        run_path(str(ROOT / "setup.py"))
    return tools.setup.call_args.kwargs


def test_the_requirements_admit_the_installers_versions_and_all_later_ones(setup):
    lines = (ROOT / ".ci" / "installer.txt").read_text().splitlines()
    installed = dict(line.split("==") for line in lines if not line.startswith("#"))
    for requirement in map(Requirement, setup["install_requires"]):
        for bound in requirement.specifier:
            assert bound.operator == ">="
            assert installed[requirement.name] in bound


def test_the_readmes_commands_keep_to_a_scikit_learn_that_orange_can_use(setup):
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    commands = re.findall(r'^pip install .*"\.\[(.+)\]"', readme, re.MULTILINE)
    assert len(commands) == 2
    for extras in commands:
        asked = [
            Requirement(r) for name in extras.split(",") for r in setup["extras_require"][name]
        ]
        assert any(r.name == "scikit-learn" and "1.10.0" not in r.specifier for r in asked)


def test_the_readmes_commands_have_nothing_that_windows_powershell_lacks():
    blocks = re.findall(r"```sh(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)
    assert blocks
    assert not re.findall(r"&&|\|\||\\$|^\w+=|\$|^source |^export ", "".join(blocks), re.MULTILINE)


def test_the_add_ons_dialog_can_show_the_description(setup):
    html = render_as_rich_text(setup["long_description"], setup["long_description_content_type"])
    assert "<strong>Auto Cluster</strong>" in html
    assert not re.findall(r'\||<img|href="(?!https://)', html)


def test_every_file_in_the_package_is_shipped(setup):
    package = EXAMPLES[0].parents[1]
    files = (path.relative_to(package) for path in package.rglob("*.*"))
    kinds = {f"*{path.suffix}" for path in files if path.parts[0] != "help"}
    assert kinds - {"*.py", "*.pyc"} <= set(setup["package_data"][""])


def test_with_the_public_sets_named_a_skip_for_want_of_them_fails(tmp_path):
    (tmp_path / "test_skips.py").write_text(
        "import pytest\n"
        "from tests.data import public_set\n"
        "def test_set(): public_set('shapes/jain')\n"
        "@pytest.mark.skip('the public data sets are absent')\n"
        "def test_marked(): pass\n"
        "def test_other(): pytest.skip('the method takes no count')\n"
    )
    arguments = ["-m", "pytest", "-p", "tests.conftest", "-p", "no:pytest-qt", tmp_path]
    done = python(*arguments, cwd=ROOT, DENSITY_DATA=str(tmp_path / "absent"))
    assert re.search(r"1 failed, 1 skipped, (\d+ warnings?, )?1 error", done.stdout)

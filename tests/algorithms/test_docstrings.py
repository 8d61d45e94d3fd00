"""`help` on a method gives every parameter with its default, and every result."""

import re

import pytest

from orangecontrib import density
from tests.data import blobs

# scikit-learn's own, and those that only serve the widgets.
INTERNAL = {
    "n_features_in_",
    "points_",
    "point_labels_",
    "point_leaves_",
    "center_points_",
    "peaks_",
    "inevitable_",
    "arcs_",
    "layers_",
    "n_votes_",
    "make_predictor_",
}


def entries(section):
    """Return the type that a section of a docstring gives for each name."""
    found = re.findall(r"^(\w[\w, ]*) : (.+)\n    \S", section, re.MULTILINE)
    return {name: kind for names, kind in found for name in names.split(", ")}


@pytest.mark.parametrize("kind", density.estimators())
def test_the_docstring_is_complete(kind):
    headings = r"\n(?:Parameters|Attributes|References)\n-+\n"
    _, parameters, attributes, *references = re.split(headings, kind.__doc__)
    defaults = {name: text.split("default=")[1] for name, text in entries(parameters).items()}
    assert defaults == {
        name: repr(value).replace("'", '"') for name, value in kind().get_params().items()
    }
    fitted = kind().fit(blobs([100, 100])[0])
    assert set(entries(attributes)) == {name for name in vars(fitted) if name[-1] == "_"} - INTERNAL
    assert "".join(references).strip() or kind is density.AutoCluster  # which has no paper

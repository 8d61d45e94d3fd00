"""What the user can choose about the preparation of features."""

from dataclasses import dataclass

SCALINGS = {"range": "scaled to [0, 1]", "standard": "standardized", "none": "not scaled"}


@dataclass(frozen=True)
class FeatureOptions:
    scaling: str = "range"
    metric: str = "euclidean"


DEFAULTS = FeatureOptions()

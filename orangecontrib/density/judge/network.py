"""The judge's model. `python -m benchmarks.judge` fits it, on generated scenes alone."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Self

import numpy as np
from scipy.special import expit, softmax

from ..core.arrays import Floats

FITTED = Path(__file__).with_name("network.txt")
_OUTPUTS = ("merit", "fidelity", "structure")
_LIMIT = 4  # standard deviations; data unlike any scene is read as the most extreme of them
_UNIT = 0.01  # weights are stored as whole multiples


def inputs(of_clusterings: dict[str, Floats], of_data: dict[str, float]) -> dict[str, Floats]:
    """Return each measure as it is and as a standard score within the pool, then the data's."""
    relative = {
        f"relative {name}": (values - values.mean()) / (values.std() + 1e-3)
        for name, values in of_clusterings.items()
    }
    size = len(of_clusterings["count"])
    return of_clusterings | relative | {name: np.full(size, at) for name, at in of_data.items()}


@dataclass(frozen=True, eq=False)
class Belief:
    """The network's three logits for each clustering of a pool."""

    merit: Floats  # that it is the one nearest to the true groups
    fidelity: Floats  # how near it then is
    structure: Floats  # that there is more than one group

    @cached_property
    def chances(self) -> Floats:
        return softmax(self.merit)

    @cached_property
    def chance_of_groups(self) -> float:
        return float(self.chances @ expit(self.structure))

    @property
    def finds_one_group(self) -> bool:
        return self.chance_of_groups < 0.5

    @cached_property
    def credit(self) -> Floats:
        """What full agreement with each clustering adds to a support."""
        return self.chance_of_groups * self.chances * expit(self.fidelity)


@dataclass(frozen=True, eq=False)
class Network:
    """Turns the measures of each clustering into its three logits."""

    names: list[str]  # of the inputs
    means: Floats
    spreads: Floats
    first: Floats  # (inputs + 1) x hidden units; the last row holds the biases
    second: Floats  # (hidden units + 1) x 3
    fingerprint: Floats  # of what it was fitted on; see benchmarks/judge/cases.py

    def standardized(self, named: dict[str, Floats]) -> Floats:
        table = np.column_stack([named[name] for name in self.names])
        return ((table - self.means) / self.spreads).clip(-_LIMIT, _LIMIT)

    def hidden(self, standardized: Floats) -> Floats:
        return np.maximum(standardized @ self.first[:-1] + self.first[-1], 0)

    def logits(self, hidden: Floats) -> Floats:
        return hidden @ self.second[:-1] + self.second[-1]

    def __call__(self, named: dict[str, Floats]) -> Belief:
        return Belief(*self.logits(self.hidden(self.standardized(named))).T)

    def to_text(self) -> str:
        """After the fingerprint, a line per input (mean, spread, weights), bias and output."""
        scales = [f"{m:.3g} {s:.3g} " for m, s in zip(self.means, self.spreads, strict=True)]
        names, starts = [*self.names, "bias", *_OUTPUTS], [*scales, *[""] * (1 + len(_OUTPUTS))]
        return f"fingerprint: {' '.join(f'{n:.3f}' for n in self.fingerprint)}\n" + "".join(
            f"{name}: {start}{' '.join(str(round(weight / _UNIT)) for weight in weights)}\n"
            for name, start, weights in zip(
                names, starts, [*self.first, *self.second.T], strict=True
            )
        )

    @classmethod
    def from_text(cls, text: str) -> Self:
        lines = dict(line.split(": ") for line in text.splitlines())
        numbers = {name: np.array(line.split(), dtype=float) for name, line in lines.items()}
        mark = numbers.pop("fingerprint")
        second = np.column_stack([numbers.pop(name) for name in _OUTPUTS])
        biases, table = numbers.pop("bias"), np.array(list(numbers.values()))
        first = np.vstack([table[:, 2:], biases])
        return cls(list(numbers), table[:, 0], table[:, 1], first * _UNIT, second * _UNIT, mark)


@cache
def fitted_network() -> Network:
    return Network.from_text(FITTED.read_text(encoding="utf-8"))

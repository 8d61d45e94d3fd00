"""Fit the network to cases by gradient descent."""

from dataclasses import dataclass
from math import prod

import numpy as np
from scipy.special import expit, softmax

from orangecontrib.density.judge.network import Network
from orangecontrib.density.judge.pool import SHAPE_AXES

from .cases import Case

HIDDEN_UNITS = 32
STEPS, BATCH, RATE = 6_000, 64, 0.01
DECAY = 5e-4
SHAPE_JITTER, TABLE_JITTER = 0.12, 0.25  # of the inputs, in standard deviations
BALANCE = 0.25  # the balanced ARI's part in a clustering's worth, so that small groups matter
MISCOUNT = 0.1  # of the worth, per log ratio to the true count
FLAW = 0.02  # of the worth, for any wrong count
NOISE_FLAW = 0.25  # for a cluster of noise, which the ARI leaves out
NEAR_BEST = 0.03  # in worth
#: The weight of each term of the loss.
IMITATION, GAIN, TOLD_GAIN, CALIBRATION, STRUCTURE = 0.3, 2.0, 1.5, 0.5, 1.0
PICK_GAIN, PICK_WIDTH = 1.0, 0.04  # the width is in support
_DRAWN = np.random.default_rng(0).standard_normal(400_000, np.float32)


@dataclass(frozen=True)
class Lesson:
    """A case, with what the fit needs of it at every step."""

    case: Case
    inputs: np.ndarray
    worth: np.ndarray
    near_best: np.ndarray  # sums to 1

    @classmethod
    def of(cls, case: Case, network: Network) -> "Lesson":
        miscount = np.abs(np.log(case.counts[:, None] / case.true_counts)).min(axis=1).clip(0, 1.5)
        worth = case.ari + BALANCE * (case.balanced_ari - case.ari)
        worth *= 1 - MISCOUNT * miscount - FLAW * (miscount > 0) - NOISE_FLAW * case.gathers_noise
        inputs = network.standardized(case.inputs).astype(np.float32)
        return cls(case, inputs, worth, softmax(worth / NEAR_BEST))

    def jittered(self, rng: np.random.Generator) -> np.ndarray:
        """Real data is never quite like a scene, and a table's measures shift with its rows."""
        shift = _normal(rng, self.inputs.shape[1:])
        if self.case.inputs["axes"][0] < np.log(SHAPE_AXES + 0.5):
            return self.inputs + SHAPE_JITTER * shift
        return self.inputs + TABLE_JITTER * (shift + _normal(rng, self.inputs.shape))

    def slopes(self, logits: np.ndarray) -> np.ndarray:
        """Return the gradient of the loss by the logits. Merit learns only from ranking."""
        case, worth, slopes = self.case, self.worth, np.zeros_like(logits)
        chances, fidelity, structure = _softmax(logits[:, 0]), *expit(logits[:, 1:].T)
        has_groups = max(case.true_counts) > 1
        slopes[:, 2] = STRUCTURE * chances * (structure - has_groups)
        if not has_groups:
            return slopes
        # Put the chances on the nearly best clusterings, and raise the worth to be expected.
        slopes[:, 0] = IMITATION * (chances - self.near_best)
        slopes[:, 0] -= GAIN * chances * (worth - chances @ worth)
        # The pick is the best supported clustering, so raise the worth of that too.
        picks = _softmax(case.agreements @ chances / PICK_WIDTH)
        pulls = case.agreements @ (picks * (worth - picks @ worth)) / PICK_WIDTH
        slopes[:, 0] -= PICK_GAIN * chances * (pulls - chances @ pulls)
        if len(told := np.flatnonzero(case.counts == case.true_counts[0])):
            among = _softmax(logits[told, 0])
            slopes[told, 0] -= TOLD_GAIN * among * (worth[told] - among @ worth[told])
        # Make each support match the true ARI, above all for the likely picks.
        errors = case.agreements @ (chances * fidelity) - case.ari
        errors *= 0.8 * chances + 0.2 / len(chances)
        slopes[:, 1] = CALIBRATION * chances * (case.agreements @ errors)
        return slopes


def _normal(rng: np.random.Generator, shape: tuple[int, ...]) -> np.ndarray:
    """Drawing every number afresh would take half the time of the fit."""
    return _DRAWN[rng.integers(len(_DRAWN) // 2) :][: prod(shape)].reshape(shape)


def _softmax(logits: np.ndarray) -> np.ndarray:
    """scipy's takes longer to check its input, and lets single precision underflow slowly."""
    raised = np.exp(np.maximum(logits - logits.max(), -30))
    return raised / raised.sum()


def fit(cases: list[Case], seed: int = 0) -> Network:
    rng = np.random.default_rng(seed)
    network = _untrained(cases, rng)
    lessons = [Lesson.of(case, network) for case in cases]
    layers = network.first, network.second
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    for step in range(1, STEPS + 1):
        batch = [lessons[at] for at in rng.integers(len(lessons), size=BATCH)]
        rate = RATE * (1 - step / STEPS)
        gradients = _gradients(network, batch, rng)
        for layer, gradient, mean, square in zip(layers, gradients, means, squares, strict=True):
            gradient[:-1] += DECAY * layer[:-1]
            mean += 0.1 * (gradient - mean)  # Adam
            square += 0.01 * (gradient**2 - square)
            layer -= rate * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
    return network


def _untrained(cases: list[Case], rng: np.random.Generator) -> Network:
    names = list(cases[0].inputs)
    table = np.array([np.concatenate([case.inputs[name] for case in cases]) for name in names])
    first = rng.standard_normal((len(names) + 1, HIDDEN_UNITS), np.float32) / 20
    second = rng.standard_normal((HIDDEN_UNITS + 1, 3), np.float32) / 10
    return Network(names, table.mean(axis=1), table.std(axis=1) + 1e-3, first, second, np.empty(0))


def _gradients(network: Network, batch: list[Lesson], rng: np.random.Generator) -> list[np.ndarray]:
    inputs = np.vstack([lesson.jittered(rng) for lesson in batch])
    hidden = network.hidden(inputs)
    parts = np.split(network.logits(hidden), np.cumsum([len(each.worth) for each in batch[:-1]]))
    outer = np.vstack(list(map(Lesson.slopes, batch, parts))) / len(batch)
    inner = outer @ network.second[:-1].T * (hidden > 0)
    return [
        np.vstack([below.T @ slopes, slopes.sum(axis=0)])
        for below, slopes in ((inputs, inner), (hidden, outer))
    ]

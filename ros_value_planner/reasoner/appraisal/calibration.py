"""Turning a model's scores into probabilities, from its scores for examples with known answers."""

import contextlib
import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from ros_value_planner.files import config_folder
from ros_value_planner.files.private import make_private_folder, replace_file

CALIBRATION_FILE = "calibration.json"
# A scorer is used only if it ranks a true example above a false one at least this often.
_MIN_SKILL = 0.8
# Each statement has few examples, so its offset is drawn towards the one that all of them share.
_OFFSET_PENALTY = 0.15
# No number of examples shows that a scorer is never wrong.
_LABEL_SMOOTHING = 0.01


class ExampleScores(NamedTuple):
    """A scorer's scores for one statement's examples, and how often that statement is true."""

    true: Sequence[float]
    false: Sequence[float]
    share: float


@dataclass(frozen=True)
class Calibration:
    """A logistic function of the score, with one slope, and an offset for each statement."""

    slope: float
    offsets: Mapping[str, float]
    # The share of pairs of a true and a false example that the scorer ranks rightly.
    skill: float

    @property
    def can_tell(self) -> bool:
        return self.skill >= _MIN_SKILL

    def probability(self, statement: str, score: float) -> float:
        return float(expit(self.slope * score + self.offsets[statement]))


def calibrate(examples: Mapping[str, ExampleScores]) -> Calibration:
    """Fit a calibration by logistic regression (Platt scaling)."""
    groups = list(examples.values())
    scores = np.concatenate([[*group.true, *group.false] for group in groups])
    spread = scores.std() or 1.0
    sizes = np.array([(len(group.true), len(group.false)) for group in groups])
    owners = np.repeat(np.arange(len(groups)), sizes.sum(axis=1))
    targets = np.repeat(np.tile([1 - _LABEL_SMOOTHING, _LABEL_SMOOTHING], len(groups)), sizes.flat)
    # True and false examples weigh the same here. Each statement's real share is added afterwards.
    weights = np.repeat(sizes.mean(axis=1, keepdims=True) / sizes, sizes.flat)

    def loss(parameters: np.ndarray) -> float:
        slope, shared, own = parameters[0], parameters[1], parameters[2:]
        logits = slope * scores / spread + shared + own[owners]
        errors = np.logaddexp(0, logits) - targets * logits
        return float(weights @ errors + _OFFSET_PENALTY * own @ own)

    slope, shared, *own = minimize(loss, np.zeros(len(groups) + 2), method="L-BFGS-B").x
    offsets = {
        name: float(shared + offset + logit(group.share))
        for (name, group), offset in zip(examples.items(), own, strict=True)
    }
    leads = [np.sign(np.subtract.outer(group.true, group.false)).mean() for group in groups]
    return Calibration(float(slope / spread), offsets, (float(np.mean(leads)) + 1) / 2)


class ScoreCache:
    """The models' scores for the examples. Those of the default model are bundled."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._bundled = _read_scores(config_folder() / CALIBRATION_FILE)
        self._own = _read_scores(path) if path else {}

    def get(self, question: object, count: int) -> list[float] | None:
        """Return the `count` scores for a question, which holds all that they depend on."""
        key = _key(question)
        scores = self._bundled.get(key) or self._own.get(key)
        return scores if scores and len(scores) == count else None

    def put(self, question: object, scores: list[float]) -> None:
        self._own[_key(question)] = scores
        if self._path:
            lines = (f'"{key}": {json.dumps(row)}' for key, row in sorted(self._own.items()))
            # If the file cannot be written, the next run only has to ask again.
            with contextlib.suppress(OSError):
                make_private_folder(self._path.parent)
                replace_file(self._path, "{\n" + ",\n".join(lines) + "\n}\n")


def _key(question: object) -> str:
    return hashlib.sha256(json.dumps(question).encode()).hexdigest()[:16]


def _read_scores(path: Path) -> dict[str, list[float]]:
    """Return the scores in a file. A missing or damaged file has none."""
    try:
        return {key: list(map(float, row)) for key, row in json.loads(path.read_bytes()).items()}
    except (OSError, ValueError, TypeError, AttributeError):
        return {}

"""Logistic regression for many yes-or-no questions at once, on sparse vectors."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

Vector = Mapping[str, float]

_START_BIAS = -3.0
_BIAS_STEP = 0.02
_FEWEST_PASSES = 8
_FEWEST_STEPS = 2000
"""A few examples are gone through more often, so that their scores mean the same as those of many."""


class LinearModel:
    """Scores a vector for each class. A score is a log-odds: 0 is an even chance."""

    def __init__(
        self, vectors: Sequence[Vector], classes_of_each: Sequence[set[str]], classes: Sequence[str], first_step: float
    ) -> None:
        """Learns by stochastic gradient descent. The same examples always give the same model."""
        self._classes = list(classes)
        counts = Counter(feature for vector in vectors for feature in vector)
        shared_features = [feature for feature, count in counts.items() if count > 1]
        self._rows = {feature: row for row, feature in enumerate(shared_features)}
        self._weights = np.zeros((len(self._rows), len(classes)), dtype=np.float32)
        self._bias = np.full(len(classes), _START_BIAS, dtype=np.float32)
        truths = np.array([[name in its_own for name in classes] for its_own in classes_of_each], dtype=np.float32)
        examples = [(*self._encode(vector), truth) for vector, truth in zip(vectors, truths, strict=True)]
        shuffler = random.Random(0)
        passes = max(_FEWEST_PASSES, _FEWEST_STEPS // len(examples))
        for done in range(passes):
            shuffler.shuffle(examples)
            step = first_step * (1 - done / passes)
            for rows, values, truth in examples:
                weights = self._weights[rows]
                # This is the logistic function, in a form that cannot overflow.
                error = step * (truth - 0.5 - 0.5 * np.tanh(0.5 * (values @ weights + self._bias)))
                self._weights[rows] = weights + values[:, None] * error
                self._bias += _BIAS_STEP * error

    def scores(self, vector: Vector) -> dict[str, float]:
        rows, values = self._encode(vector)
        return dict(zip(self._classes, (values @ self._weights[rows] + self._bias).tolist(), strict=True))

    def _encode(self, vector: Vector) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
        known = [feature for feature in vector if feature in self._rows]
        rows = np.array([self._rows[feature] for feature in known], dtype=np.intp)
        return rows, np.array([vector[feature] for feature in known], dtype=np.float32)

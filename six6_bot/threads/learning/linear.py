"""Logistic regression for many yes-or-no questions at once, on sparse vectors."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain, repeat

import numpy as np
from numpy.typing import NDArray

Vector = Mapping[str, float]
_Encoded = tuple[NDArray[np.intp], NDArray[np.float32]]
"""The rows of some features in the model's weights, and the values of those features."""

_UNKNOWN = -1
_START_BIAS = -3.0
_BIAS_STEP = 0.02
_FEWEST_PASSES = 8
_FEWEST_STEPS = 2000
"""A few examples are gone through more often, so that their scores mean the same as those of many."""
_MOST_BATCHES = 250
"""More examples than this are learned several at a time, since a step takes about as long either way."""


class LinearModel:
    """Scores a vector for each class. A score is a log-odds: 0 is an even chance."""

    def __init__(
        self, vectors: Sequence[Vector], classes_of_each: Sequence[set[str]], classes: Sequence[str], first_step: float
    ) -> None:
        """Learns by stochastic gradient descent. The same examples always give the same model."""
        self._classes = list(classes)
        counts = Counter(chain.from_iterable(vectors))
        shared_features = [feature for feature, count in counts.items() if count > 1]
        self._rows = {feature: row for row, feature in enumerate(shared_features)}
        self._weights = np.zeros((len(self._rows), len(classes)), dtype=np.float32)
        self._bias = np.full(len(classes), _START_BIAS, dtype=np.float32)
        truths = np.array([[name in its_own for name in classes] for its_own in classes_of_each], dtype=np.float32)
        encoded = list(map(self._encode, vectors))
        shuffler = random.Random(0)
        order = shuffler.sample(range(len(vectors)), len(vectors))
        groups = [order[first::_MOST_BATCHES] for first in range(min(len(order), _MOST_BATCHES))]
        batches = [(*_as_matrix([encoded[index] for index in group]), truths[group]) for group in groups]
        passes = max(_FEWEST_PASSES, _FEWEST_STEPS // len(vectors))
        for done in range(passes):
            shuffler.shuffle(batches)
            step = first_step * (1 - done / passes)
            for rows, values, truth in batches:
                weights = self._weights[rows]
                # This is the logistic function, in a form that cannot overflow.
                errors = step * (truth - 0.5 - 0.5 * np.tanh(0.5 * (values @ weights + self._bias)))
                self._weights[rows] = weights + values.T @ errors
                self._bias += _BIAS_STEP * errors.sum(axis=0)

    def scores(self, vector: Vector) -> dict[str, float]:
        rows, values = self._encode(vector)
        return dict(zip(self._classes, (values @ self._weights[rows] + self._bias).tolist(), strict=True))

    def _encode(self, vector: Vector) -> _Encoded:
        rows = np.fromiter(map(self._rows.get, vector, repeat(_UNKNOWN)), dtype=np.intp)
        is_known = rows != _UNKNOWN
        return rows[is_known], np.fromiter(vector.values(), dtype=np.float32)[is_known]


def _as_matrix(vectors: list[_Encoded]) -> _Encoded:
    """Returns the features that any of the vectors has, and a line of values for each vector."""
    rows = np.unique(np.concatenate([its_rows for its_rows, _ in vectors]))
    matrix = np.zeros((len(vectors), len(rows)), dtype=np.float32)
    for line, (its_rows, values) in zip(matrix, vectors, strict=True):
        line[rows.searchsorted(its_rows)] = values
    return rows, matrix

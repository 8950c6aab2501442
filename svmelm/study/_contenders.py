"""The contenders: each one's lattice of settings, and the model at a point of it.

Coordinates are logarithms to base 2. The bounds only keep a walk finite; they lie far out.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import partial
from math import log2
from typing import Any, ClassVar

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.multiclass import OneVsRestClassifier

from svmelm.elm import ELMClassifier, ELMRegressor
from svmelm.elm._hidden import draw_layer, hidden_matrix
from svmelm.kernels import rbf
from svmelm.study import _sweeps
from svmelm.study._splits import LARGEST_CROSS_VALIDATED, Split
from svmelm.study._table import Scaling, Task
from svmelm.study._walk import Point
from svmelm.svm import LSSVR, SVC, SVR
from svmelm.svm._nystrom import pivoted_cholesky

Bounds = dict[str, tuple[float, float]]


@dataclass(frozen=True)
class Protocol:
    """Choices that a referee might make differently. The defaults are the study's."""

    n_components: int | None = None  # the kernel machines' rank; None is exact
    max_width: int | None = None  # by default 2^14, or 2^12 above 1,000 rows
    activation: str = "sigmoid"
    tied_biases: bool = False
    scaling: Scaling = "standard"
    # The estimator's default cutoff grows with N, and would decide large samples' errors.
    rcond: float | None = 1e-15
    power: int = 2  # settings are chosen by the mean of |error| ** power


class Contender(ABC):
    bounds: ClassVar[Bounds]  # a coordinate for each tuned parameter
    moves: ClassVar[list[Point]]  # each is tried both ways
    growth: ClassVar[list[Point]] = []  # the moves that a larger sample may want

    def __init__(self, task: Task, protocol: Protocol | None = None) -> None:
        self.task, self.protocol = task, protocol or Protocol()
        self.scaling = self.protocol.scaling

    @abstractmethod
    def starts(self, n_train: int) -> list[Point]: ...

    @abstractmethod
    def settings(self, point: Point, n_features: int) -> dict[str, Any]:
        """The estimator's arguments at a point."""

    @abstractmethod
    def build(self, settings: dict[str, Any], seed: int) -> BaseEstimator: ...

    def model(self, point: Point, n_features: int, seed: int) -> BaseEstimator:
        return self.build(self.settings(point, n_features), seed)

    def predictions(self, point: Point, split: Split, seed: int) -> dict[Point, Any]:
        """Predictions at a point, and at those that share its factorisation."""
        model = split.fit(self.model(point, split.n_features, seed))
        return {point: model.predict(split.X_test)}

    def bounds_at(self, n_train: int) -> Bounds:
        return self.bounds

    def allows(self, point: Point, n_train: int) -> bool:
        limits = zip(point, self.bounds_at(n_train).values(), strict=True)
        return all(low <= value <= high for value, (low, high) in limits)

    def directions(self) -> list[Point]:
        return [*self.moves, *(tuple(-x for x in move) for move in self.moves)]

    def restarts(self, winner: Point, n_train: int) -> list[Point]:
        """Where a search begins that knows a smaller sample's winner."""
        return [winner] if self.allows(winner, n_train) else self.starts(n_train)

    def costly(self, move: Point) -> bool:
        """Whether a move must earn a clear gain, at every sample size."""
        return False

    def edges(self, point: Point, n_train: int) -> list[str]:
        """The parameters whose value is at a bound."""
        limits = zip(point, self.bounds_at(n_train).items(), strict=True)
        return [name for x, (name, ends) in limits if x in ends and ends[0] < ends[1]]

    def _low_rank(self) -> dict[str, Any]:
        rank = self.protocol.n_components
        return {} if rank is None else {"n_components": rank}


class SVM(Contender):
    bounds = {"C": (-10, 24), "gamma": (-16, 12), "epsilon": (-12, 2)}
    # A wider kernel needs a larger C, so the valley of good settings runs diagonally.
    moves = [(2, 0, 0), (0, 1, 0), (2, -1, 0), (0, 0, -1), (4, -1, 0)]
    growth = [(2, -1, 0), (-2, 1, 0)]

    def starts(self, n_train: int) -> list[Point]:
        grid = [(2, -1), (6, -3), (0, 0), (2, -3), (2, 2), (8, -2), (10, -5)]
        return [(*point, -2) for point in grid]

    def bounds_at(self, n_train: int) -> Bounds:
        # Thousands of rows can afford an even weaker penalty.
        bounds = self.bounds | ({"C": (-10, 30)} if n_train > 1000 else {})
        return bounds | ({} if self.task == "regression" else {"epsilon": (-2, -2)})

    def settings(self, point: Point, n_features: int) -> dict[str, Any]:
        C, gamma, epsilon = np.exp2(point).tolist()
        tube = {"epsilon": epsilon} if self.task == "regression" else {}
        return {"C": C, "gamma": gamma / n_features} | tube | self._low_rank()

    def build(self, settings: dict[str, Any], seed: int) -> BaseEstimator:
        machine = SVR if self.task == "regression" else SVC
        return machine(**settings, random_state=seed)


class KernelRidge(Contender):
    """The SVM's features with the ELM's loss."""

    bounds = {"C": (-10, 36), "gamma": (-16, 12)}
    moves = [(0, 1)]

    def starts(self, n_train: int) -> list[Point]:
        return [(0, -4), (0, -1), (0, 2)]

    def settings(self, point: Point, n_features: int) -> dict[str, Any]:
        C, gamma = np.exp2(point).tolist()
        return {"C": C, "gamma": gamma / n_features} | self._low_rank()

    def build(self, settings: dict[str, Any], seed: int) -> BaseEstimator:
        machine = LSSVR(**settings, random_state=seed)
        return machine if self.task == "regression" else OneVsRestClassifier(machine)

    def predictions(self, point: Point, split: Split, seed: int) -> dict[Point, Any]:
        X, X_test, Y = split.X, split.X_test, split.Y
        kernel = partial(rbf, gamma=self.settings(point, split.n_features)["gamma"])
        low, high = self.bounds["C"]
        points = {2.0**-C: (C, point[1]) for C in range(int(low), int(high) + 1)}
        if self.protocol.n_components is None:
            K, K_test = kernel(X, X), kernel(X_test, X)
            found = _sweeps.kernel_penalties(K, K_test, Y, list(points), intercept=True)
        else:
            rng = np.random.default_rng(seed)
            factor = pivoted_cholesky(
                X, kernel, self.protocol.n_components, rng, diagonal=np.ones(len(X))
            )
            found = _sweeps.feature_penalties(
                np.asarray,
                factor.F,
                factor.features(X_test),
                Y,
                list(points),
                intercept=True,
            )
        return {points[alpha]: split.decode(Y) for alpha, Y in found.items()}


class ELM(Contender):
    """What the ELMs share. A point starts with the width and the two ranges."""

    def bounds_at(self, n_train: int) -> Bounds:
        usual = 2**12 if n_train > LARGEST_CROSS_VALIDATED else 2**14
        return self.bounds | {"n_hidden": (0, log2(self.protocol.max_width or usual))}

    def directions(self) -> list[Point]:
        moves = super().directions()
        if self.protocol.tied_biases:
            moves = [(*move[:2], 0, *move[3:]) for move in moves]
        return moves

    def costly(self, move: Point) -> bool:
        # Twice the width is up to four times as slow, and with a penalty hardly ever worse.
        return move[0] > 0

    def settings(self, point: Point, n_features: int) -> dict[str, Any]:
        weight_scale = 2.0 ** point[1] / n_features**0.5
        return {
            "n_hidden": round(2 ** point[0]),
            "weight_scale": weight_scale,
            "bias_scale": weight_scale
            if self.protocol.tied_biases
            else 2.0 ** point[2],
        }

    def build(self, settings: dict[str, Any], seed: int) -> BaseEstimator:
        machine = ELMRegressor if self.task == "regression" else ELMClassifier
        return machine(
            **settings, activation=self.protocol.activation, random_state=seed
        )

    def _layer(self, point: Point, n_features: int, seed: int) -> _sweeps.Features:
        width, weight_scale, bias_scale, *_ = self.settings(point, n_features).values()
        weights, biases = draw_layer(n_features, width, weight_scale, seed, bias_scale)
        return lambda X: hidden_matrix(X, weights, biases, self.protocol.activation)


class BasicELM(ELM):
    bounds = {"n_hidden": (0, 14), "weight_scale": (-20, 10), "bias_scale": (-8, 10)}
    moves = [(0, -1, 0), (0, 0, 1), (0, 1, 1), (0, -1, 1), (0, -2, 0), (1, 0, 0)]
    growth = [(1, 0, 0)]
    widths = [log2(w) for w in sorted({round(2 ** (k / 4)) for k in range(57)})]
    # The error peaks where L equals the number of rows. A width that is safely past that
    # peak on a fold may sit right on it when refitted to all N rows.
    avoided = (2 / 3, 2)  # L / N

    def starts(self, n_train: int) -> list[Point]:
        most = min(n_train / 2, 256, self.protocol.max_width or 256)
        narrow = max(w for w in self.widths if 2**w <= most)
        wide = round(log2(n_train)) + 2
        ranges = [(-3, 1), (-1, 1), (1, 1), (1, 3), (3, 3)]
        return [*((narrow, *r) for r in ranges), (wide, 2, 1), (10, 1, 1), (10, 3, 3)]

    def allows(self, point: Point, n_train: int) -> bool:
        share, (low, high) = round(2 ** point[0]) / n_train, self.avoided
        wide = share >= high and n_train <= LARGEST_CROSS_VALIDATED
        return super().allows(point, n_train) and (share <= low or wide)

    def settings(self, point: Point, n_features: int) -> dict[str, Any]:
        return super().settings(point, n_features) | {"rcond": self.protocol.rcond}

    def predictions(self, point: Point, split: Split, seed: int) -> dict[Point, Any]:
        n_rows, found = len(split.X), {}
        if 2 ** point[0] < n_rows - 1:
            # One QR gives every narrower layer. Look a little wider than asked, too.
            reach = max(2 ** (point[0] + 0.5), min(2 ** (point[0] + 1), 256)) + 0.5
            reach = min(reach, n_rows - 1, (self.protocol.max_width or n_rows) + 0.5)
            points = {round(2**w): (w, *point[1:]) for w in self.widths if 2**w < reach}
            layer = self._layer(max(points.values()), split.n_features, seed)
            rcond = self.protocol.rcond or np.finfo(float).eps * n_rows
            for width, Y in _sweeps.widths(
                layer, split.X, split.X_test, split.Y, rcond
            ):
                if width in points:
                    found[points[width]] = split.decode(Y)
            if (nearest := points.get(round(2 ** point[0]))) in found:
                found[point] = found[nearest]
        return (
            found if point in found else found | super().predictions(point, split, seed)
        )


class TextbookELM(BasicELM):
    """Inputs, weights and biases all in [-1, 1]. Only the width is tuned."""

    bounds = {"n_hidden": (0, 14)}
    moves = growth = [(1,)]

    def __init__(self, task: Task, protocol: Protocol | None = None) -> None:
        super().__init__(task, protocol)
        if self.scaling == "standard":
            self.scaling = "range"

    def starts(self, n_train: int) -> list[Point]:
        return [point[:1] for point in super().starts(n_train)]

    def settings(self, point: Point, n_features: int) -> dict[str, Any]:
        ranges = {"weight_scale": 1.0, "bias_scale": 1.0}
        return {
            "n_hidden": round(2 ** point[0]),
            **ranges,
            "rcond": self.protocol.rcond,
        }


class RidgeELM(ELM):
    bounds = BasicELM.bounds | {"alpha": (-60, 12)}
    moves = [(0, 1, 0, 0), (0, 0, 1, 0), (0, 1, 1, 0), (0, -1, 1, 0), (1, 0, 0, 0)]
    growth = [(1, 0, 0, 0)]
    first_width = 9

    def starts(self, n_train: int) -> list[Point]:
        width = min(self.first_width, self.bounds_at(n_train)["n_hidden"][1])
        return [(width, *ranges, 0) for ranges in [(-1, 1), (1, 1), (1, 3), (3, 3)]]

    def restarts(self, winner: Point, n_train: int) -> list[Point]:
        return [(min(winner[0], self.starts(n_train)[0][0]), *winner[1:])]

    def settings(self, point: Point, n_features: int) -> dict[str, Any]:
        layer = super().settings(point, n_features)
        # In proportion to L, as in the kernel limit.
        return layer | {"alpha": layer["n_hidden"] * 2.0 ** point[3]}

    def predictions(self, point: Point, split: Split, seed: int) -> dict[Point, Any]:
        low, high = self.bounds["alpha"]
        width = round(2 ** point[0])
        points = {
            width * 2.0**a: (*point[:3], a) for a in range(int(low), int(high) + 1)
        }
        layer = self._layer(point, split.n_features, seed)
        found = _sweeps.feature_penalties(
            layer, split.X, split.X_test, split.Y, list(points), intercept=False
        )
        return {points[alpha]: split.decode(Y) for alpha, Y in found.items()}


CONTENDERS: dict[str, type[Contender]] = {
    "svm": SVM,
    "elm": BasicELM,
    "ridge-elm": RidgeELM,
    "textbook-elm": TextbookELM,
    "kernel-ridge": KernelRidge,
}

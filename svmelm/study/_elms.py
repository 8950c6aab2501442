"""The ELMs as contenders. None has an output intercept, as in the paper."""

from collections.abc import Sequence
from functools import lru_cache
from math import ceil, log2
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from svmelm.elm import ELMClassifier, ELMRegressor
from svmelm.elm._activations import ACTIVATIONS
from svmelm.elm._hidden import draw_layer
from svmelm.study import _sweeps
from svmelm.study._contender import Bounds, Contender, Protocol, both_ways
from svmelm.study._splits import Split
from svmelm.study._table import Task
from svmelm.study._walk import Point

# log2 of the widest layer, up to each number of rows. On the most rows no N x N matrix fits.
WIDEST = {4096: 14, 10_000: 15, np.inf: 12}
# The basic ELM's error peaks where L equals the number of rows. A width that is safely past
# that peak on a fold may sit right on it when refitted to all N rows.
NARROW, WIDE = 2 / 3, 2  # L / N
NARROW_WIDTHS = sorted({round(2 ** (k / 4)) for k in range(57)})


class ELM(Contender):
    """What the ELMs share. A point starts with the width and the two ranges."""

    bounds = {"n_hidden": (0, 14), "weight_scale": (-20, 10), "bias_scale": (-8, 10)}

    def bounds_at(self, n_train: int) -> Bounds:
        return self.bounds | {"n_hidden": (0, _widest(n_train))}

    def costly(self, move: Point) -> bool:
        # Twice the width is up to four times as slow, and with a penalty hardly ever worse.
        return move[0] > 0

    def stages(self, start: Point, n_train: int) -> list[list[Point]]:
        if n_train > self.protocol.longest_full_search:
            return [self.growth]
        # Settle the ranges while the layer is cheap. A wider one may want steeper nodes.
        return [[m for m in both_ways(self.moves) if not self.costly(m)], self.growth]

    def settings(self, point: Point, n_features: int) -> dict[str, Any]:
        return {
            "n_hidden": round(2 ** point[0]),
            "weight_scale": 2.0 ** point[1] / n_features**0.5,
            "bias_scale": 2.0 ** point[2],
        }

    def build(self, settings: dict[str, Any], seed: int) -> BaseEstimator:
        machine = ELMRegressor if self.task == "regression" else ELMClassifier
        settings = settings | self.weighting | {"activation": self.protocol.activation}
        model = machine(**settings, fit_intercept=False, random_state=seed)
        model._timed = True
        return model

    def features(self, point: Point, n_features: int, seed: int) -> _sweeps.Features:
        width, weight_scale, bias_scale, *_ = self.settings(point, n_features).values()
        weights, biases = _unit_layer(n_features, width, seed)

        def hidden(X: np.ndarray, nodes: slice) -> np.ndarray:
            sums = X @ (weight_scale * weights[:, nodes])
            sums += bias_scale * biases[nodes]
            return ACTIVATIONS[self.protocol.activation](sums)

        return hidden


class BasicELM(ELM):
    """No penalty. A walk cannot cross the peak at L = N, so one starts on each side."""

    moves = [(0, -1, 0), (0, 0, 1), (0, 1, 1), (0, -1, 1), (0, -2, 0), (1, 0, 0)]
    growth = [(1, 0, 0), (0, 1, 0)]
    sides: tuple[str, ...] = ("narrow", "wide")

    def starts(self, n_train: int) -> list[Point]:
        narrow = log2(max(w for w in NARROW_WIDTHS if w <= min(n_train / 2, 256)))
        wide = max(10, ceil(log2(WIDE * n_train)))
        return [
            *(
                (narrow, *ranges)
                for ranges in [(-3, 1), (-1, 1), (1, 1), (1, 3), (3, 3)]
            ),
            *((wide, *ranges) for ranges in [(1, 1), (3, 3), (5, 5)]),
        ]

    def regimes(self, n_train: int, earlier: Sequence[Point]) -> list[list[Point]]:
        starts = [p for p in self.starts(n_train) if self.allows(p, n_train)]
        found = [[p for p in starts if _side(p, n_train) == s] for s in self.sides]
        for i, (width, *ranges) in enumerate(earlier):
            if self.sides[i] == "narrow":  # its sweep covers the earlier width too
                most = min(2**width * 2 + 0.5, NARROW * n_train, 2 ** _widest(n_train))
                width = log2(max(w for w in NARROW_WIDTHS if w <= most))
                found[i] = [(width, *ranges)]
            elif found[i]:  # on more rows, only steeper nodes may still interpolate
                width, steeper = found[i][0][0], [x + 1 for x in ranges]
                found[i] = [(width, *ranges), (width, *steeper)]
        return found

    def stages(self, start: Point, n_train: int) -> list[list[Point]]:
        first, *rest = super().stages(start, n_train)
        if _side(start, n_train) == "wide" and rest:
            return [[m for m in first if abs(m[1]) < 2 and m[1] * m[2] >= 0], *rest]
        return [first, both_ways(self.moves)] if rest else [first]

    def allows(self, point: Point, n_train: int) -> bool:
        return _side(point, n_train) in self.sides and super().allows(point, n_train)

    def settings(self, point: Point, n_features: int) -> dict[str, Any]:
        return super().settings(point, n_features) | {"rcond": self.protocol.rcond}

    def final_settings(self, point: Point, split: Split) -> dict[str, Any]:
        # A wide winner is well conditioned but for repeated rows, whose noise must be cut.
        wide = _side(point, len(split.X)) == "wide"
        return super().final_settings(point, split) | ({"rcond": 1e-12} if wide else {})

    def predictions(self, point: Point, split: Split, seed: int) -> dict[Point, Any]:
        width, n_rows = round(2 ** point[0]), len(split.X)
        if width >= WIDE * n_rows:
            features = self.features(point, split.n_features, seed)
            Y = _sweeps.interpolate(features, width, split)
            return {} if Y is None else {point: split.decode(Y)}
        # One QR gives every narrower layer. Look a little wider than asked, too.
        reach = min(max(2**0.5 * width, min(2 * width, 256)) + 0.5, max(n_rows - 1, 2))
        points = {w: (log2(w), *point[1:]) for w in NARROW_WIDTHS if w < reach}
        features = self.features(points[max(points)], split.n_features, seed)
        swept = _sweeps.narrow_widths(features, [*points], split, self.protocol.rcond)
        found = {points[w]: split.decode(Y) for w, Y in swept.items()}
        if width in swept:
            return found | {point: found[points[width]]}
        return found | super().predictions(point, split, seed)


class NarrowELM(BasicELM):
    sides = ("narrow",)


class WideELM(BasicELM):
    sides = ("wide",)


class TextbookELM(BasicELM):
    """Inputs, weights and biases all in [-1, 1]. Only the width is tuned."""

    bounds = {"n_hidden": (0, 14)}
    moves = growth = [(1,)]

    def __init__(self, task: Task, protocol: Protocol | None = None) -> None:
        super().__init__(task, protocol)
        self.scaling = "range"

    def starts(self, n_train: int) -> list[Point]:
        return list(dict.fromkeys(point[:1] for point in super().starts(n_train)))

    def stages(self, start: Point, n_train: int) -> list[list[Point]]:
        return [both_ways(self.moves)]

    def settings(self, point: Point, n_features: int) -> dict[str, Any]:
        ranges = {"weight_scale": 1.0, "bias_scale": 1.0, "rcond": self.protocol.rcond}
        return {"n_hidden": round(2 ** point[0])} | ranges


class RidgeELM(ELM):
    """Every penalty comes from one factorisation."""

    bounds = ELM.bounds | {"alpha": (-60, 12)}
    moves = [(0, 1, 0, 0), (0, 0, 1, 0), (0, 1, 1, 0), (0, -1, 1, 0), (1, 0, 0, 0)]
    growth = [(1, 0, 0, 0), (0, 1, 0, 0)]
    wide_start: Point = (12, 2, 2, 0)

    def first_width(self, n_train: int) -> int:
        # Only a smooth loss on many rows can be trusted to ask for the nodes that it lacks.
        return 8 if self.task == "regression" and n_train > 300 else 9

    def starts(self, n_train: int) -> list[Point]:
        width = self.first_width(n_train)
        usual: list[Point] = [
            (width, *ranges, 0) for ranges in [(-1, 1), (1, 1), (1, 3), (3, 3)]
        ]
        # One hold-out is too noisy to lead a walk through several doublings.
        return [*usual, self.wide_start] if 1000 < n_train <= 10_000 else usual

    def regimes(self, n_train: int, earlier: Sequence[Point]) -> list[list[Point]]:
        if n_train > self.protocol.longest_full_search:
            return [list(earlier)]
        starts, first = self.starts(n_train), self.first_width(n_train)
        narrow = [(min(width, first), *rest) for width, *rest in earlier[:1]]
        wide = [start for start in starts if start == self.wide_start]
        return [narrow or [start for start in starts if start not in wide], wide]

    def stages(self, start: Point, n_train: int) -> list[list[Point]]:
        stages = super().stages(start, n_train)
        return stages[-1:] if start[0] >= self.wide_start[0] else stages

    def settings(self, point: Point, n_features: int) -> dict[str, Any]:
        layer = super().settings(point, n_features)
        # In proportion to L, as in the kernel limit.
        return layer | {"alpha": layer["n_hidden"] * 2.0 ** point[3]}

    def predictions(self, point: Point, split: Split, seed: int) -> dict[Point, Any]:
        (low, high), L = self.bounds["alpha"], round(2 ** point[0])
        points = {L * 2.0**a: (*point[:3], a) for a in range(int(low), int(high) + 1)}
        features = self.features(point, split.n_features, seed)
        found = _sweeps.feature_penalties(
            features, L, split, [*points], intercept=False
        )
        return {points[alpha]: split.decode(Y) for alpha, Y in found.items()}


def _widest(n_train: int) -> int:
    return next(width for most, width in WIDEST.items() if n_train <= most)


def _side(point: Point, n_train: int) -> str:
    share = round(2 ** point[0]) / n_train
    return "narrow" if share <= NARROW else "wide" if share >= WIDE else "peak"


@lru_cache(maxsize=4)
def _unit_layer(
    n_features: int, width: int, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    return draw_layer(n_features, width, 1.0, seed)

"""The basic ELM with its cutoff tuned too, which regularises it without a penalty."""

from math import ceil, log2
from typing import Any

from svmelm.elm._least_squares import svd
from svmelm.study._elms import ELM, RidgeELM
from svmelm.study._splits import Split
from svmelm.study._sweeps import ALL
from svmelm.study._walk import Point


class CutoffELM(ELM):
    """Every cutoff comes from one SVD. With a cutoff there is no peak at L = N to avoid."""

    bounds = ELM.bounds | {"rcond": (-44, -1)}
    moves, growth = RidgeELM.moves, RidgeELM.growth

    def starts(self, n_train: int) -> list[Point]:
        width = min(ceil(log2(n_train)) + 1, 8)
        return [(width, *ranges, -10) for ranges in [(-1, 1), (1, 1), (1, 3), (3, 3)]]

    def settings(self, point: Point, n_features: int) -> dict[str, Any]:
        return super().settings(point, n_features) | {"rcond": 2.0 ** point[3]}

    def predictions(self, point: Point, split: Split, seed: int) -> dict[Point, Any]:
        features = self.features(point, split.n_features, seed)
        U, sigma, Vt = svd(features(split.X, ALL))
        along, targets = features(split.X_test, ALL) @ Vt.T, U.T @ split.Y
        (low, high), found = self.bounds["rcond"], {}
        for power in range(int(low), int(high) + 1):
            keep = sigma > 2.0**power * sigma[0]
            Y = (along[:, keep] / sigma[keep]) @ targets[keep]
            found[(*point[:3], power)] = split.decode(Y)
        return found

"""Predict the narrow ELM's gap on real tables.

The chapter "Explaining the gap" derives the estimates, and reads the table
"gap-tables-predicted". This takes two minutes, and reads none of the study's results.

Each machine's total risk is predicted from a pilot of noisy rows, and minimised over
its settings. Kernel ridge regression stands in for the SVR, whose formula needs the
noise's distribution.
"""

import argparse
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import expit

from svmelm.datasets import load
from svmelm.kernels import rbf
from svmelm.study._stored.load import RESULTS
from svmelm.study._stored.resume import TABLE_FORMAT

SEED = 0
TABLES = [
    "abalone",
    "auto-mpg",
    "bike-sharing",
    "california",
    "check-times",
    "concrete",
    "diamonds",
    "hotel-rates",
    "king-county",
]
SIZES = [50, 300, 800, 1000]
PILOT, N_PILOTS = 1200, 2
GAMMAS = 2.5 ** np.arange(-4, 3)  # gamma times n
SCALES = [0.25, 0.6, 1.5, 4, 10]  # the weight scale times the root of n


def risks(K: np.ndarray, y: np.ndarray) -> dict[str, np.ndarray]:
    """The least total risk at each size of random nodes with this kernel, and of ridge.

    Each penalty on the pilot's M rows stands for one threshold kappa. The pilot's own
    eigenvalues would give too low a risk unless M were several times N.
    """
    eigenvalues, U = np.linalg.eigh(K)
    M, squares, sizes = len(y), (U.T @ y) ** 2, np.c_[SIZES]
    alpha = eigenvalues[-1] * np.logspace(-13, 1, 281)
    G = 1 / (eigenvalues + alpha[:, None])  # the eigenvalues of (K + alpha I)^-1
    trace, square_trace = G.sum(axis=1), np.sum(G**2, axis=1)
    L, used = M - alpha * trace, M - trace**2 / square_trace
    elm = (G @ squares / trace) / (1 - L / sizes)
    ridge = (G**2 @ squares / square_trace) / (1 - used / sizes)
    return {
        "narrow-elm": np.where(2 * sizes >= 3 * L, elm, np.inf).min(axis=1),
        "kernel-ridge": np.where(sizes >= L, ridge, np.inf).min(axis=1),
    }


def least_risks(X: np.ndarray, y: np.ndarray, seed: int) -> dict[str, np.ndarray]:
    n = X.shape[1]
    ridge = [risks(rbf(X, X, gamma=g / n), y)["kernel-ridge"] for g in GAMMAS]
    nodes, elm = np.random.default_rng([seed, 1]).uniform(-1, 1, (n + 1, 2 * PILOT)), []
    for scale in SCALES:
        H = expit(scale / np.sqrt(n) * X @ nodes[1:] + max(2, scale / 2) * nodes[0])
        elm.append(risks(H @ H.T, y)["narrow-elm"])
    return {"kernel-ridge": np.min(ridge, axis=0), "narrow-elm": np.min(elm, axis=0)}


def pilots(name: str) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Rows with distinct inputs, encoded and scaled as the study does it."""
    inputs, target = load(name, encode=False)
    numbers = inputs.select_dtypes("number").columns
    for seed in range(SEED, SEED + (N_PILOTS if len(target) > PILOT else 1)):
        X = inputs.sample(frac=1, random_state=seed).drop_duplicates().head(PILOT)
        X[numbers] = ((X[numbers] - X[numbers].mean()) / X[numbers].std()).fillna(0)
        y = target[X.index].to_numpy()
        yield pd.get_dummies(X).to_numpy(float), y - y.mean()


def rows() -> Iterator[dict[str, object]]:
    for name in TABLES:
        for pilot, (X, y) in enumerate(pilots(name)):
            for model, found in least_risks(X, y, SEED + pilot).items():
                for N, risk in zip(SIZES, found, strict=True):
                    if len(y) >= N:
                        cell = {"table": name, "N": N, "model": model, "pilot": pilot}
                        yield cell | {"risk": risk, "format": TABLE_FORMAT}


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    path = RESULTS / "gap-tables-predicted.csv"
    pd.DataFrame(rows()).to_csv(path, index=False, float_format="%.5g")

"""Map the basic ELM's gap to the SVR over the number of inputs and of rows.

The chapter "Explaining the gap" reads the three tables. Each step takes a few minutes.

predict   "gap-map-predicted": each machine's best settings and risk, from spectra alone
measure   "gap-map-measured": real fits at those settings
search    "gap-map-searched": settings chosen on validation rows, and other inputs too

The target is a sum of 64 cosines with random directions and phases, drawn afresh in
every repeat. The inputs lie on a sphere, where the spectra are known: the modes are the
polynomials of each degree, and those of one degree share an eigenvalue.
"""

import argparse
from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from scipy import special
from scipy.linalg import solve, solve_triangular
from scipy.optimize import brentq, minimize
from sklearn.linear_model import LinearRegression

from svmelm import LSSVR, SVR, ELMRegressor
from svmelm.kernels import rbf
from svmelm.study._stored.load import RESULTS
from svmelm.study._stored.resume import TABLE_FORMAT
from svmelm.theory import predicted_risk, predicted_svr_risk

SEED = 0
NOISE = 0.1
N_COSINES = 64
INPUTS = [2, 4, 8, 16, 32]
REPEATS = {50: 120, 250: 40, 1000: 12, 4000: 4}  # for each N
SEARCHED_SIZE, SEARCHED_REPEATS = 250, 12
SCALES = [0.25, 0.5, 1, 2, 4]  # the weight scale times the root of n
BIAS_SCALES = [1, 2, 4]
DEGREES = np.arange(41)

Row = dict[str, Any]
Rows = tuple[np.ndarray, np.ndarray]


class Sphere:
    """The modes of inputs that are uniform on the sphere |x|^2 = n."""

    def __init__(self, n: int) -> None:
        self.n, a = n, (n - 3) / 2
        cosines, weights = special.roots_jacobi(120, a, a)
        self.t = np.sqrt(n) * cosines  # the values of one input
        weights /= weights.sum()
        polynomials = special.eval_jacobi(DEGREES, a, a, cosines[:, None])
        self.project = (
            weights[:, None] * polynomials / np.sqrt(weights @ polynomials**2)
        )
        homogeneous = special.comb(DEGREES + n - 1, n - 1)
        self.counts = homogeneous - np.r_[0, 0, homogeneous[:-2]]
        self.c = np.sqrt(2 * self.energies(np.array([np.cos(self.t), np.sin(self.t)])))

    def energies(self, profiles: np.ndarray) -> np.ndarray:
        """The mean square in each degree of functions of one direction, averaged."""
        return np.mean((profiles @ self.project) ** 2, axis=0)

    def gaussian_kernel(self, gamma: float) -> np.ndarray:
        z, order = 2 * gamma * self.n, self.n / 2 - 1
        bessel = special.ive(DEGREES + order, z)
        return special.gamma(order + 1) * (2 / z) ** order * bessel

    def sigmoid_kernel(self, weight_scale: float, bias_scale: float) -> np.ndarray:
        """The limit kernel, as if the weights' directions were uniform."""
        nodes = np.random.default_rng(SEED).uniform(-1, 1, (2000, self.n + 1))
        lengths = weight_scale * np.linalg.norm(nodes[:, 1:], axis=1, keepdims=True)
        profiles = special.expit(lengths * self.t + bias_scale * nodes[:, :1])
        return self.energies(profiles) / self.counts

    def elm_risk(self, eigenvalues: np.ndarray, L: int, N: int) -> float:
        def phi(log_kappa: float) -> np.ndarray:
            return eigenvalues / (eigenvalues + np.exp(log_kappa))

        if self.counts @ phi(-200) <= L:
            return np.inf  # more nodes than the modes that we keep
        log_kappa = brentq(lambda k: self.counts @ phi(k) - L, -200, 20)
        missed = (1 - phi(log_kappa)) @ self.c**2
        return (NOISE**2 + missed) / (1 - L / N) - NOISE**2


def widths(N: int) -> list[int]:
    return sorted({round(L) for L in 2 ** np.arange(1, 12, 1 / 8) if L <= 2 * N / 3})


def best(risk: Callable[..., float], **start: float) -> Row:
    """The settings with the least predicted risk, and that risk."""
    logs = np.log(list(start.values()))
    found = minimize(
        lambda logs: np.log(risk(*np.exp(logs))),
        logs,
        method="Nelder-Mead",
        bounds=[(t - 7, t + 7) for t in logs],
        options={
            "initial_simplex": np.vstack([logs, logs + np.eye(len(logs))]),
            "xatol": 0.05,
        },
    )
    return dict(zip(start, np.exp(found.x), strict=True), risk=np.exp(found.fun))


def predict_cell(sphere: Sphere, N: int) -> dict[str, Row]:
    n, known = sphere.n, {"noise": NOISE, "multiplicities": sphere.counts}

    def svr(gamma: float, C: float, epsilon: float) -> Any:
        eigenvalues = np.r_[np.inf, sphere.gaussian_kernel(gamma)[1:]]
        return predicted_svr_risk(
            eigenvalues, sphere.c, N, C=C, epsilon=epsilon, **known
        )

    def ridge(gamma: float, C: float) -> Any:
        eigenvalues = np.r_[1e6, sphere.gaussian_kernel(gamma)[1:]]
        return predicted_risk(eigenvalues, sphere.c, N, alpha=1 / C, **known)

    layers = []
    for scale, bias in product(np.array(SCALES) / np.sqrt(n), BIAS_SCALES):
        eigenvalues = sphere.sigmoid_kernel(scale, bias)
        risk, L = min((sphere.elm_risk(eigenvalues, L, N), L) for L in widths(N))
        layers.append(dict(n_hidden=L, weight_scale=scale, bias_scale=bias, risk=risk))
    linear = predicted_risk(DEGREES < 2, sphere.c, N, **known)
    return {
        "svm": best(svr, gamma=0.3 / n, C=3, epsilon=0.6 * NOISE),
        "kernel-ridge": best(ridge, gamma=0.3 / n, C=100),
        "narrow-elm": min(layers, key=lambda layer: layer["risk"]),
        "linear": {"risk": linear},
    }


def predict() -> Iterator[Row]:
    for n, N in product(INPUTS, REPEATS):
        for model, row in predict_cell(Sphere(n), N).items():
            yield {"n": n, "N": N, "model": model} | row


def draw(n: int, N: int, repeat: int, inputs: str = "sphere") -> list[Rows]:
    """Noisy training rows, and noise-free validation and test rows, of a new target."""
    rng = np.random.default_rng([SEED, n, N, repeat])
    directions = rng.normal(size=(n, N_COSINES))
    directions /= np.linalg.norm(directions, axis=0)
    phases = rng.uniform(0, 2 * np.pi, N_COSINES)
    X = rng.normal(size=(N + 2000, n))
    if inputs == "sphere":
        X *= np.sqrt(n) / np.linalg.norm(X, axis=1, keepdims=True)
    elif inputs == "cube":
        X = np.sqrt(3) * special.erf(X / np.sqrt(2))
    y = np.sqrt(2 / N_COSINES) * np.cos(X @ directions + phases).sum(axis=1)
    y[:N] += rng.normal(0, NOISE, N)
    return list(
        zip(np.split(X, [N, N + 1000]), np.split(y, [N, N + 1000]), strict=True)
    )


def elm(L: int, weight_scale: float, bias_scale: float, seed: int) -> ELMRegressor:
    return ELMRegressor(
        n_hidden=int(L),
        weight_scale=weight_scale,
        bias_scale=bias_scale,
        fit_intercept=False,
        rcond=1e-15,
        random_state=seed,
    )


def predicted_settings(n: int, N: int) -> list[Any]:
    table = pd.read_csv(RESULTS / "gap-map-predicted.csv")
    return list(table[(table["n"] == n) & (table["N"] == N)].itertuples())


def measure() -> Iterator[Row]:
    for n, N in product(INPUTS, REPEATS):
        svr, ridge, layer, _ = predicted_settings(n, N)
        # Few inputs use few modes, so the error varies more, and a fit costs less.
        for repeat in range(REPEATS[N] * (2 if n <= 4 else 1)):
            train, _, (X, y) = draw(n, N, repeat)
            for name, model in {
                "svm": SVR(C=svr.C, gamma=svr.gamma, epsilon=svr.epsilon),
                "kernel-ridge": LSSVR(C=ridge.C, gamma=ridge.gamma),
                "narrow-elm": elm(
                    layer.n_hidden, layer.weight_scale, layer.bias_scale, repeat
                ),
                "linear": LinearRegression(),
            }.items():
                risk = np.mean((model.fit(*train).predict(X) - y) ** 2)
                yield {"n": n, "N": N, "model": name, "repeat": repeat, "risk": risk}


def candidates(
    model: str, X: np.ndarray, y: np.ndarray, X_new: np.ndarray, seed: int
) -> Iterator[np.ndarray]:
    """The predictions of every setting that the search tries."""
    N, n = X.shape

    def layer(L: int, scale: float, bias: float) -> list[np.ndarray]:
        nodes = elm(L, scale / np.sqrt(n), bias, seed).fit(X[:2], y[:2])
        return [nodes.hidden_matrix(X), nodes.hidden_matrix(X_new)]

    if model == "svm":
        for gamma in np.array([0.03, 0.1, 0.3, 1]) / n:
            K, K_new = rbf(X, X, gamma=gamma), rbf(X_new, X, gamma=gamma)
            for C, epsilon in product([1, 4, 16, 64, 256], [0.02, 0.07]):
                svr = SVR(kernel="precomputed", C=C, epsilon=epsilon).fit(K, y)
                yield svr.predict(K_new)
    elif model == "narrow-elm":
        for scale, bias in product(SCALES, BIAS_SCALES):
            H, H_new = layer(widths(N)[-1], scale, bias)
            Q, T = np.linalg.qr(H)  # one factorisation gives every narrower layer
            terms = solve_triangular(T, H_new.T, trans="T") * (Q.T @ y)[:, None]
            yield from terms.cumsum(axis=0)[np.array(widths(N)) - 1]
    else:
        for scale in [2, 8, 32]:
            H, H_new = layer(16 * N, scale, scale)
            G = H @ H.T
            yield H_new @ (H.T @ solve(G + 1e-13 * G.trace() * np.eye(N), y))


def search() -> Iterator[Row]:
    cases = product(["sphere", "cube", "normal"], INPUTS, range(SEARCHED_REPEATS))
    for inputs, n, repeat in cases:
        train, *others = draw(n, SEARCHED_SIZE, repeat, inputs)
        X, y = map(np.concatenate, zip(*others, strict=True))
        for model in ["svm", "narrow-elm", "wide-elm"]:
            squares = (np.array(list(candidates(model, *train, X, repeat))) - y) ** 2
            validation, test = (part.mean(axis=1) for part in np.hsplit(squares, 2))
            cell = {"inputs": inputs, "n": n, "N": SEARCHED_SIZE, "model": model}
            yield cell | {"repeat": repeat, "risk": test[validation.argmin()]}


STEPS = {
    "predict": (predict, "gap-map-predicted"),
    "measure": (measure, "gap-map-measured"),
    "search": (search, "gap-map-searched"),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("step", choices=STEPS)
    rows, name = STEPS[parser.parse_args().step]
    table = pd.DataFrame(rows()).assign(format=TABLE_FORMAT)
    table.to_csv(RESULTS / f"{name}.csv", index=False, float_format="%.4g")

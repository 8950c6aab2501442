"""Three problems at two sizes, again under other fair choices of protocol."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from svmelm.experiments._large_samples import STUDIES
from svmelm.experiments._oracle import Entry
from svmelm.experiments._problems import PROBLEMS, Problem
from svmelm.experiments._resume import Job
from svmelm.experiments._sample_size import REPEATS, trials
from svmelm.study._contenders import CONTENDERS, Protocol
from svmelm.study._table import Table

RETESTED = ("sinc", "friedman2", "diamonds")
SMALL, LARGE = 50, 10_000
MOST_DRAWS = 10

_ELMS = ("elm", "ridge-elm")
_ALL = ("svm", *_ELMS)
# What each choice changes in the protocol, and the models that it touches.
CHOICES: dict[str, tuple[dict[str, Any], tuple[str, ...]]] = {
    "biases tied to the weights": ({"tied_biases": True}, _ELMS),
    "sine nodes": ({"activation": "sine"}, _ELMS),
    "ReLU nodes": ({"activation": "relu"}, _ELMS),
    "inputs in [-1, 1]": ({"scaling": "range"}, _ALL),
    "default cutoff": ({"rcond": None}, ("elm",)),
    "cutoff 1e-6": ({"rcond": 1e-6}, ("elm",)),
    "absolute error": ({"power": 1}, _ALL),
    "wild rows dropped": ({}, _ALL),
}


@dataclass(frozen=True)
class NormalInputs(Problem):
    """SinC with inputs of the usual variance that thin out, and do not end at an edge."""

    def _sample(self, n_rows: int, noise: float, rng: np.random.Generator) -> Table:
        x = rng.normal(0, 10 / 3**0.5, n_rows)
        y = np.sinc(x / np.pi) + rng.normal(0, noise, n_rows)
        no_categories = np.empty((n_rows, 0), dtype=np.intp)
        return Table(x[:, None], no_categories, y, np.arange(n_rows), "regression")


@dataclass(frozen=True)
class LogTarget(Problem):
    def table(self) -> Table:
        return replace(table := super().table(), y=np.log(table.y))


@dataclass(frozen=True)
class OtherSplit(Problem):
    def seeds(self, n_repeats: int, purpose: str = "") -> list[int]:
        return super().seeds(n_repeats, f"{purpose} of another split")


# Choices that change the data, so that every search starts afresh.
OTHER_DATA: dict[str, dict[str, type[Problem]]] = {
    "sinc": {"normal inputs": NormalInputs},
    "diamonds": {"log of the price": LogTarget, "another split": OtherSplit},
}


def jobs(name: str) -> Iterator[Job]:
    table, study = f"{name}.choices.csv", STUDIES[f"{name}-large"]
    [cell] = [cell for cell in study.cells if cell.size == LARGE]
    for choice, (changes, models) in CHOICES.items():
        wild_rows = choice != "wild rows dropped"
        if not wild_rows and name != "diamonds":
            continue
        for model in models:
            problem = replace(PROBLEMS[name], wild_rows=wild_rows)
            contender = CONTENDERS[model](problem.task, Protocol(**changes))
            yield from trials(
                table,
                problem,
                model,
                contender,
                [SMALL],
                REPEATS,
                data=name,
                variant=choice,
            )
            if model == "ridge-elm":
                continue  # the book's headline about it concerns small samples
            problem = replace(study.problem, wild_rows=wild_rows)
            entry = Entry(
                problem, LARGE, model, replace(cell.protocol, **changes), choice
            )
            # A change to the layer moves the best setting far, so that search starts afresh.
            afresh = model == "elm" and changes.keys() & {
                "tied_biases",
                "activation",
                "scaling",
            }
            start = None if afresh else study.searches(model)[LARGE]
            yield from _oracle(
                name, entry, min(cell.n_draws, MOST_DRAWS), start, cell.n_repeats
            )
    for model in _ALL:
        entry = Entry(PROBLEMS[name], SMALL, model, Protocol(), "oracle tuning")
        yield from _oracle(name, entry, 2 * MOST_DRAWS, None, REPEATS)
    for choice, kind in OTHER_DATA.get(name, {}).items():
        small, large = kind(**asdict(PROBLEMS[name])), kind(**asdict(study.problem))
        for model in _ALL:
            contender, labels = CONTENDERS[model](small.task), {"variant": choice}
            yield from trials(
                table, small, model, contender, [SMALL], REPEATS, data=name, **labels
            )
            if model != "ridge-elm":
                entry = Entry(large, LARGE, model, cell.protocol, choice)
                yield from _oracle(name, entry, cell.n_draws, None, cell.n_repeats)


def _oracle(
    name: str, entry: Entry, n_draws: int, start: Job | None, n_repeats: int
) -> Iterator[Job]:
    chosen = entry.search_job(
        f"{name}-large.searches.csv", n_draws, start, short=bool(start)
    )
    yield chosen
    yield from entry.test_jobs(f"{name}.choices.csv", chosen, n_repeats)

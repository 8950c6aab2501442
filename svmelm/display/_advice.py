"""From a comparison to a recommendation, and what to run next."""

from dataclasses import dataclass
from math import ceil

import numpy as np
import pandas as pd

from svmelm.display._style import MODELS
from svmelm.study import Comparison
from svmelm.study._verdicts import gap, paired_difference, verdict

FEWEST_REPEATS = 6  # that give a 95% interval
MOST_REPEATS = 200  # that are worth suggesting


@dataclass(frozen=True)
class Advice:
    model: str
    n_train: int
    headline: str
    reasons: list[str]
    next_steps: list[str]

    def __str__(self) -> str:
        return "\n".join([self.headline, *self.reasons, *self.next_steps])


def advise(comparison: Comparison, y: pd.Series, seed: int) -> Advice:
    """Choose a model at the largest size: by error first, and among equals by time."""
    results, reference = comparison.results, comparison.reference
    n_train = int(results["n_train"].max())
    last = results[results["n_train"] == n_train]
    errors = last.pivot(index="repeat", columns="model", values="test_error").dropna()
    times = last["tune_seconds"] + last["fit_seconds"]
    seconds = times.groupby(last["model"], sort=False).median()

    def against(leader: str) -> dict[str, _Pair]:
        others = seconds.index.drop(leader)
        return {model: _Pair(comparison, errors, model, leader) for model in others}

    def much_faster(model: str, than: str) -> bool:
        return seconds[than] > max(1.5 * seconds[model], seconds[model] + 1)

    pairs = against(reference)
    better = [model for model, pair in pairs.items() if pair.verdict == "better"]
    leader = min(better, key=lambda model: pairs[model].middle, default=reference)
    rivals = against(leader)
    equals = [m for m, pair in rivals.items() if pair.verdict == "equivalent"]
    cheaper = [model for model in equals if much_faster(model, leader)]
    choice = min(cheaper, key=seconds.get, default=leader)
    undecided = [pair for pair in rivals.values() if pair.verdict == "undecided"]

    guess, baseline = _baseline(comparison, y)
    if (error := errors[choice].median()) > 0.95 * baseline:
        headline = f"No model does much better than always predicting the {guess}."
    elif len(errors) < FEWEST_REPEATS:
        headline = "There are too few repeats to choose."
    elif cheaper:
        headline = f"Use the {name(choice)}: it is as accurate as the {name(leader)}, and faster."
    elif undecided:
        headline = f"Use the {name(choice)} for now: no other model is clearly better."
    elif equals:
        headline = f"Use the {name(choice)} or the {name(equals[0])}: they are equally accurate."
    else:
        headline = f"Use the {name(choice)}: it is the most accurate."

    measure = "an RMSE" if comparison.task == "regression" else "an error rate"
    reasons = [
        f"With {n_train:,} training rows, expect {measure} of about {number(error)} from "
        f"the {name(choice)}. Always predicting the {guess} gives {number(baseline)}.",
        *map(str, pairs.values()),
        *(str(pair) for model, pair in rivals.items() if better and model != reference),
        "Tuning and fitting take "
        + ", ".join(f"{duration(s)} for the {name(m)}" for m, s in seconds.items())
        + ".",
    ]
    if much_faster(fastest := seconds.idxmin(), choice):
        reasons[-1] += f" If time matters more than error, take the {name(fastest)}."
    steps = _next_run(undecided, n_train, seconds.sum(), seed) if undecided else []
    return Advice(choice, n_train, headline, reasons, steps + _cautions(last, len(y)))


class _Pair:
    """One model's errors beside another's, on the same splits."""

    def __init__(
        self, comparison: Comparison, errors: pd.DataFrame, model: str, other: str
    ) -> None:
        self.model, self.other, self.margin = model, other, comparison.margin
        self.task, self.errors = comparison.task, errors[[model, other]].to_numpy()
        own, others = self.errors.T
        self.middle, self.low, self.high = paired_difference(own, others, self.task)
        self.verdict = verdict(self.low, self.high, self.margin)

    def __str__(self) -> str:
        relation = {
            "equivalent": "is as good as",
            "undecided": "cannot yet be told from",
        }.get(self.verdict, f"is {self.verdict} than")
        measure, unit = (
            ("RMSE", "%") if self.task == "regression" else ("error rate", " points")
        )
        text = (
            f"The {name(self.model)} {relation} the {name(self.other)}: on the same split "
            f"its {measure} typically differs by {100 * self.middle:+.1f}{unit}"
        )
        if np.isfinite(self.high):
            text += f" (95% interval {100 * self.low:+.1f} to {100 * self.high:+.1f})"
        unresolved = gap(self.low, self.high, self.margin) == "unresolved"
        if unresolved and self.verdict != "undecided":
            text += f", which may be inside the margin of {100 * self.margin:g}{unit}"
        return text + "."

    def repeats_needed(self) -> int:
        """About how many fresh repeats would give a verdict four times in five."""
        if len(self.errors) < FEWEST_REPEATS:
            return 10
        each = [paired_difference([a], [b], self.task)[0] for a, b in self.errors]
        spread = np.std(np.log1p(each) if self.task == "regression" else each, ddof=1)
        # The interval must clear zero, or fit inside the margin, whichever is easier.
        room = max(abs(self.middle), self.margin - abs(self.middle))
        # A median's standard error is 1.25 spread / sqrt(R). The interval reaches 1.96 of
        # those, and the next median falls short by under 0.84 more four times in five.
        needed = ((1.96 + 0.84) * 1.25 * spread / room) ** 2
        return 10 * ceil(max(needed, 2 * len(each)) / 10)


def _next_run(
    undecided: list[_Pair], n_train: int, seconds: float, seed: int
) -> list[str]:
    needed = {pair.model: pair.repeats_needed() for pair in undecided}
    steps = [
        f"Judging the {name(model)} may take {repeats:,} repeats, because the splits differ "
        "far more than the models do. Choose on time or convenience, or widen --margin."
        for model, repeats in needed.items()
        if repeats > MOST_REPEATS
    ]
    if affordable := {m: r for m, r in needed.items() if r <= MOST_REPEATS}:
        repeats = max(affordable.values())
        # A new seed, because adding repeats until a verdict appears biases the interval.
        steps.append(
            f"To judge the {' and the '.join(map(name, affordable))}, run again with "
            f"--sizes {n_train} --repeats {repeats} --seed {seed + 1} (about "
            f"{duration(repeats * seconds)} on one core)."
        )
    return steps


def _cautions(last: pd.DataFrame, n_rows: int) -> list[str]:
    cautions = []
    if n_rows > 2 * last["n_train"].iloc[0]:
        cautions.append(
            f"The table has {n_rows:,} rows, and the answer can change with the size. If you "
            "will train on more than were compared, raise --sizes."
        )
    for model, rows in last.groupby("model", sort=False):
        rows = rows.reindex(
            columns=["on_edge", "exhausted", "converged", "rank", "param_n_components"]
        )
        signs = {
            "chose a parameter at a bound of its search": rows["on_edge"].notna(),
            "ran out of its search's budget": rows["exhausted"].astype(float) == 1,
            "stopped before converging": rows["converged"].astype(float) == 0,
            "used all the rank that --components allows": rows["rank"]
            >= rows["param_n_components"],
        }
        cautions += [
            f"The {name(model)} {what} in {found.sum()} of {len(rows)} repeats, so it might "
            "do better than it did."
            for what, found in signs.items()
            if found.mean() >= 0.5
        ]
    return cautions


def _baseline(comparison: Comparison, y: pd.Series) -> tuple[str, float]:
    if comparison.task == "regression":
        return "mean", y.astype(float).std(ddof=0)
    return "commonest class", 1 - y.value_counts(normalize=True).max()


def name(model: str) -> str:
    return MODELS[model][0] if model in MODELS else model


def number(value: float) -> str:
    return f"{value:,.0f}" if 100 <= value < 1e9 else f"{value:.3g}"


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.2g} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"

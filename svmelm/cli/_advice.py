"""From a comparison to a recommendation, and what to run next."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import ceil

import numpy as np
import pandas as pd

from svmelm.display._style import BASELINES, MODELS, score_name
from svmelm.study import Comparison
from svmelm.study._verdicts import gap, paired_difference, verdict

FEWEST_REPEATS = 6  # that give a 95% interval
MOST_REPEATS = 200  # that are worth suggesting
SIMPLEST = ("constant", "linear")  # the other models are alike in this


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
    """At the largest size, choose the simplest model that is as good as the best."""
    results, margin = comparison.results, comparison.margin
    n_train = int(results["n_train"].max())
    last = results[results["n_train"] == n_train]
    errors = last.pivot(index="repeat", columns="model", values="test_error").dropna()
    times = last["tune_seconds"] + last["fit_seconds"]
    seconds = times.groupby(last["model"], sort=False).median()
    models = list(seconds.index)
    pair = {(a, b): _Pair(comparison, errors, a, b) for a in models for b in models}

    # A ratio of medians can mislead, so the best is the one that trails no other by much.
    best = min(models, key=lambda a: max(pair[a, b].middle for b in models))
    close = [m for m in models if pair[best, m].middle >= -margin]
    if "constant" in models and 0 <= pair[best, "constant"].high < np.inf:
        close.append("constant")  # on noise, some model is ahead by luck
    faster = [
        m
        for m in models
        if pair[best, m].verdict == "equivalent"
        and seconds[best] > max(1.5 * seconds[m], seconds[m] + 1)
    ]
    simpler = [m for m in SIMPLEST if m in close]
    choice = [*simpler, *sorted(faster, key=seconds.get), best][0]
    rivals = [pair[m, choice] for m in models if m not in (choice, "constant")]
    threats = [rival for rival in rivals if rival.low < -margin]

    guess = "mean" if comparison.task == "regression" else "commonest class"
    use, leader = f"Use the {name(choice)}", name(best)
    if len(errors) < FEWEST_REPEATS:
        headline = "There are too few repeats to choose."
    elif choice == "constant":
        headline = f"No model clearly does much better than predicting the {guess}."
    elif threats:
        headline = f"{use} for now: no other model is clearly much better."
    elif choice != best:
        virtue = "simpler" if simpler else "faster"
        headline = f"{use}: it is as accurate as the {leader}, and {virtue}."
    elif all(rival.verdict == "worse" for rival in rivals):
        headline = f"{use}: it is the most accurate."
    else:
        headline = f"{use}: it is as accurate as any other."

    typical = errors.median().map(number)
    measure = score_name(comparison.score)
    expected = (
        f"With {n_train:,} training rows, expect the {name(choice)}'s {measure} to be "
        f"about {typical[choice]}."
    )
    if "constant" not in models:
        expected += " No baseline shows whether that is any good."
    elif choice != "constant":
        expected += f" Always predicting the {guess} gives {typical['constant']}."
        # Repeats share their rows, so enough of them would prove any table's accidents.
        if (wins := (errors[choice] < errors["constant"]).sum()) < 0.9 * len(errors):
            expected += (
                f" The {name(choice)} beat that on only {wins} of {len(errors)} splits, "
                "which noise alone can do on a small table."
            )
    costs = [
        f"{duration(seconds[m])} for the {name(m)}" for m in models if m != "constant"
    ]
    reasons = [
        expected,
        *map(str, rivals),
        f"Tuning and fitting take {', '.join(costs)}.",
    ]
    steps = _next_run(threats, n_train, seconds.sum(), seed) if threats else []
    return Advice(choice, n_train, headline, reasons, steps + _cautions(last, len(y)))


class _Pair:
    """One model's errors beside another's, on the same splits."""

    def __init__(
        self, comparison: Comparison, errors: pd.DataFrame, model: str, other: str
    ) -> None:
        self.model, self.other, self.margin = model, other, comparison.margin
        self.task, self.errors = comparison.task, errors[[model, other]].to_numpy()
        self.measure = score_name(comparison.score)
        own, others = self.errors.T
        self.middle, self.low, self.high = paired_difference(own, others, self.task)
        self.verdict = verdict(self.low, self.high, self.margin)

    def __str__(self) -> str:
        relation = {
            "equivalent": "is as good as",
            "undecided": "cannot yet be told from",
        }.get(self.verdict, f"is {self.verdict} than")
        unit = "%" if self.task == "regression" else " points"
        text = (
            f"The {name(self.model)} {relation} the {name(self.other)}: on the same split "
            f"its {self.measure} typically differs by {100 * self.middle:+.1f}{unit}"
        )
        if np.isfinite(self.high):
            text += f" (95% interval {100 * self.low:+.1f} to {100 * self.high:+.1f})"
        unresolved = gap(self.low, self.high, self.margin) == "unresolved"
        if unresolved and self.verdict != "undecided":
            text += f", which may be inside the margin of {100 * self.margin:g}{unit}"
        return text + "."

    def repeats_needed(self) -> int:
        """About how many fresh repeats would, four times in five, show whether the
        model is better than the other by more than the margin."""
        if len(self.errors) < FEWEST_REPEATS:
            return 10
        each = [paired_difference([a], [b], self.task)[0] for a, b in self.errors]
        spread = np.std(np.log1p(each) if self.task == "regression" else each, ddof=1)
        room = max(abs(self.middle + self.margin), self.margin / 10)
        # A median's standard error is 1.25 spread / sqrt(R). The interval reaches 1.96 of
        # those, and the next median falls short by under 0.84 more four times in five.
        needed = ((1.96 + 0.84) * 1.25 * spread / room) ** 2
        return 10 * ceil(max(needed, 2 * len(each)) / 10)


def _next_run(
    threats: list[_Pair], n_train: int, seconds: float, seed: int
) -> list[str]:
    needed = {pair.model: pair.repeats_needed() for pair in threats}
    steps = []
    if costly := [m for m, repeats in needed.items() if repeats > MOST_REPEATS]:
        steps.append(
            f"Judging {_listed(costly)} may take over {MOST_REPEATS} repeats. "
            "Choose on time or convenience, or widen --margin."
        )
    if affordable := {m: r for m, r in needed.items() if r <= MOST_REPEATS}:
        repeats = max(affordable.values())
        # A new seed, because adding repeats until a verdict appears biases the interval.
        steps.append(
            f"To judge {_listed(affordable)}, run again with "
            f"--sizes {n_train} --repeats {repeats} --seed {seed + 1} and a new --out "
            f"(about {duration(repeats * seconds)} on one core)."
        )
    return steps


def _cautions(last: pd.DataFrame, n_rows: int) -> list[str]:
    cautions = []
    if n_rows > 2 * last["n_train"].iloc[0]:
        cautions.append(
            f"The table has {n_rows:,} rows, and the answer can change with the size. If you "
            "will train on more than were compared, raise --sizes."
        )
    machines = last[~last["model"].isin(BASELINES)]
    for model, rows in machines.groupby("model", sort=False):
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


def _listed(models: Iterable[str]) -> str:
    *rest, final = (f"the {name(model)}" for model in models)
    return f"{', '.join(rest)} and {final}" if rest else final


def name(model: str) -> str:
    return MODELS[model][0] if model in MODELS else model


def number(value: float) -> str:
    return f"{value:,.0f}" if 100 <= value < 1e9 else f"{value:.3g}"


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.2g} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"

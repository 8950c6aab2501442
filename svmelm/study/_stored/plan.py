"""The book's study: what is run, and what is asked of it.

Every model is tuned afresh in every repeat, by the protocol of `compare`. The *basic ELM*
of a repeat is whichever of the narrow and the wide one has the lower validation error.
From 4,000 rows, where the search's cap on the width binds, the layer of `wider.py` is a
third candidate.

A table's *gap* is its model's error over the SVM's, less 1: the median over repeats of
that ratio for RMSE, and the ratio of the pooled errors for classes. Tables are the unit.
Claim 2 gets three tests of the basic ELM, each by the interval for the median across
tables at the level 1 - 0.05 / 3, with a margin of 5%:

1. the gap at the small size, on all the tables in `JUDGED`;
2. the gap at 4,000 rows, on those that are *curved*;
3. the change in the log ratio between the two, on the same tables.

A table is curved if, on a draw of its own, default boosting or a default random forest
has 10% less error than the tuned linear model. On the others any two learners tie. The
three longest curved tables of each task go on to 10,000 rows. The two tasks, the two
regimes, the ridge ELM and the other sizes are described, and not tested.

Claim 3 is judged by the races of `timings.py`, on every table with 4,000 rows.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from json import dumps, loads

from sklearn.base import BaseEstimator
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

from svmelm.study import _elms, _kernel_machines, _splits, _sweeps, _validation
from svmelm.study._compare import Models, checked_sizes, run_comparison
from svmelm.study._contender import Contender, Protocol
from svmelm.study._contenders import CONTENDERS
from svmelm.study._results import Comparison
from svmelm.study._results_file import RESULTS_FORMAT
from svmelm.study._splits import Split, draw
from svmelm.study._stored.cutoff import CutoffELM
from svmelm.study._stored.problems import (
    JUDGED,
    LARGE,
    LARGEST,
    POOL_ROWS,
    PROBLEMS,
    Problem,
)
from svmelm.study._stored.resume import Job, digest
from svmelm.study._stored.wider import WIDER, WiderELM
from svmelm.study._trial import Record, Trial, measure_machine, tune_and_test
from svmelm.study._verdicts import DEFAULT_MARGINS

PROTOCOL = Protocol(longest_full_search=LARGE)
REPEATS = {300: 12, 1000: 6, LARGE: 3, LARGEST: 1}  # up to each size
SMALL = min(REPEATS)
SIDES = ("narrow-elm", "wide-elm")
# A wide layer with this many times the narrow one's validation error is not worth widening.
BEYOND_REACH = 1.25
BASELINES = ("constant", "linear", "boosting")
TABLE_MODELS = ("svm", "kernel-ridge", *SIDES, "ridge-elm", *BASELINES)
OTHER_MODELS = ("svm", "kernel-ridge", "elm", "ridge-elm", "linear")
SMALL_ONLY = ("cutoff-elm", "textbook-elm")

# Choices that a referee might make: the change, the models that it touches, and the
# repeats up to each size.
CHOICES: dict[str, tuple[Record, tuple[str, ...], dict[int, int]]] = {
    "ReLU nodes": ({"activation": "relu"}, ("elm", "ridge-elm"), {SMALL: 6, LARGE: 1}),
    "inputs in [-1, 1]": ({"scaling": "range"}, ("svm", "elm"), {SMALL: 6, 1000: 1}),
}


def run_study(
    name: str,
    *,
    sizes: Iterable[int],
    n_repeats: int = 10,
    models: Models = ("svm", "elm", "ridge-elm"),
    n_jobs: int | None = None,
    progress: bool = False,
) -> Comparison:
    """Run part of the book's study again, on the data that the stored study saw.

    The arguments mean what they do in :func:`svmelm.compare`, and `name` is one of the
    problems in :func:`load_results`. A further model can be paired with the stored rows.
    A generator has 10,000 rows to train on.

    Examples
    --------
    >>> run_study("sinc", sizes=[20], n_repeats=1).results["model"].tolist()
    ['svm', 'elm', 'ridge-elm']
    """
    if name not in PROBLEMS:
        raise ValueError(f"unknown study {name!r}; choose from {list(PROBLEMS)}")
    problem = PROBLEMS[name]
    available = POOL_ROWS if problem.noise else len(problem.table()) - problem.test_size
    result = run_comparison(
        problem,
        problem.task,
        problem.seeds(n_repeats),
        checked_sizes(sizes, available),
        models,
        DEFAULT_MARGINS[problem.task],
        PROTOCOL,
        n_jobs=n_jobs,
        progress=progress,
    )
    if problem.noise:
        result.results["noise"] = problem.noise
    return result


@dataclass(frozen=True)
class Entry:
    """One model on one repeat of a problem."""

    problem: Problem
    model: str
    repeat: int
    protocol: Protocol = PROTOCOL
    variant: str = ""

    @property
    def seed(self) -> int:
        return self.problem.seeds(self.repeat + 1)[-1]

    @property
    def learner(self) -> Contender | BaseEstimator:
        kinds = CONTENDERS | {"cutoff-elm": CutoffELM, "wider-elm": WiderELM}
        return kinds[self.model](self.problem.task, self.protocol)

    def split(self, n_train: int) -> Split:
        pool, test = draw(self.problem, self.seed)
        return Split(pool.take(slice(n_train)), test, scaling=self.protocol.scaling)

    def labels(self, n_train: int) -> Record:
        variant = {"variant": self.variant, "data": self.problem.label}
        return (
            {"model": self.model, "n_train": n_train}
            | {"repeat": self.repeat, "seed": self.seed}
            | self.problem.labels()
            | (variant if self.variant else {})
        )

    def job(self, sizes: tuple[int, ...]) -> Job:
        """Above 1,000 rows a search needs the winners of the size before."""
        needs: tuple[Job, ...] = ()
        learner = self.learner
        if isinstance(learner, Contender) and sizes[0] > 1000:
            before = max(size for size in self.problem.sizes if size < sizes[0])
            needs = (self.job((before,)),)
        data = replace(self.problem, sizes=()), max(self.problem.sizes) >= LARGE
        search = search_settings(learner, sizes), [job.key for job in needs]
        key = digest(data, self.model, self.seed, sizes, search)
        run, table = partial(self.run, sizes), f"{self.problem.label}.csv"
        if self.variant:
            return Job("choices.csv", key, len(sizes), run, needs)
        return Job(table, key, len(sizes), run, needs, RESULTS_FORMAT)

    def run(self, sizes: Sequence[int], before: Sequence[Record] = ()) -> list[Record]:
        learner, seed = self.learner, self.seed
        if not isinstance(learner, Contender):
            rows = Trial(self.problem, self.model, learner, sizes, self.repeat, seed)()
            return [self.labels(row["n_train"]) | row for row in rows]
        (pool, test), rows = draw(self.problem, seed), []
        earlier = [tuple(point) for row in before for point in loads(row["points"])]
        for n_train in sizes:
            train = pool.take(slice(n_train))
            row, ends = tune_and_test(learner, train, test, seed, earlier)
            row["tune_seconds"] += sum(first["tune_seconds"] for first in before)
            rows.append(self.labels(n_train) | row | {"points": dumps(ends)})
        return rows


def jobs(name: str, *, quick: bool = False) -> Iterator[Job]:
    """Every job of one problem's table of results."""
    problem = PROBLEMS[name]
    small = tuple(n for n in problem.sizes if n <= (100 if quick else SMALL))
    larger = [] if quick else [(n,) for n in problem.sizes if n > SMALL]
    for sizes in filter(None, [small, *larger]):
        models = TABLE_MODELS if name in JUDGED else OTHER_MODELS
        for repeat in range(6 if quick else _count(REPEATS, sizes[-1])):
            found = {
                model: Entry(problem, model, repeat).job(sizes)
                for model in [*models, *(SMALL_ONLY if sizes == small else ())]
            }
            yield from found.values()
            if name in JUDGED:
                sides = tuple(found[side] for side in SIDES)
                if sizes[0] >= LARGE:
                    sides += (wider_job(Entry(problem, "wider-elm", repeat), *sizes),)
                    yield sides[-1]
                key = digest([job.key for job in sides])
                yield replace(sides[0], key=key, run=_better_side, needs=sides)


def wider_job(entry: Entry, size: int) -> Job:
    needs = tuple(replace(entry, model=side).job((size,)) for side in SIDES)
    key = digest([job.key for job in needs], WIDER, BEYOND_REACH)
    return replace(needs[0], key=key, run=partial(_widened, entry, size), needs=needs)


def entry_jobs() -> Iterator[Job]:
    """The draw that tells whether a table is curved. Neither machine takes part."""
    for problem in large_tables():
        key = digest(problem.name, problem.test_size, "entry")
        yield Job("entry.csv", key, 3, partial(_screen, problem))


def check_jobs() -> Iterator[Job]:
    """The ridge ELM's winners, whose width a cap or a timid search may have held."""
    for problem in large_tables():
        for repeat in range(REPEATS[LARGE]):
            entry = Entry(problem, "ridge-elm", repeat)
            winner = entry.job((LARGE,))
            key = digest(winner.key, "twice the width")
            yield Job("checks.csv", key, 1, partial(_doubled, entry), (winner,))


def choice_jobs() -> Iterator[Job]:
    for variant, (changes, models, repeats) in CHOICES.items():
        for problem in large_tables():
            for size in (problem.small_size, 1000, LARGE):
                for repeat in range(_count(repeats, size)):
                    for model in models:
                        protocol = replace(PROTOCOL, **changes)
                        entry = Entry(problem, model, repeat, protocol, variant)
                        yield entry.job((size,))


def large_tables() -> list[Problem]:
    return [PROBLEMS[name] for name in JUDGED if LARGE in PROBLEMS[name].sizes]


def search_settings(learner: Contender | BaseEstimator, sizes: Sequence[int]) -> list:
    """All that the protocol says of a search. An estimator's other keywords are not its."""
    if not isinstance(learner, Contender):
        return []
    return [
        (_splits.N_FOLDS, _splits.LARGEST_CROSS_VALIDATED, _splits.HOLD_OUT_ONE_IN),
        (_validation.BUDGET, _validation.CLEAR_GAIN, _validation.HOPELESS),
        (_validation.FAR_BEHIND, _sweeps.SMALLEST_PENALTY),
        (_kernel_machines.GAP_TO_RANK, _kernel_machines.MOST_ROWS_TO_FACTOR),
        (_elms.NARROW, _elms.WIDE, _elms.NARROW_WIDTHS),
        (learner.protocol, learner.moves, learner.growth),
        *(
            (learner.bounds_at(n), [learner.settings(p, 4) for p in learner.starts(n)])
            for n in sizes
        ),
    ]


def stored_settings(record: Record) -> Record:
    """The estimator's arguments in a stored row."""
    settings = {
        name.removeprefix("param_"): value
        for name, value in record.items()
        if name.startswith("param_") and value is not None and value == value
    }
    whole = settings.keys() & {"n_hidden", "n_components"}
    return settings | {name: int(settings[name]) for name in whole}


def _count(repeats: dict[int, int], size: int) -> int:
    return next((count for most, count in repeats.items() if size <= most), 0)


def _widened(
    entry: Entry, size: int, narrow: list[Record], wide: list[Record]
) -> list[Record]:
    if wide[0]["validation_error"] > BEYOND_REACH * narrow[0]["validation_error"]:
        return [wide[0] | entry.labels(size) | {"tune_seconds": 0.0, "n_settings": 0}]
    return entry.run((size,), [wide[0] | {"tune_seconds": 0.0}])


def _better_side(*sides: list[Record]) -> list[Record]:
    return [
        min(rivals, key=lambda row: row["validation_error"])
        | {
            name: sum(row[name] for row in rivals)
            for name in ("tune_seconds", "n_settings")
        }
        | {"model": "elm"}
        for rivals in zip(*sides, strict=True)
    ]


def _screen(problem: Problem) -> list[Record]:
    regression = problem.task == "regression"
    learners = {
        name: CONTENDERS[name](problem.task, PROTOCOL) for name in BASELINES[1:]
    }
    learners["forest"] = (
        RandomForestRegressor if regression else RandomForestClassifier
    )()
    [seed] = problem.seeds(1, "entry")
    trials = [
        Trial(problem, *learner, [LARGE], 0, seed) for learner in learners.items()
    ]
    return [
        {
            "data": problem.name,
            "model": trial.name,
            "test_error": trial()[0]["test_error"],
        }
        for trial in trials
    ]


def _doubled(entry: Entry, winner: list[Record]) -> list[Record]:
    row = replace(entry, variant="twice the width").labels(LARGE)
    settings = stored_settings(winner[0])
    settings |= {name: 2 * settings[name] for name in ("n_hidden", "alpha")}
    model = entry.learner.build(settings, entry.seed)
    row |= {f"param_{name}": value for name, value in settings.items()}
    return [row | measure_machine(model, entry.split(LARGE))]

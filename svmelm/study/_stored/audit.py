"""Each search beside a dense grid of the same settings, on the same folds."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import product

from svmelm.study._splits import draw
from svmelm.study._stored.plan import Entry, search_settings
from svmelm.study._stored.problems import PROBLEMS
from svmelm.study._stored.resume import Job, digest
from svmelm.study._trial import Record, measure_machine
from svmelm.study._validation import ValidationLoss, tune
from svmelm.study._walk import Losses, Point

TABLES = (
    "bike-sharing",
    "california",
    "concrete",
    "diamonds",
    "pen-digits",
    "satellite",
)
SIZE, REPEATS = 300, 2
# Each point's sweep covers every penalty, or every narrow width.
GRIDS: dict[str, list[Iterable[float]]] = {
    "svm": [range(-2, 19, 4), range(-8, 4), (-4, -2)],
    "narrow-elm": [[7], range(-7, 6), range(-2, 6)],
    "wide-elm": [(10, 12), range(-1, 7), (0, 2, 4)],
    "ridge-elm": [(8, 10), range(-4, 5), (0, 2, 4), [0]],
}


def jobs() -> Iterator[Job]:
    for name, model, repeat in product(TABLES, GRIDS, range(REPEATS)):
        entry = Entry(PROBLEMS[name], model, repeat)
        protocol = search_settings(entry.learner, [SIZE])
        key = digest(name, model, entry.seed, protocol, GRIDS[model])
        yield Job("audit.csv", key, 1, partial(audit, entry))


def audit(entry: Entry) -> list[Record]:
    contender, seed, split = entry.learner, entry.seed, entry.split(SIZE)
    train = draw(entry.problem, seed)[0].take(slice(SIZE))
    walk, loss = tune(contender, train, seed), ValidationLoss(contender, train, seed)
    grid = [point for point in product(*GRIDS[entry.model]) if loss.allows(point)]
    losses: Losses = {}
    for point in [walk.winner, *grid]:  # first, so that hopeless settings stop early
        losses = loss(point) | losses
    best = min(losses, key=losses.__getitem__)

    def test_error(point: Point) -> float:
        model = contender.build(contender.final_settings(point, split), seed)
        return measure_machine(model, split)["test_error"]

    power = 0.5 if entry.problem.task == "regression" else 1
    return [
        {"data": entry.problem.name, "model": entry.model, "n_train": SIZE}
        | {"repeat": entry.repeat, "n_walked": len(walk.tried), "n_grid": len(grid)}
        | {"regret": (losses[walk.winner] / losses[best]) ** power - 1}
        | {"test_error": test_error(walk.winner), "grid_test_error": test_error(best)}
    ]

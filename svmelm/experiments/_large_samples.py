"""The studies of large samples, and the checks on their caps and their tuning."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from svmelm.experiments._oracle import Entry
from svmelm.experiments._problems import PROBLEMS, Problem
from svmelm.experiments._resume import Job
from svmelm.study._contenders import CONTENDERS, Protocol

LONGEST_FULL_SEARCH = 10_000  # rows


@dataclass(frozen=True)
class Cell:
    size: int
    n_draws: int  # for tuning
    n_repeats: int
    rank: int
    width: int

    @property
    def n_secondary_repeats(self) -> int:
        return min(max(6, self.n_repeats // 5), 40)

    @property
    def protocol(self) -> Protocol:
        return Protocol(n_components=self.rank, max_width=self.width)


@dataclass(frozen=True)
class LargeStudy:
    problem: Problem
    cells: list[Cell]
    primary: int | None = None  # its repeats follow from the cell before it, the pilot
    # There, a cap that may bind is halved. Where that moves the error, it is doubled too.
    capped: tuple[str, ...] = ("svm", "elm", "ridge-elm")
    doubled: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return f"{self.problem.label}-large"

    def entry(self, cell: Cell, model: str) -> Entry:
        return Entry(self.problem, cell.size, model, cell.protocol)

    def searches(self, model: str) -> dict[int, Job]:
        """Each size's search. It starts from the winner of the size before."""
        found, start = {}, None
        for cell in self.cells:
            table = f"{self.name}.searches.csv"
            entry, short = self.entry(cell, model), cell.size > LONGEST_FULL_SEARCH
            start = entry.search_job(table, cell.n_draws, start, short=short)
            found[cell.size] = start
        return found

    def jobs(self) -> Iterator[Job]:
        for model in CONTENDERS:
            searches = self.searches(model)
            yield from searches.values()
            for before, cell in zip([None, *self.cells], self.cells, strict=False):
                entry, count = self.entry(cell, model), cell.n_repeats
                if model not in ("svm", "elm") and cell.size == self.primary:
                    count = cell.n_secondary_repeats
                yield from entry.test_jobs(
                    f"{self.name}.csv", searches[cell.size], count
                )
                if before and cell.size == self.primary:
                    yield from self._checks(
                        entry, cell, searches[before.size], searches[cell.size]
                    )

    def _checks(self, entry: Entry, cell: Cell, pilot: Job, own: Job) -> Iterator[Job]:
        variants = {}  # each with the search whose winner it starts from
        if entry.model in ("svm", "elm"):
            variants[replace(entry, variant="chosen again")] = pilot
        if entry.model in self.capped:
            halved = Protocol(n_components=cell.rank // 2, max_width=cell.width // 2)
            variants[replace(entry, variant="half the cap", protocol=halved)] = pilot
        if entry.model == "textbook-elm":
            unit = replace(cell.protocol, scaling="unit")
            variants[replace(entry, variant="inputs in [0, 1]", protocol=unit)] = own
        if entry.model in self.doubled:
            twice = Protocol(n_components=cell.rank * 2, max_width=cell.width * 2)
            variants[replace(entry, variant="twice the cap", protocol=twice)] = own
        table = f"{self.name}.searches.csv"
        choices = {
            variant: variant.search_job(table, cell.n_draws, start, short=True)
            for variant, start in variants.items()
        }
        if entry.model in ("svm", "elm"):
            audited = replace(entry, variant="best of a grid")
            choices[audited] = audited.grid_job(table, cell.n_draws, own)
        for variant, chosen in choices.items():
            yield chosen
            count = cell.n_secondary_repeats
            yield from variant.test_jobs(f"{self.name}.checks.csv", chosen, count)


def _generator(name: str, test_size: int) -> Problem:
    return replace(PROBLEMS[name], test_size=test_size)


_SINC_CELLS = [Cell(1000, 20, 200, 128, 128), Cell(10_000, 20, 200, 128, 128)]
STUDIES = {
    study.name: study
    for study in [
        LargeStudy(
            PROBLEMS["sinc"],
            [
                *_SINC_CELLS,
                Cell(100_000, 12, 1050, 128, 128),
                Cell(1_000_000, 3, 10, 64, 64),
            ],
            primary=100_000,
            capped=("ridge-elm",),
        ),
        LargeStudy(
            _generator("friedman1", 5000),
            [
                Cell(1000, 3, 20, 1000, 2048),
                Cell(5000, 1, 10, 1024, 1024),
                Cell(20_000, 1, 20, 1536, 2048),
            ],
            primary=20_000,
            doubled=("svm",),
        ),
        LargeStudy(
            _generator("friedman2", 5000),
            [
                Cell(1000, 20, 100, 128, 128),
                Cell(10_000, 10, 100, 128, 128),
                Cell(100_000, 6, 200, 128, 128),
            ],
            primary=100_000,
        ),
        LargeStudy(
            _generator("friedman3", 10_000),
            [
                Cell(1000, 5, 20, 512, 1024),
                Cell(5000, 2, 20, 512, 1024),
                Cell(20_000, 1, 44, 768, 1024),
            ],
            primary=20_000,
            doubled=("svm", "ridge-elm"),
        ),
        LargeStudy(
            Problem("diamonds", 6900),
            [
                Cell(10_000, 1, 10, 512, 1024),
                Cell(40_000, 1, 42, 1024, 1024),
            ],
            primary=40_000,
            doubled=("svm", "elm", "ridge-elm"),
        ),
        LargeStudy(
            Problem("flights", 30_000),
            [
                Cell(1000, 3, 10, 256, 256),
                Cell(10_000, 1, 10, 256, 256),
                Cell(100_000, 1, 20, 256, 256),
            ],
            primary=100_000,
        ),
        LargeStudy(replace(PROBLEMS["sinc"], noise_shape="laplace"), _SINC_CELLS),
        LargeStudy(replace(PROBLEMS["sinc"], noise_shape="skewed"), _SINC_CELLS),
        LargeStudy(
            replace(_generator("friedman3", 10_000), noise_shape="laplace"),
            [Cell(1000, 5, 20, 512, 1024), Cell(5000, 2, 20, 512, 1024)],
        ),
    ]
}

"""The fifth assignment: its partial credit, and what its marking scheme expects.

Its hints are tried by test_hints.py, on the mistakes in mistakes/5-forecast.toml.
"""

import re
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat
import pytest

SOURCE = (
    Path(__file__).parents[2] / "course/assignments/source/5-forecast/5-forecast.ipynb"
)
CELLS = [cell for cell in nbformat.read(SOURCE, 4).cells if cell.cell_type == "code"]
ANSWERS = [cell for cell in CELLS if cell.metadata.nbgrader.solution]
CHECKS = [cell for cell in CELLS if cell.metadata.nbgrader.grade]


@pytest.fixture(autouse=True)
def no_windows(monkeypatch):
    monkeypatch.setattr(plt, "show", lambda: plt.close("all"))


def run(cells, seed=0):
    names = {}
    for cell in cells:
        exec(cell.source.replace("SEED = 0", f"SEED = {seed}"), names)
    return names


@pytest.mark.parametrize("answer", ANSWERS, ids=lambda cell: cell.id)
def test_an_answer_earns_its_marks_with_every_other_answer_missing(answer):
    own = [
        cell for cell in CHECKS if cell.id.replace("large-", "") == f"{answer.id}-check"
    ]
    names = run([CELLS[0], answer])
    assert own
    for seed in range(10):
        names["SEED"] = seed
        for check in own:
            exec(check.source, names)


@pytest.mark.parametrize("seed", [0, 2026])
def test_the_results_are_those_that_the_marking_scheme_describes(seed, capsys):
    run(CELLS, seed)
    printed = capsys.readouterr().out
    bound = float(re.search(r"epsilon = 1.0, with at most (\S+)% misses", printed)[1])
    missed = float(re.search(r"(?m)^ +1\.00 +\d+ +(\S+)$", printed)[1])
    assert 5.5 < bound < 8.5 and 3 * missed < bound / 100
    assert re.findall("enough|too few", printed) == ["too few"] * 3 + ["enough"]

    rows = [line.split() for line in printed.splitlines() if " to " in line]
    random, even = rows[:4], rows[4:]
    ratios = [float(row[3]) / float(row[2]) for row in random]
    assert ratios[0] > ratios[1] > 1.15 > max(ratios[2:])
    assert (random[0][8], random[3][8]) == ("fails", "holds")
    assert float(random[0][3]) > 1.1 * float(random[0][4])
    assert [row[8] for row in even] == ["holds"] * 4
    assert float(even[2][3]) < 0.085 < float(random[2][3])

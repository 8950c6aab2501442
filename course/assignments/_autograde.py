"""Mark the code of one submission.

The source's own cells are run, with the student's put between them, so an edit to a
check changes nothing. There a check can only fail. To pass, it must pass again in the
judge's process, followed by its hidden tests. Those run last and their messages are
dropped: all that a student is shown was produced before the notebook met a hidden input.
Each sees the names as they stood at its visible check, so a later cell may reuse one.
"""

import hashlib
import json
import os
import re
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from assignments._assignment import Assignment
from assignments._code import without_placeholders
from assignments._kernel import Kernel, KernelLost, Reply
from assignments._notebook import Output
from assignments._sandbox import KIT, LIBRARIES, PACKAGE, Limits
from assignments._sources import HIDDEN_TESTS, hidden_part, is_answer, is_check, name_of
from assignments._submission import Submission, own_functions

HIDDEN_FAILURE = "The visible checks pass, but a hidden test fails."
UNCONFIRMED = "The check passes inside the notebook, but not when judged from outside"
LOST = "KernelLost"
CHECKS = ("visible", "confirm", "hidden")
# A handout that names no later wheel was worked with svmelm 0.1.0, so it gets that ELM.
FIRST_ELM = """
def _first_elm():
    from svmelm import ELMClassifier, ELMRegressor, ELMRegressorCV

    for machine in (ELMClassifier, ELMRegressor, ELMRegressorCV):
        machine.__init__.__kwdefaults__.update(fit_intercept=False, weight_scale=1.0)
        machine.coef_ = property(lambda self: self.beta_)
    for machine in (ELMClassifier, ELMRegressor):
        machine.__init__.__defaults__ = (100,)

_first_elm()
"""
# Errors that may come from where the notebook is run, and not from the work in it.
CIRCUMSTANTIAL = re.compile(
    rf"({LOST}|(ModuleNotFound|Import|FileNotFound|Permission|OS|URL|Connection(Refused)?|EOF"
    r"|(_Array)?Memory|Syntax|Indentation|Usage|Name)Error):|AttributeError: module "
)


class Step(NamedTuple):
    role: Literal["given", "student", "visible", "confirm", "hidden", "aside", "spare"]
    name: str
    code: str
    context: dict[str, list[str]] | None = None  # for the judge


class Failure(NamedTuple):
    role: str
    name: str
    message: str  # fit for the student to read
    circumstantial: bool


@dataclass
class Run:
    failures: list[Failure] = field(default_factory=list)
    outputs: dict[str, list[Output]] = field(default_factory=dict)
    passed_at_end: list[str] = field(default_factory=list)

    def problems(self) -> dict[str, str]:
        """Map each check that earns nothing to the reason."""
        return {
            each.name: each.message
            for each in self.failures
            if each.role in CHECKS and each.name not in self.passed_at_end
        }


def steps_of(work: Submission, assignment: Assignment) -> list[Step]:
    written = {name for name, _ in own_functions(work, assignment)}

    def own(name: str, code: str) -> Step:
        code = without_placeholders(code, assignment.stubs, written)
        return Step("student", name, code)

    public, confirm, hidden = [], [], []
    if not work.names_later_wheel and re.search("ELM|coef_", "".join(work.code())):
        public.append(Step("aside", "the start", FIRST_ELM))
    sources = {name_of(cell): cell for cell in assignment.source.cells}
    for name, given in assignment.handout.items():
        cell = sources.get(name, given)
        if name in work.edited:
            # First as the student has it, so that an added import or function stays.
            public.append(own(name, work.edited[name]))
        if is_check(cell):
            names = f"_names_at_{len(public)}"
            public.append(Step("aside", name, f"{names} = globals().copy()"))
            visible = HIDDEN_TESTS.sub("", cell.source)
            context = assignment.contexts[name]
            public.append(Step("visible", name, visible))
            recall = f"globals().update({names}, SEED={assignment.seed})"
            first = Step("aside", name, recall)
            confirm += [first, Step("confirm", name, visible, context)]
            hidden += [first, Step("hidden", name, hidden_part(cell), context)]
        elif cell.cell_type == "code" and not is_answer(cell):
            public.append(Step("given", name, cell.source))
        cells = work.cells.get(name, [])
        public += [own(name, each.source) for each in cells if each.kind == "code"]
    # No check follows the last cells, so saved outputs make them needless as a rule.
    last = max([0, *(i for i, step in enumerate(public) if step.role == "visible")])
    ending = public[last + 1 :]
    if any(work.outputs.get(step.name) for step in ending):
        public[last + 1 :] = [step._replace(role="spare") for step in ending]
    at_end = f"_names_at_end = globals() | {{'SEED': {assignment.seed}}}"
    return [*public, Step("aside", "the end", at_end), *confirm, *hidden]


def _failure(step: Step, error: str, message: str) -> Failure:
    text = f"{error}: {message}"
    circumstantial = bool(CIRCUMSTANTIAL.match(text))
    if error in (LOST, "AssertionError"):
        text = message or text
    if step.role == "confirm" and error != LOST:
        return Failure(step.role, step.name, f"{UNCONFIRMED}: {text}", True)
    if step.role == "hidden" and error != LOST:
        text = HIDDEN_FAILURE + f" It raises {error}." * circumstantial
    return Failure(step.role, step.name, text, circumstantial)


def _try_again(
    steps: list[Step], result: Run, run: Callable[[Step], Reply], lost: list[Step]
) -> None:
    """Give failed checks a second chance, for cells that were run out of order."""
    raised = {each.name for each in result.failures if each.role == "student"}
    stuck = {step.name for step in lost if step.role != "student"}
    if failed := result.problems().keys() - stuck:
        run(Step("aside", "the end", "globals().update(_names_at_end)"))
        spare = [step for step in steps if step.role == "spare"]
        again = [s for s in steps if s.role == "student" and s.name in raised]
        for step in spare + again:
            if step not in lost:
                run(step)
        for name in sorted(failed):
            parts = [s for s in steps if s.role in CHECKS and s.name == name]
            if not any(run(part).error for part in parts):
                result.passed_at_end.append(name)


def run_steps(steps: list[Step], limits: Limits, judge: Kernel) -> Run:
    """If a step loses the kernel, start again without it."""

    def run(step: Step) -> Reply:
        if step.context:
            return judge.run(step.code, notebook, **step.context)
        return notebook.run(step.code)

    lost: dict[int, Reply] = {}
    while True:
        result = Run()
        with Kernel(limits) as notebook:
            try:
                for index, step in enumerate(steps):
                    needless = step.context and step.name in result.problems()
                    if needless or step.role == "spare":
                        continue
                    error, message, outputs = lost.get(index) or run(step)
                    if error:
                        result.failures.append(_failure(step, error, message))
                    if outputs and step.role in ("given", "student", "visible"):
                        result.outputs.setdefault(step.name, []).extend(outputs)
            except KernelLost as reason:
                lost[index] = Reply(LOST, str(reason), [])
                continue
            with suppress(KernelLost):
                _try_again(steps, result, run, [steps[index] for index in lost])
            return result


@cache
def _installed() -> list[str]:
    """What a result depends on besides the notebook, so that a new library counts."""
    libraries = [name for f in LIBRARIES if os.path.isdir(f) for name in os.listdir(f)]
    files = sorted([*PACKAGE.rglob("*.py"), *KIT.glob("*.py")])
    package = b"".join(path.read_bytes() for path in files)
    versions = sorted(name for name in libraries if name.endswith("-info"))
    return [*versions, hashlib.sha256(package).hexdigest()]


def run_once(steps: list[Step], limits: Limits, judge: Kernel, folder: Path) -> Run:
    """Remember results, so that entering written marks does not rerun the class."""
    inputs = [steps, float(limits.seconds), limits.megabytes, limits.sandbox]
    inputs += [limits.image, _installed()]
    key = hashlib.sha256(json.dumps(inputs).encode()).hexdigest()
    path = folder / f"{key}.json"
    if path.exists():
        stored = json.loads(path.read_bytes())
        return Run(
            [Failure(*row) for row in stored["failures"]],
            {n: [Output(*o) for o in each] for n, each in stored["outputs"].items()},
            stored["passed_at_end"],
        )
    result = run_steps(steps, limits, judge)
    folder.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_suffix(f".{threading.get_ident()}.part")
    unfinished.write_text(json.dumps(asdict(result)), encoding="utf-8")
    unfinished.replace(path)
    return result

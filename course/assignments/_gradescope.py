"""Gradescope's autograder: the zip, and what runs inside it."""

import json
import stat
import tempfile
import zipfile
from pathlib import Path

from assignments._assignment import load_assignment
from assignments._autograde import run_steps, steps_of
from assignments._course import COURSE, ROOT
from assignments._download import read_student
from assignments._kernel import Kernel
from assignments._likeness import note_likeness
from assignments._marks import Marks, Result
from assignments._release import build_wheel, pinned_versions
from assignments._reports import TEMPLATES
from assignments._sandbox import KIT, Limits
from assignments._sources import load_source, sources
from assignments._work import Work, find_work


def write_autograders(out: Path, *, seed: int) -> None:
    """Write ``out/NAME.zip``, with the kit, that one source and the package's wheel."""
    with tempfile.TemporaryDirectory() as folder:
        wheel = build_wheel(Path(folder))
        for name, source in sources().items():
            load_source(name, seed)  # refuses a bad seed now, and not on Gradescope
            values = {"name": name, "seed": seed, "wheel": wheel.name}
            out.mkdir(parents=True, exist_ok=True)
            with zipfile.ZipFile(out / f"{name}.zip", "w") as zipped:
                for script in ("setup.sh", "run_autograder"):
                    member = zipfile.ZipInfo(script)
                    member.create_system = 3  # Unix, or the mode below is ignored
                    member.external_attr = (stat.S_IFREG | 0o755) << 16
                    text = TEMPLATES.get_template(script).render(values)
                    zipped.writestr(member, f"{text}\n")
                zipped.writestr("constraints.txt", pinned_versions())
                zipped.write(wheel, wheel.name)
                zipped.write(source, f"assignments/source/{name}/{source.name}")
                for path in [*KIT.glob("*.py"), *KIT.glob("templates/*")]:
                    zipped.write(path, path.relative_to(COURSE))
                for path in ROOT.glob("scripts/notebook_tools/*.py"):
                    zipped.write(path, f"notebook_tools/{path.name}")


def _mark(work: Work, judge: Kernel, *, hidden: bool) -> Result:
    for copy in work.copies if work.submission.file else []:
        steps = steps_of(copy.submission, work.assignment)
        steps = [step for step in steps if hidden or step.role != "hidden"]
        copy.run = run_steps(steps, Limits(sandbox="nobody"), judge)
    with tempfile.TemporaryDirectory() as nothing_entered:
        return Marks(Path(nothing_entered)).result(work)


def run_autograder(root: Path, name: str, seed: int) -> None:
    """Mark the code in ``root/submission``, and write ``root/results/results.json``."""
    root.chmod(0o700)  # the solutions, the results, and those of earlier submissions
    assignment = load_assignment(name, seed)
    (work,) = find_work(read_student(root / "submission"), [assignment])
    with Kernel(Limits(sandbox="none"), "_judge") as judge:
        # What is shown at once comes from a run that meets no hidden test.
        shown = _mark(work, judge, hidden=False)
        problems = shown.work.run.problems()
        # Gradescope has no empty mark, so the student is told, and can hand in again.
        lines = [f"This may cost you marks: {each}" for each in shown.holds]
        lines += shown.remarks() + [f"{key}: {each}" for key, each in problems.items()]
        marked = _mark(work, judge, hidden=True)
    note_likeness([work])
    is_sound = work.submission.file and not shown.holds and not problems
    tests = [
        {
            "name": "Your file, and the visible checks",
            "status": "passed" if is_sound else "failed",
            "output": "\n".join(lines) or "Your notebook ran. The visible checks pass.",
            "visibility": "visible",
        },
        # Shown at each submission, these would let a student search for the answers.
        *(
            {
                "name": check.description,
                "score": check.mark,
                "max_score": check.out_of,
                "output": check.problem or "",
                "visibility": "after_published",
            }
            for check in marked.checks
        ),
    ]
    if private := [f"Held: {each}" for each in marked.holds] + work.asides:
        test = {"name": "For the instructor", "visibility": "hidden"}
        tests.append(test | {"output": "\n".join(private)})
    results = json.dumps({"score": marked.automatic.mark, "tests": tests})
    (root / "results").mkdir(exist_ok=True)
    (root / "results" / "results.json").write_text(results, encoding="utf-8")

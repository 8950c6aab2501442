"""The questions as files: for Canvas, for Moodle, and for the printer."""

import hashlib
import io
import zipfile
from pathlib import Path

from jinja2 import Environment, PackageLoader
from markupsafe import Markup

from assignments._course import exam_secret, keep, write_files
from quizzes._questions import Question
from quizzes._typeset import number, with_mathml, with_tex
from quizzes.bank import WEEKS, draw

PARTS = {"choice": "Choices", "numerical": "Calculations", "written": "Written answers"}

_TEMPLATES = Environment(
    loader=PackageLoader("quizzes"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters.update(
    number=number,
    tex=with_tex,  # escaped once more on the way in: the platforms take HTML inside XML
    math=lambda text: Markup(with_mathml(text)),
)


def _render(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(**values)


def by_week(questions: list[Question]) -> dict[str, list[Question]]:
    return {
        f"Week {week}: {title}": [each for each in questions if each.week == week]
        for week, title in WEEKS.items()
    }


def _for_canvas(quizzes: dict[str, list[Question]], seed: int) -> bytes:
    idents = [f"svmelm-{seed}-week{week}" for week in WEEKS]
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        manifest = _render("canvas-manifest.xml", idents=idents, seed=seed)
        archive.writestr("imsmanifest.xml", manifest)
        for ident, (title, questions) in zip(idents, quizzes.items(), strict=True):
            files = {ident: "canvas-quiz.xml", "assessment_meta": "canvas-settings.xml"}
            for name, template in files.items():
                text = _render(template, ident=ident, title=title, questions=questions)
                archive.writestr(f"{ident}/{name}.xml", text)
    return file.getvalue()


def fixed_marks(questions: list[Question]) -> str:
    exam = [each.body for each in questions if each.in_exam]
    same = sum(body.marks for body in exam if body.kind != "numerical")
    return (
        f"Of the exam's {sum(body.marks for body in exam)} marks, {same} are for choices "
        "and written answers, which are the same under every seed and secret."
    )


def export(out: Path, *, seed: int) -> list[Question]:
    questions = draw(seed, exam_secret())
    weekly = by_week([each for each in questions if not each.in_exam])
    exam = {
        heading: [each for each in questions if each.in_exam and each.body.kind == kind]
        for kind, heading in PARTS.items()
    }
    # It matches a paper to its key without printing the secret.
    version = hashlib.sha256(repr(questions).encode()).hexdigest()[:6].upper()
    files = {"moodle.xml": _render("moodle.xml", quizzes=weekly, seed=seed)}
    for name, title, sections in [
        ("exam", "Exam", exam),
        ("questions", "All questions", by_week(questions)),
    ]:
        for key in (False, True):
            files[f"{name}-key.html" if key else f"{name}.html"] = _render(
                "paper.html",
                title=f"{title}: key and marking scheme" if key else title,
                sections=sections,
                is_exam=sections is exam,
                key=key,
                version=version,
                fixed_marks=fixed_marks(questions),
            )
    contents = {name: text.encode() for name, text in files.items()}
    write_files(out, contents | {"canvas.zip": _for_canvas(weekly, seed)}, seed)
    keep("quizzes-seed", seed)
    return questions

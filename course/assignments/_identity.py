"""Marks follow the platform's id, whatever it now calls the student."""

import json
import zipfile
from pathlib import Path

from assignments._download import MOODLE, Student, canvas_readings
from assignments._marks import Marks
from assignments._reports import feedback_path


def _successors(
    old: str, students: list[Student], owners: dict[str, str]
) -> list[Student]:
    if match := MOODLE.fullmatch(old):
        return [each for each in students if each.number == match["number"]]
    canvas = [each for each in students if each.platform == "canvas"]
    return (
        [each for each in canvas if old in map(owners.get, each.file_ids.values())]
        # The digits that end a name were once taken for the user's number.
        or [each for each in canvas if each.name == f"{old}_{each.number}"]
        or [each for each in canvas if old.endswith(f"_{each.number}") and each.number]
    )


def follow_students(students: list[Student], assignment: str, out: Path) -> None:
    """Rename the sheets' rows. Under anonymous grading, only a file's id stays the same."""
    record = out / f"{assignment}-canvas-files.json"
    owners: dict[str, str] = {}
    for path in out.glob(f"{assignment}-canvas-feedback.zip"):  # older than any record
        with zipfile.ZipFile(path) as archive:
            readings = [canvas_readings(name)[0] for name in archive.namelist()]
        owners = {each["file_id"]: each["student"] for each in readings}
    if record.exists():
        owners |= json.loads(record.read_bytes())

    marks = Marks(out)
    sheets = (marks.written, marks.overrides)
    former = {name for sheet in sheets for name in sheet.students(assignment)}
    for old in sorted(former - {student.name for student in students}):
        if len(found := _successors(old, students, owners)) == 1:
            print(f"{old!r} is now {found[0].name!r}, and keeps the marks.")
            feedback_path(out, old).unlink(missing_ok=True)
            for sheet in sheets:
                sheet.rename(assignment, old, found[0].name)
    marks.save()
    owners |= {key: each.name for each in students for key in each.file_ids.values()}
    if owners:
        record.write_text(json.dumps(owners), encoding="utf-8")

"""Moodle's grading worksheet: who was late, what is a draft, and who is in a team."""

import json
import re
from pathlib import Path

from assignments._download import Student, digest
from assignments._sheet import read_table

DAYS_IN = {"year": 365, "day": 1, "hour": 1 / 24, "min": 1 / 1440, "sec": 1 / 86400}


def number_of(row: dict[str, str]) -> str:
    return row["Identifier"].rpartition(" ")[2]


def _rows_of(student: Student, everyone: list[Student], rows: list[dict]) -> list[dict]:
    def as_folder(name: str) -> str:
        return re.sub(r"""[&<>"`|':\\/]""", "", name.replace("_", " ")).strip()

    if not any(row.get("Group") for row in rows):
        return [row for row in rows if number_of(row) == student.number]
    # A team's folder has the group's number, which the worksheet does not show.
    if sum(each.label == student.label for each in everyone) > 1:
        return []
    return [row for row in rows if as_folder(row["Group"]) == as_folder(student.label)]


def read_worksheet(students: list[Student], given: Path | None, kept: Path) -> None:
    """A worksheet is kept with the marks, and speaks only for the work that it came with."""
    path, record = given or kept, kept.with_suffix(".json")
    if not (given or kept.exists()):
        return
    _, rows = read_table(path, ["Identifier", "Status"])
    moodle = [student for student in students if student.platform == "moodle"]
    for student in moodle:
        student.participants = _rows_of(student, moodle, rows)
    if not any(student.participants for student in moodle):
        raise ValueError(f"{path} lists none of the students in a Moodle download")

    now = {each.number: digest(sorted(each.files.values())) for each in moodle}
    if (
        not (record.exists() and kept.exists())
        or path.read_bytes() != kept.read_bytes()
        or path.stat().st_mtime > record.stat().st_mtime
    ):
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(path.read_bytes())
        record.write_text(json.dumps(now), encoding="utf-8")
    then = json.loads(record.read_bytes())

    for student in moodle:
        status = student.participants[0]["Status"] if student.participants else ""
        if not status or then.get(student.number) != now[student.number]:
            student.doubt = "The worksheet does not cover this work: download it again."
        elif not status.startswith("Submitted"):
            student.doubt = f"Moodle's status is: {status.partition(' - ')[0]}."
        elif late := re.search(r"([^-]*\S) late\b", status):
            student.late = f"Late by {late[1].strip()}."
            terms = re.findall(rf"(\d+) ({'|'.join(DAYS_IN)})", late[1])
            student.days_late = sum(int(count) * DAYS_IN[unit] for count, unit in terms)

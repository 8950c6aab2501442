"""What Canvas and Moodle take back: a table of totals, and a zip of feedback.

Rows that await a person are left out, since Canvas reads an empty mark as an erasure.
A file is never rewritten. What changes later goes in the next, as ``NAME-2.csv``, so
that no upload resets a mark that was edited in the gradebook, or repeats a comment.
"""

import html
import re
import zipfile
from pathlib import Path

import nbformat
from nbformat.v4 import new_markdown_cell, new_notebook

from assignments._marks import Result
from assignments._reports import feedback
from assignments._sheet import as_text, read_table, write_table
from assignments._worksheet import number_of

MODIFIED = "Last modified (grade)"
# Each platform finds the student in a feedback file's name by its own rule.
RECIPIENT = {"canvas": r"(?:^|_)(?:\d+|anon_[^_]+)_(\d+)_", "moodle": r"_(\d+)_assign"}
SUBSTANCE = re.compile(
    r'<h2>.*?</h2>|td class="mark">.*?</td>|"comment">.*?</div>', re.S
)

Row = dict[str, str]


def _series(first: Path) -> tuple[list[Path], Path]:
    """The files written so far, in order, and the name of the next."""
    numbered = first.parent.glob(f"{first.stem}-*{first.suffix}")
    ends = {path.stem.removeprefix(f"{first.stem}-"): path for path in numbered}
    found = {int(end): path for end, path in ends.items() if end.isdecimal()}
    found |= {1: first} if first.exists() else {}
    following = first.with_stem(f"{first.stem}-{max(found, default=0) + 1}")
    return [found[number] for number in sorted(found)], following if found else first


def _canvas(result: Result, earlier: list[Row]) -> tuple[list[list], dict[str, str]]:
    student, file = result.work.student, result.work.submission.file
    mark, column = f"{result.final:g}", result.work.assignment.name
    offered = [row[column] for row in earlier if row["ID"] == student.number]
    rows, files = [], {}
    if student.number and offered[-1:] != [mark]:
        rows.append([as_text(student.name), student.number, "", "", "", mark])
    # Canvas gives a comment the name of the file it answers, so it has to be a notebook.
    if file in student.file_ids:
        # On one line, or Markdown would resume after a blank one.
        table = feedback([result], "results.html").strip().replace("\n", "&#10;")
        notebook = new_notebook(cells=[new_markdown_cell(f"<div>{table}</div>")])
        # It takes the first number that stands between underscores for the user's.
        name, _, number = student.name.rpartition("_")
        if re.search(r"(^|_)\d+(_|$)", name):
            name = f"x{name.replace('_', '')}"
        name += "_LATE" * bool(student.late and student.number)
        answered = f"{name}_{number}_{student.file_ids[file]}_{file}"
        files[answered] = nbformat.writes(notebook)
    elif rows:
        print(f"{student.name} has no notebook to answer: attach their page yourself.")
    return rows, files


def _moodle(result: Result, earlier: list[Row]) -> tuple[list[list], dict[str, str]]:
    rows, files, mark = [], {}, f"{result.final:g}"
    for member in result.work.student.participants:
        name, date = member.get("Full name", "Participant"), member.get(MODIFIED, "-")
        offers = [row for row in earlier if row["Identifier"] == member["Identifier"]]
        *before, last = [None, *(row["Grade"] for row in offers)]
        # Moodle skips a row whose date is older than its own record of the grade.
        is_fresh = not offers or offers[-1][MODIFIED] != date
        held = member.get("Grade") and f"{float(member['Grade'].replace(',', '.')):g}"
        was_skipped = is_fresh and held != mark and (held or None) in before
        if last != mark and not is_fresh:
            print(f"The new mark of {name!r} needs a new --worksheet, for its dates.")
            continue
        if last != mark or was_skipped:
            rows.append([member["Identifier"], as_text(name), mark, date])
        folder = re.sub(r"[_/\\]", " ", name) + f"_{number_of(member)}"
        ending = result.work.student.name.rpartition("_assignsubmission")[2]
        page = f"{result.work.assignment.name}-feedback.html"
        files[f"{folder}_assignsubmission{ending}/{page}"] = feedback([result])
    return rows, files


def _substance(text: str) -> list[str]:
    """The marks and comments, since a new name or new wording is no news."""
    if not text.startswith("<"):
        text = nbformat.reads(text, 4).cells[0].source
    return SUBSTANCE.findall(html.unescape(text))


def _write_feedback(first: Path, files: dict[str, str], platform: str) -> list[Path]:
    def recipient(name: str) -> str:
        return re.findall(RECIPIENT[platform], name)[0]

    (earlier, path), sent = _series(first), {}
    for each in earlier:
        with zipfile.ZipFile(each) as archive:
            for name in archive.namelist():
                sent[recipient(name)] = _substance(archive.read(name).decode())
    news = [n for n in files if sent.get(recipient(n)) != _substance(files[n])]
    if news:
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name in news:
                archive.writestr(name, files[name])
    return [path] * bool(news)


def write_gradebooks(results: list[Result], out: Path) -> list[Path]:
    """Return the files that are new. A platform's download is of one assignment."""
    own = [each for each in results if each.work.student.platform]
    if not own:
        return []
    platform, name = str(own[0].work.student.platform), own[0].work.assignment.name
    heading: list[list] = [["Identifier", "Full name", "Grade", MODIFIED]]
    if platform == "canvas":
        heading = [
            ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", name],
            ["Points Possible", "", "", "", "", f"{own[0].total.out_of:g}"],
        ]
    elif not any(each.work.student.participants for each in own):
        print(
            "Moodle's zip hides lateness, drafts and teams: uploads need --worksheet."
        )
    tables, table = _series(out / f"{name}-{platform}-grades.csv")
    earlier = [row for path in tables for row in read_table(path, heading[0])[1]]
    rows: list[list] = []
    files: dict[str, str] = {}
    for result in own:
        if result.final is not None and result.work.student.platform == platform:
            offer = (_canvas if platform == "canvas" else _moodle)(result, earlier)
            rows += offer[0]
            files |= offer[1]
    if rows:
        write_table(table, heading + rows)
    comments = out / f"{name}-{platform}-feedback.zip"
    return [table] * bool(rows) + _write_feedback(comments, files, platform)

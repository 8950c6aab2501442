"""Read a class's files from a folder or a zip, and sort them by student.

Nothing is unpacked: files are read into memory, and a path in an archive is a label.
"""

import hashlib
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

MEGABYTE = 2**20
STUDENT_FILES = 500
STUDENT_BYTES = 100 * MEGABYTE
CLASS_FILES = 100_000
CLASS_BYTES = 2000 * MEGABYTE

CANVAS = re.compile(
    r"(?P<late>LATE_)?(?:(?P<number>\d+)|(?P<hidden>anon_[^_]+))_"
    r"(?:(?P<file_id>\d+)_(?P<file>.+)|(?P<entry>(?:text|link)\.html))",
    re.IGNORECASE,
)
MOODLE = re.compile(
    r"(?P<name>.*)_(?P<number>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?"
)
LITTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}
UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError)


@dataclass
class Student:
    name: str  # as in marks.csv
    label: str  # as on the feedback page
    platform: Literal["canvas", "moodle"] | None = None
    number: str = ""  # by which the platform's gradebook knows the student
    late: str = ""
    days_late: float = 0  # where the platform says
    doubt: str = ""  # why the work may not count as handed in
    aside: str = ""  # for the instructor alone
    participants: list[dict[str, str]] = field(default_factory=list)  # Moodle's rows
    files: dict[str, bytes] = field(default_factory=dict)
    file_ids: dict[str, str] = field(default_factory=dict)  # Canvas's, by file
    unread: list[str] = field(default_factory=list)  # why a file was left out

    @property
    def title(self) -> str:
        """For the marker, who must tell namesakes apart."""
        return self.label + f" ({self.number})" * (self.platform == "moodle")


class Entry(NamedTuple):
    parts: list[str]
    size: int
    read: Callable[[], bytes]


def printable(text: str) -> str:
    """Spell out what UTF-8 cannot hold, such as a file name from an old zip archive."""
    return text.encode(errors="backslashreplace").decode()


def digest(parts: list[bytes]) -> str:
    # The letter stops a spreadsheet from reading 12e345 as a number.
    hashed = hashlib.sha256(b"".join(hashlib.sha256(each).digest() for each in parts))
    return f"v{hashed.hexdigest()[:10]}"


def _is_litter(parts: list[str]) -> bool:
    return not parts or any(part.startswith(".") or part in LITTER for part in parts)


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    # Other methods are inflated whole, whatever size the archive declares.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile("it is compressed by an unusual method")
    if member.flag_bits & 1:
        raise zipfile.BadZipFile("it has a password")
    with archive.open(member) as file:
        return file.read(member.file_size + 1)


def _zip_entries(archive: zipfile.ZipFile) -> Iterator[Entry]:
    for member in archive.infolist():
        name = member.filename
        if not member.flag_bits & 0x800:  # many programs write UTF-8 without saying so
            name = name.encode("cp437").decode(errors="replace")
        parts = [part for part in re.split(r"[/\\]", name) if part.strip(".")]
        if not name.endswith(("/", "\\")) and not _is_litter(parts):
            yield Entry(parts, member.file_size, partial(_read_member, archive, member))


def _folder_entries(folder: Path) -> Iterator[Entry]:
    for top in sorted(folder.iterdir()):
        for path in sorted(top.rglob("*")) if top.is_dir() else [top]:
            parts = [printable(part) for part in path.relative_to(folder).parts]
            if not _is_litter(parts) and path.is_file():
                yield Entry(parts, path.stat().st_size, path.read_bytes)


def _unused(name: str, student: Student) -> str:
    return _unused(f"another {name}", student) if name in student.files else name


def _take(student: Student, name: str, entry: Entry, *, nested: bool = False) -> None:
    """Add a file, or what a student's own zip holds, within the student's limits."""
    used = sum(map(len, student.files.values()))
    if len(student.files) + len(student.unread) >= STUDENT_FILES:
        excuse = f"Files beyond the first {STUDENT_FILES} were not read."
        student.unread += [excuse] * (excuse not in student.unread)
    elif used + entry.size > STUDENT_BYTES:
        limit = f"{STUDENT_BYTES / MEGABYTE:g} MB"
        student.unread.append(f"{name} was not read: the limit is {limit} a student.")
    else:
        try:
            content = entry.read()
            if name.lower().endswith(".zip") and not nested:
                for inner in _zip_entries(zipfile.ZipFile(io.BytesIO(content))):
                    _take(student, "/".join([name, *inner.parts]), inner, nested=True)
            else:
                student.files[_unused(name, student)] = content
        except (*UNREADABLE, ValueError) as error:
            student.unread.append(printable(f"{name} could not be read ({error})."))


def canvas_readings(name: str) -> list[dict[str, str]]:
    """Each way to read NAME_[LATE_]USER_FILEID_FILE: digits can end NAME, or start FILE."""
    readings = []
    for start in [0, *(each.end() for each in re.finditer("_", name))]:
        prefix, match = name[:start], CANVAS.fullmatch(name, start)
        # Canvas rids a name of any number between underscores, and of capitals.
        if match and not re.search(r"_\d+_.|(^|_)(LATE|anon)_", prefix):
            student = prefix + (match["number"] or match["hidden"])
            readings.append(match.groupdict("") | {"student": student})
    return readings


def _canvas_owner(name: str, usual_ids: list[int]) -> tuple[Student, str] | None:
    def likelihood(reading: dict[str, str]) -> int:
        # One week's files have ids close together, and none has a single digit.
        file_id = int(reading["file_id"] or 10)
        is_near = any(0.9 * each < file_id < 1.1 * each for each in usual_ids)
        return is_near - (file_id < 10)

    if not (readings := sorted(canvas_readings(name), key=likelihood)):
        return None
    *others, best = readings
    student = Student(best["student"], best["student"], "canvas", best["number"])
    student.late = "Late." if best["late"] else ""
    if others and likelihood(others[-1]) == likelihood(best):
        student.aside = f"Check the id: {name} could be user {others[-1]['number']}'s."
    student.file_ids = {best["file"]: best["file_id"]} if best["file"] else {}
    return student, best["file"] or best["entry"]


def _owner(parts: list[str], usual_ids: list[int]) -> tuple[Student, str] | None:
    """Whose file this is, and what the student called it."""
    top, *rest = parts
    if match := MOODLE.fullmatch(top):
        # The folder's own name, which Moodle before 4.1 ends with an underscore.
        name = f"{match['name']}_{match['number']}_assignsubmission_file"
        name += "_" * (match["file"] == "")
        student = Student(name, match["name"], "moodle", match["number"])
        return student, "/".join(filter(None, [match["file"], *rest])) or top
    if rest:
        return Student(top, top), "/".join(rest)
    return _canvas_owner(top, usual_ids)


def _students(entries: list[Entry]) -> list[Student]:
    if len(entries) > CLASS_FILES:
        raise ValueError(f"the class has more than {CLASS_FILES:,} files: split it")
    students: dict[str, Student] = {}
    used = 0
    readings = [canvas_readings(entry.parts[0]) for entry in entries]
    usual_ids = [int(each[0]["file_id"] or 0) for each in readings if len(each) == 1]
    # Notebooks first, so that it is other files that meet a limit.
    for entry in sorted(entries, key=lambda each: ".ipynb" not in each.parts[-1]):
        owner = _owner(entry.parts, usual_ids)
        if owner is None:
            print(f"Not marked: {entry.parts[0]!r} is in no student's subfolder.")
            continue
        met, file = owner
        student = students.setdefault(f"{met.platform} {met.number or met.name}", met)
        name, file_id = _unused(file, student), met.file_ids.pop(file, "")
        student.file_ids |= {name: file_id} if file_id else {}
        student.late = student.late or met.late
        used -= sum(map(len, student.files.values()))
        _take(student, name, entry)
        used += sum(map(len, student.files.values()))
        if used > CLASS_BYTES:
            limit = f"{CLASS_BYTES / MEGABYTE:,g} MB"
            raise ValueError(f"the class's files come to more than {limit}: split it")
    return sorted(students.values(), key=lambda student: student.name)


def read_student(folder: Path) -> Student:
    """The files of a folder that is one student's."""
    student = Student(folder.name, folder.name)
    for entry in _folder_entries(folder):
        _take(student, "/".join(entry.parts), entry)
    return student


def read_class(path: Path) -> list[Student]:
    if path.is_dir():
        students = _students(list(_folder_entries(path)))
        # An empty subfolder is a student who handed nothing in.
        names = {printable(each.name) for each in path.iterdir() if each.is_dir()}
        names -= {student.name for student in students}
        return students + [
            Student(name, name)
            for name in sorted(names)
            if not _is_litter([name]) and not MOODLE.fullmatch(name)
        ]
    try:
        archive = zipfile.ZipFile(path)
    except (*UNREADABLE, ValueError) as error:
        raise ValueError(f"{path} is not a folder or a whole zip ({error})") from error
    with archive:
        entries = list(_zip_entries(archive))
        inside = [entry._replace(parts=entry.parts[1:]) for entry in entries]
        tops = {entry.parts[0] for entry in entries}
        # Zipping a class's folder puts that folder around it.
        wrapped = len(tops) == 1 and not MOODLE.fullmatch(tops.pop())
        if wrapped and all(each.parts and _owner(each.parts, []) for each in inside):
            entries = inside
        return _students(entries)

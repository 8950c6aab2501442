"""Build the lectures as slides in HTML and PDF, with a page of notes for each."""

import argparse
from pathlib import Path

from playwright.sync_api import Error as BrowserError

from slides._lectures import LECTURES, read_lecture
from slides._pages import write_index, write_pages
from slides._print import print_lectures


def build(files: list[Path], out: Path, *, pdf: bool) -> list[str]:
    course = sorted(LECTURES.glob("*.md"))
    lectures = [read_lecture(path) for path in files or course]
    write_pages(lectures, out)
    for lecture in lectures:
        (out / f"{lecture.name}.pdf").unlink(missing_ok=True)  # it is out of date
        print(f"{lecture.name}: {len(lecture.slides)} slides, {lecture.minutes} min")
    faults = list(print_lectures(lectures, out)) if pdf else []
    names = {lecture.name for lecture in lectures}
    others = [read_lecture(path) for path in course if path.stem not in names]
    write_index(sorted(lectures + others, key=lambda lecture: lecture.name), out)
    print(f"Open {out / 'index.html'}")
    return faults


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m slides", description=__doc__)
    parser.add_argument(
        "files",
        nargs="*",
        type=Path,
        metavar="LECTURE.md",
        help="default: all in course/slides/lectures",
    )
    parser.add_argument(
        "--out", type=Path, default=Path("_build/slides"), help="default %(default)s"
    )
    parser.add_argument(
        "--no-pdf",
        action="store_true",
        help="needs no Chromium, and checks neither formulas nor overflow",
    )
    options = parser.parse_args(arguments)
    try:
        faults = build(options.files, options.out, pdf=not options.no_pdf)
    except (OSError, ValueError, BrowserError) as error:
        raise SystemExit(f"error: {error}") from error
    if faults:
        raise SystemExit("\n".join(f"error: {fault}" for fault in faults))


if __name__ == "__main__":
    main()

"""The course kit's command line."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from assignments import _course
from assignments._docker import build_image
from assignments._figures import export_figures
from assignments._grade import marks_folder, read_works, report, run_class
from assignments._gradescope import write_autograders
from assignments._marking import serve
from assignments._release import release
from assignments._sandbox import Limits, require_bubblewrap
from assignments._solutions import write_solutions

BUILD = _course.ROOT / "_build"
WRITERS = {
    "release": (release, "the student copies", "assignments"),
    "solutions": (write_solutions, "the solutions, checked", "solutions"),
    "gradescope": (write_autograders, "the autograders", "gradescope"),
}


def _path(text: str) -> Path:
    return Path(text).expanduser()  # make passes ~ on as it is


def _add_grading_options(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("submissions", type=_path, help="a download, or one subfolder per student")
    add("--seed", type=int, help="course seed (default: the one in the submissions)")
    add("--out", type=_path, help="default: SUBMISSIONS-marks")
    add("--worksheet", type=_path, help="Moodle's grading worksheet")
    for option, kind, default, unit in [
        ("--timeout", float, Limits.seconds, "seconds per cell"),
        ("--memory", int, Limits.megabytes, "megabytes per notebook"),
        ("--jobs", int, min(os.cpu_count() or 1, 4), "notebooks to run at once"),
    ]:
        add(option, type=kind, default=default, help=f"{unit} (default: {default})")
    add = command.add_mutually_exclusive_group().add_argument
    add("--docker", action="store_true", help="use containers, as on macOS and Windows")
    add("--no-sandbox", action="store_true", help="run the code with your permissions")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m assignments")
    commands = parser.add_subparsers(dest="command", required=True)

    for name, (_, product, folder) in WRITERS.items():
        command = commands.add_parser(name, help=f"write {product}")
        command.add_argument("--seed", type=int, help="default: the one in use, or 0")
        command.add_argument("--out", type=_path, default=BUILD / folder)
    commands.add_parser("private", help="copy the sources and quiz banks, to edit them")

    for name, purpose in [
        ("grade", "mark a class; RUNS THE STUDENTS' CODE"),
        ("mark", "grade, then mark the written answers in a browser"),
    ]:
        _add_grading_options(commands.add_parser(name, help=purpose))

    command = commands.add_parser("figures", help="save the book's figures for slides")
    command.add_argument("chapters", nargs="*", help="such as svr-dual (default: all)")
    command.add_argument("--svg", action="store_true", help="rerun for vector figures")
    command.add_argument("--out", type=_path, default=BUILD / "figures")
    return parser


def _grade(args: argparse.Namespace) -> None:
    out = args.out or marks_folder(args.submissions)
    for option in ("timeout", "memory", "jobs"):
        if not (value := getattr(args, option)) > 0:
            raise ValueError(f"--{option} must be positive, not {value:g}")
    limits = Limits(args.timeout, args.memory)
    if args.docker:
        limits = replace(limits, sandbox="docker", image=build_image())
    elif args.no_sandbox:
        limits = replace(limits, sandbox="none")
    else:
        require_bubblewrap()
    works = read_works(args.submissions, out, args.seed, args.worksheet)
    limits = replace(limits, private=(args.submissions, out, _course.private_folder()))
    run_class(works, limits, out / "cache", args.jobs)
    if args.command == "mark":
        report(works, out, uploads=False)
        serve(works, out)
    report(works, out)


def main(arguments: Sequence[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # any name, in any encoding
    args = _parser().parse_args(arguments)
    try:
        if args.command not in ("private", "figures"):
            print(f"The sources are those in {_course.source_folder('assignments')}")
        if args.command in WRITERS:
            write, product, _ = WRITERS[args.command]
            if args.seed is None:
                args.seed = _course.remembered_seed("assignments", args.out)
            write(args.out, seed=args.seed)
            print(f"For seed {args.seed}, {args.out} has {product}.")
        elif args.command == "private":
            _course.copy_sources()
        elif args.command == "figures":
            count = export_figures(args.chapters, args.out, svg=args.svg)
            print(f"{count} figures are in {args.out}")
        else:
            _grade(args)
    except (ValueError, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit("Stopped. Run the same command to go on.")


if __name__ == "__main__":
    main()

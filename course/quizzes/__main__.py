"""Write the weekly quizzes for Canvas and Moodle, and the printable exam with its key."""

import argparse
from pathlib import Path

from assignments._course import (
    exam_secret,
    private_folder,
    remembered_seed,
    source_folder,
)
from quizzes._export import export, fixed_marks
from quizzes.bank import draw


def print_questions(seed: int) -> None:
    for position, question in enumerate(draw(seed, exam_secret()), 1):
        body = question.body
        print(f"{position}.", *body.prompt.split())
        for letter, option in zip(
            "ABCDEFGH", getattr(body, "options", []), strict=False
        ):
            print(f"   {letter}. {option.text}")
        for letter, part in zip("abcdefgh", getattr(body, "parts", []), strict=False):
            print(f"   ({letter}) {part['ask']}")
        print()


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m quizzes", description=__doc__)
    parser.add_argument(
        "--seed", type=int, help="sets the numbers (default: the one in use, or 0)"
    )
    parser.add_argument(
        "--out", type=Path, default=Path("_build/quizzes"), help="default %(default)s"
    )
    parser.add_argument(
        "--print",
        action="store_true",
        help="print every question as text, without answers, and write no file",
    )
    options = parser.parse_args(arguments)
    try:
        if options.seed is None:
            options.seed = remembered_seed("quizzes", options.out)
        if options.print:
            print_questions(options.seed)
        else:
            questions = export(options.out, seed=options.seed)
            print(
                f"Wrote {len(questions)} questions for seed {options.seed} to {options.out}"
            )
            print(f"The bank is that in {source_folder('quizzes')}")
            print(f"The exam's secret is in {private_folder()}: back it up.")
            print(fixed_marks(questions))
            print("Only exam.html is for students: questions.html has the exam in it.")
    except (OSError, ValueError) as error:
        raise SystemExit(f"error: {error}") from error


if __name__ == "__main__":
    main()

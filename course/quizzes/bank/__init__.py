"""The questions: a week's numerical ones in weekN.py, and the others in weekN.toml."""

import tomllib
from runpy import run_path

from assignments._course import source_folder
from quizzes._questions import Choice, Option, Question, Template, Written, generator

WEEKS = {
    1: "The support vector machine",
    2: "The extreme learning machine",
    3: "Capacity",
    4: "The comparison",
    5: "Why learning works",
}


def templates(week: int) -> list[Template]:
    names = run_path(str(source_folder("quizzes") / f"week{week}.py"))
    return [each for each in names.values() if isinstance(each, Template)]


def draw(seed: int, secret: int) -> list[Question]:
    """Every question. A quiz gives the seed away, so the exam's also need the secret."""
    if not 0 <= seed < 2**32:
        raise ValueError(f"the seed must be between 0 and {2**32 - 1}, not {seed}")
    seeds = {False: seed, True: secret * 2**32 + seed}
    return [question for week in WEEKS for question in _draw_week(week, seeds)]


def _draw_week(week: int, seeds: dict[bool, int]) -> list[Question]:
    path = source_folder("quizzes") / f"week{week}.toml"
    entries = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    questions = []
    for name, entry in entries["choice"].items():
        options = [Option(entry["right"]), *(Option(*each) for each in entry["wrong"])]
        in_exam = entry.get("exam", False)
        order = generator(seeds[in_exam], name).permutation(len(options))
        choice = Choice(entry["ask"], [options[i] for i in order], entry["why"])
        questions.append(Question(name, week, entry["chapter"], in_exam, choice))
    for each in templates(week):
        body = each.write(**each.givens(seeds[each.in_exam]))
        questions.append(Question(each.name, week, each.chapter, each.in_exam, body))
    for name, entry in entries["written"].items():
        written = Written(entry["parts"], entry["given"])
        questions.append(Question(name, week, entry["chapter"], True, written))
    return questions

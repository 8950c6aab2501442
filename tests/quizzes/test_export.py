"""The exported files, read back and answered as each platform's format says."""

import os
import re
import shutil
import zipfile
from collections import Counter
from pathlib import Path
from unittest import mock
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup

from assignments._course import keep, source_folder
from quizzes.__main__ import main
from quizzes._questions import Numerical, Slip, numerical
from quizzes._typeset import with_mathml, with_tex
from quizzes.bank import draw

SEED, SECRET = 2026, 2**127 + 5
QUESTIONS = draw(SEED, SECRET)
WEEKLY = [each for each in QUESTIONS if not each.in_exam]


@pytest.fixture(scope="module", autouse=True)
def private(tmp_path_factory):
    """The bank in use, beside a secret that is not the instructor's."""
    folder = tmp_path_factory.mktemp("private")
    shutil.copytree(source_folder("quizzes"), folder / "quizzes")
    with mock.patch.dict(os.environ, SVMELM_PRIVATE=str(folder)):
        keep("exam-secret", SECRET)
        yield folder


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("quizzes")
    main(["--seed", str(SEED), "--out", str(folder)])
    return folder


def page(out, name):
    return BeautifulSoup((out / name).read_bytes(), "html.parser")


def shown(html):
    """What a platform shows for this HTML, in the bank's own notation."""
    text = BeautifulSoup(f"<p>{html or ''}</p>", "html.parser").text
    return squash(re.sub(r"\\[()]", "$", text))


def squash(text):
    return " ".join(text.split())


def typed(body, value):
    return value if body.is_count else float(f"{value:.3g}")


def test_the_bank_covers_the_course():
    chapters = {path.stem for path in Path(__file__).parents[2].glob("book/*.ipynb")}
    taught = chapters - {"index", "conclusions", "methods"}
    assert {each.chapter for each in QUESTIONS} >= taught
    assert len({each.name for each in QUESTIONS}) == len(QUESTIONS) >= 60
    assert min(Counter(each.week for each in WEEKLY).values()) >= 10
    assert sum(each.body.marks for each in QUESTIONS if each.in_exam) == 100


def test_questions_follow_the_plan_and_the_exam_needs_no_optional_reading():
    plan = (Path(__file__).parents[2] / "docs/teaching.md").read_text("utf-8")
    rows = re.findall(r"^\| (\d) \|(.*?)\|.*\|(.*?)\|$", plan, re.MULTILINE)
    weeks = {int(week): (required, optional) for week, required, optional in rows}
    for each in QUESTIONS:
        required, optional = weeks[each.week]
        allowed = required if each.in_exam else required + optional
        assert f"`{each.chapter}`" in allowed, each.name


def test_a_seed_fixes_the_questions_and_another_changes_them():
    assert draw(SEED, SECRET) == QUESTIONS
    pairs = zip(QUESTIONS, draw(SEED + 1, SECRET), strict=True)
    changed = [a.body != b.body for a, b in pairs if a.body.kind == "numerical"]
    assert sum(changed) > 0.8 * len(changed)


@pytest.mark.parametrize("seed", [*range(10), 2**32 - 1])
def test_no_reply_counts_as_both_the_answer_and_a_slip(seed):
    for question in draw(seed, SECRET):
        if (body := question.body).kind == "numerical":
            values = [body.answer, *(slip.value for slip in body.slips)]
            ranges = [body.accepted(value) for value in values]
            for index, value in enumerate(values):
                hits = [low <= typed(body, value) <= high for low, high in ranges]
                assert (hits[index], sum(hits)) == (True, 1), question.name
            assert len(body.slips) >= 2
            assert all(slip.misconception and slip.feedback for slip in body.slips)
            assert not re.search(r"\.\d{6}|\de[-+]\d", body.prompt + body.working)


def test_a_choice_has_one_right_option_that_its_form_does_not_betray():
    longest, places = [], Counter()
    for question in QUESTIONS:
        if (body := question.body).kind == "choice":
            (right,) = (each for each in body.options if not each.misconception)
            wrong = [each for each in body.options if each is not right]
            assert len({each.text for each in body.options}) == 4
            assert all(each.feedback for each in wrong)
            longest.append(all(len(right.text) > len(each.text) for each in wrong))
            places[body.options.index(right)] += 1
    assert sum(longest) <= len(longest) / 3
    assert len(places) == 4


def test_a_question_whose_slip_is_always_right_is_refused():
    @numerical("kernels", x=(0, 2))
    def square(x):
        return Numerical("", x * x, "", "", [Slip("Doubling", 2 * x, "")])

    with pytest.raises(ValueError, match="no values of square"):
        square.givens(0)


def test_moodle_marks_every_reply_and_gives_its_feedback(out):
    root = ElementTree.parse(out / "moodle.xml").getroot()
    items = [each for each in root if each.get("type") != "category"]
    assert len(root) - len(items) == 5
    for item, question in zip(items, WEEKLY, strict=True):
        body, answers = question.body, item.findall("answer")
        assert shown(item.findtext("questiontext/text")) == squash(body.prompt)
        if body.kind == "choice":
            assert item.get("type") == "multichoice"
            assert [shown(a.findtext("text")) for a in answers] == [
                each.text for each in body.options
            ]
            expected = [(not o.misconception, o.feedback) for o in body.options]
        else:
            assert item.get("type") == "numerical"
            values = [body.answer, *(slip.value for slip in body.slips)]
            answers = [
                next(
                    a
                    for a in answers
                    if abs(float(a.findtext("text")) - typed(body, value))
                    <= float(a.findtext("tolerance"))
                )
                for value in values
            ]
            expected = [(True, ""), *((False, each.feedback) for each in body.slips)]
        assert expected == [
            (a.get("fraction") == "100", shown(a.findtext("feedback/text")))
            for a in answers
        ]


def respond(item, reply):
    """The score and the feedback, by QTI 1.2's rules for response conditions."""
    rules = {
        "other": lambda _: True,
        "varequal": lambda text: text == reply,
        "vargte": lambda text: reply >= float(text),
        "varlte": lambda text: reply <= float(text),
    }
    score, feedback = 0, ""
    for condition in item.findall(".//{*}respcondition"):
        tests = condition.find("{*}conditionvar")
        if all(rules[each.tag.partition("}")[2]](each.text) for each in tests):
            score = float(condition.findtext("{*}setvar", score))
            for link in condition.findall("{*}displayfeedback"):
                target = item.find(
                    f"{{*}}itemfeedback[@ident='{link.get('linkrefid')}']"
                )
                feedback += shown(target.findtext(".//{*}mattext"))
            if condition.get("continue") == "No":
                break
    return score, feedback


def test_canvas_marks_every_reply_and_gives_its_feedback(out):
    with zipfile.ZipFile(out / "canvas.zip") as archive:
        files = {n: ElementTree.fromstring(archive.read(n)) for n in archive.namelist()}
    listed = [
        each.get("href") for each in files["imsmanifest.xml"].findall(".//{*}file")
    ]
    assert sorted([*listed, "imsmanifest.xml"]) == sorted(files)
    items = [item for name in listed for item in files[name].findall(".//{*}item")]
    for item, question in zip(items, WEEKLY, strict=True):
        body = question.body
        assert shown(item.findtext(".//{*}mattext")) == squash(body.prompt)
        if body.kind == "choice":
            labels = item.findall(".//{*}response_label")
            for label, option in zip(labels, body.options, strict=True):
                assert shown(label.findtext(".//{*}mattext")) == option.text
                assert respond(item, label.get("ident")) == (
                    0 if option.misconception else 100,
                    body.explanation + option.feedback,
                )
        else:
            assert respond(item, typed(body, body.answer))[0] == 100
            assert respond(item, 1.03 * body.answer)[0] == 0
            for slip in body.slips:
                score, feedback = respond(item, typed(body, slip.value))
                assert (score, slip.feedback in feedback) == (0, True)


@pytest.mark.parametrize(
    ("name", "count"), [("exam", 20), ("questions", len(QUESTIONS))]
)
def test_a_paper_matches_its_key_and_gives_nothing_away(out, name, count):
    paper, key = page(out, f"{name}.html"), page(out, f"{name}-key.html")
    assert len(paper.select("section")) == count
    assert paper.p.text == key.p.text
    assert str(SEED) not in paper.text
    for asked, answered in zip(paper("section"), key("section"), strict=True):
        assert answered.select(".key")
        for each in answered.select(".key, small") + asked.select(".reply"):
            each.decompose()
        assert squash(asked.text) == squash(answered.text)


def test_the_key_names_the_right_letters_and_numbers(out):
    sections = page(out, "questions-key.html")("section")
    for section, question in zip(sections, QUESTIONS, strict=True):
        if (body := question.body).kind != "written":
            stated = section.b.text.removeprefix("Answer: ").removesuffix(".")
            if body.kind == "choice":
                assert not body.options["ABCD".index(stated)].misconception
            else:
                assert float(stated) == pytest.approx(body.answer, rel=1e-3)


def test_every_formula_is_typeset_and_nothing_is_fetched(out):
    key = page(out, "questions-key.html")
    assert len(key("math")) > 300
    assert not re.search(r"[$\\^_]", key.body.text)
    assert not key.select("script, link, [src], [href]")


def test_printing_shows_every_question_and_no_answer(capsys, tmp_path):
    main(["--seed", str(SEED), "--print", "--out", str(tmp_path)])
    text = squash(capsys.readouterr().out)
    for question in QUESTIONS:
        body = question.body
        assert squash(body.prompt) in text
        if body.kind == "written":
            assert body.parts[0]["scheme"][0][1] not in text
        else:
            why = body.explanation if body.kind == "choice" else body.method
            assert squash(why) not in text
    assert not list(tmp_path.iterdir())


def test_the_seed_of_the_quizzes_does_not_give_the_exam(out):
    pairs = list(zip(QUESTIONS, draw(SEED, SECRET + 1), strict=True))
    assert all(a == b for a, b in pairs if not a.in_exam)
    sums = [a != b for a, b in pairs if a.in_exam and a.body.kind == "numerical"]
    assert sum(sums) >= 8
    assert "100 marks, 60 are" in page(out, "exam-key.html").text


def test_a_course_keeps_its_secret_its_seed_its_bank_and_its_edits(
    tmp_path, private, monkeypatch
):
    own, out = tmp_path / "own", tmp_path / "out"
    monkeypatch.setenv("SVMELM_PRIVATE", str(own))
    shutil.copytree(private / "quizzes", own / "quizzes")
    bank = own / "quizzes/week1.toml"
    bank.write_bytes(bank.read_bytes().replace(b"ask = '", b"ask = 'Ours. "))
    main(["--seed", "7", "--out", str(out)])
    assert int((own / "exam-secret.txt").read_bytes()) > 2**64
    first = {name: (out / name).read_bytes() for name in ("exam.html", "moodle.xml")}
    assert b"Ours. " in first["moodle.xml"]
    main(["--out", str(out)])
    assert first == {name: (out / name).read_bytes() for name in first}
    (out / "exam.html").write_bytes(b"Edited.")
    with pytest.raises(SystemExit, match="exam.html may hold someone's work"):
        main(["--seed", "8", "--out", str(out)])
    assert (out / "exam.html").read_bytes() == b"Edited."
    assert (out / "moodle.xml").read_bytes() == first["moodle.xml"]


def test_text_stays_text():
    assert with_tex("<b> & $a < b$") == r"&lt;b&gt; &amp; \(a &lt; b\)"
    assert BeautifulSoup(with_mathml("<b> $a < b$"), "html.parser").text == "<b> a<b"
    with pytest.raises(ValueError, match="unmatched"):
        with_tex("It costs $5.")


def test_bad_options_get_one_line(tmp_path):
    with pytest.raises(SystemExit, match="between 0 and"):
        main(["--seed", "-1", "--out", str(tmp_path)])
    (tmp_path / "file").touch()
    with pytest.raises(SystemExit, match="error: .*file"):
        main(["--out", str(tmp_path / "file")])

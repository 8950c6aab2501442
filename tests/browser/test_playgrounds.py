"""The playgrounds on a plain page, opened from disk and used as a reader would use them."""

import re
from math import dist

import pytest
from playwright.sync_api import expect

from build_playgrounds import write_page
from svmelm.display._playground.presets import presets

pytestmark = pytest.mark.browser
each_playground = pytest.mark.parametrize("name", presets())


class Playground:
    def __init__(self, page, name, preset=None):
        self.page = page
        self.root = page.locator(f".playground[data-name={name}]")
        self.plot = self.root.get_by_role("application")
        self.points = self.plot.locator(".point")
        self.press(presets()[name][preset or next(iter(presets()[name]))]["title"])

    def press(self, text):
        self.root.get_by_role("button", name=text, exact=True).dispatch_event("click")

    def slide(self, name, key):
        self.root.get_by_label(name, exact=True).press(key)

    def settle(self):
        expect(self.root).to_have_attribute("aria-busy", "false", timeout=120_000)

    def read(self, name):
        self.settle()
        text = self.root.locator(f"dt:text-is('{name}') + dd").inner_text()
        return float(
            re.search(r"[\d.e-]+\d|\d", text.replace("−", "-").replace("below", ""))[0]
        )

    def fit(self):
        """Where the fitted curve or boundary runs, in pixels."""
        outline = self.plot.locator(".fit, .region").last.get_attribute("d")
        return [float(number) for number in re.findall(r"-?[\d.]+", outline)]

    def spot(self, mark, across=0.5, down=0.5):
        self.settle()
        self.plot.scroll_into_view_if_needed()
        box = mark.bounding_box()
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    def empty_spot(self):
        return self.spot(self.plot.locator(".frame"), 0.04, 0.06)

    def drag(self, mark, right, down):
        x, y = self.spot(mark)
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + right, y + down, steps=2)
        self.page.mouse.up()

    def relabel(self, index):
        self.page.mouse.click(*self.spot(self.points.nth(index)))
        return self.root.locator(".verdict").inner_text()


def visit(chromium, folder, **options):
    page, errors = chromium.new_page(**options), []
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("console", lambda message: errors.append(message.text))
    page.goto(write_page(folder).as_uri())
    yield page
    page.close()
    assert errors == []


@pytest.fixture(scope="module")
def page(chromium, tmp_path_factory):
    screen = {"width": 800, "height": 900}
    yield from visit(chromium, tmp_path_factory.mktemp("page"), viewport=screen)


@pytest.fixture(scope="module")
def phone(chromium, tmp_path_factory):
    options = {"viewport": {"width": 390, "height": 800}, "has_touch": True}
    yield from visit(chromium, tmp_path_factory.mktemp("phone"), **options)


def unchanged(pixels):
    return pytest.approx(pixels, abs=0.15)


@each_playground
def test_the_mouse_adds_drags_and_removes_a_point(page, name):
    play = Playground(page, name)
    count = play.points.count()
    page.mouse.click(*play.empty_spot())
    assert play.points.count() == count + 1
    x, y = play.spot(play.points.last)
    play.drag(play.points.last, 30, 20)
    assert play.spot(play.points.last) == pytest.approx((x + 30, y + 20), abs=1)
    if name == "shattering":
        play.press("removes")
    page.mouse.click(*play.spot(play.points.last))
    assert play.points.count() == count


@each_playground
def test_the_keys_add_move_and_remove_points_down_to_none(page, name):
    play = Playground(page, name)
    count = play.points.count()
    play.plot.press("n")
    page.keyboard.press("Enter")
    assert play.points.count() == count + 1
    x, y = play.spot(play.points.last)
    page.keyboard.press("Shift+ArrowDown")
    assert play.spot(play.points.last)[1] > y + 20
    expect(play.plot.locator(".chosen")).to_be_visible()
    expect(play.root.locator(".spoken")).to_contain_text("Point at")
    for _ in range(count + 2):
        page.keyboard.press("Delete")
    assert play.points.count() == 0
    assert not re.search("NaN|undefined|Infinity", play.root.inner_html())
    page.keyboard.press("Enter")
    assert play.points.count() == 1


@pytest.mark.parametrize("name", ["svr", "shattering"])
def test_enter_keeps_its_points_apart(page, name):
    play = Playground(page, name)
    count = play.points.count()
    for _ in range(8):
        play.plot.press("Enter")
    spots = [play.spot(point) for point in play.points.all()]
    assert len(spots) == count + 8
    assert min(dist(spots[i], s) for i in range(-8, 0) for s in spots[:i]) > 20


def test_the_first_click_after_a_key_counts(page):
    play = Playground(page, "svr")
    page.keyboard.press("Tab")
    play.plot.press("n")
    expect(play.root.locator(".keys")).to_be_visible()
    play.root.get_by_role("button", name="Clear points").click(delay=100)
    assert play.points.count() == 0
    expect(play.root.locator(".keys")).to_be_hidden()


def test_a_growing_sample_counts_and_keeps_the_readers_points(page):
    play = Playground(page, "machines")
    page.mouse.click(*play.empty_spot())
    expect(play.root.locator(".value")).to_have_text("21")
    own = f"[cx='{play.points.last.get_attribute('cx')}']"
    for key, size in ("ArrowRight", 40), ("Home", 10), ("ArrowRight", 14):
        play.slide("points", key)
        expect(play.root.locator(".value")).to_have_text(str(size))
        assert (play.points.count(), play.plot.locator(f".point{own}").count()) == (
            size,
            1,
        )


def test_a_finger_adds_and_drags_a_point_and_can_still_scroll(phone):
    play, touch = Playground(phone, "svr"), phone.context.new_cdp_session(phone)

    def swipe(x, y, down):
        for step in range(5):
            kind = "touchMove" if step else "touchStart"
            finger = [{"x": x, "y": y + down * step / 4}]
            touch.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": finger}
            )
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    x, y = play.empty_spot()
    phone.touchscreen.tap(x, y + 60)
    expect(play.points).to_have_count(26)
    swipe(x, y + 60, -48)
    assert play.spot(play.points.last) == pytest.approx((x, y + 12), abs=2)
    assert phone.evaluate("scrollY") == 0
    swipe(x + 60, y, -80)
    phone.wait_for_function("scrollY > 0")
    assert play.points.count() == 26


def test_on_a_phone_everything_fits_and_text_keeps_its_size(phone):
    assert phone.evaluate("document.documentElement.scrollWidth") == 390
    scales = phone.eval_on_selector_all(
        ".plots > svg", "s => s.map(e => e.getScreenCTM().a)"
    )
    assert scales == pytest.approx([1] * 8, abs=0.01)


def test_the_dark_theme_is_dark_but_paper_gets_a_light_picture(page):
    play = Playground(page, "svr")
    page.evaluate("document.documentElement.dataset.theme = 'dark'")
    expect(play.root).to_have_css("background-color", "rgb(20, 24, 30)")
    page.emulate_media(media="print")
    expect(play.root).to_have_css("background-color", "rgb(255, 255, 255)")
    expect(play.plot).to_be_visible()
    assert play.root.locator("input:visible, button:visible").count() == 0
    page.emulate_media(media="screen")


def test_svr_presets_make_their_points(page):
    play = Playground(page, "svr", "tube")
    before = play.fit()
    play.drag(play.points.nth(6), 0, -6)
    assert play.fit() == unchanged(before)
    play.drag(play.points.nth(6), 0, -40)
    assert play.fit() != unchanged(before)
    assert play.read("duality gap") < 1e-5

    play = Playground(page, "svr", "outlier")
    before = play.fit()
    play.drag(play.points.last, 0, -50)
    assert play.fit() == pytest.approx(
        before, abs=0.5
    )  # a pixel sideways counts a little

    play = Playground(page, "svr", "small-c")
    assert play.read("at the limit") >= 10
    play.slide("C", "End")
    assert play.read("at the limit") == 0

    heights = Playground(page, "svr", "large-gamma").fit()[1::2]
    assert sum(abs(height - heights[0]) < 2 for height in heights) > len(heights) / 3


def test_elm_presets_make_their_points(page):
    play, errors = Playground(page, "elm", "few-nodes"), []
    for _ in range(9):
        errors.append(play.read("training error"))
        play.slide("width L", "ArrowRight")
    assert errors == sorted(errors, reverse=True)

    play = Playground(page, "elm", "interpolation")
    assert play.read("training error") < 1e-5 and play.read("norm of β") > 1e6
    end = play.fit()[1]
    play.drag(play.points.nth(7), 0, -5)
    assert abs(play.fit()[1] - end) > 50

    play = Playground(page, "elm", "ridge")
    error, norm = play.read("test error"), play.read("norm of β")
    play.slide("ridge α", "Home")
    assert play.read("test error") > error and play.read("norm of β") > 10 * norm

    play = Playground(page, "elm", "flat-nodes")
    assert play.read("rank of H") < 9
    for _ in range(5):
        play.slide("weights ±", "PageUp")
    assert play.read("rank of H") > 12

    play = Playground(page, "elm", "no-bias")
    assert play.read("test error") > 0.3
    for _ in range(7):
        play.slide("biases ±", "PageUp")
    assert play.read("test error") < 0.1


def test_margin_presets_make_their_points(page):
    play = Playground(page, "margin", "widest")
    wide = play.read("margin 1/‖w‖")
    page.mouse.click(*play.spot(play.points.first))
    assert (play.points.count(), play.read("margin 1/‖w‖")) == (19, wide)
    play.drag(play.plot.locator(".ring").first, -30, 0)
    assert play.read("margin 1/‖w‖") < wide

    play = Playground(page, "margin", "stray")
    assert play.read("margin 1/‖w‖") < wide / 3 and play.read("misclassified") == 0
    for _ in range(7):
        play.slide("C", "PageDown")
    assert play.read("margin 1/‖w‖") > wide / 2 and play.read("misclassified") == 1

    play = Playground(page, "margin", "ring")
    assert play.read("misclassified") >= 4
    for kernel in ("quadratic", "Gaussian"):
        play.press(kernel)
        assert play.read("misclassified") == 0

    play = Playground(page, "margin", "islands")
    assert (play.read("support vectors"), play.read("misclassified")) == (20, 0)


@pytest.mark.parametrize(
    ("preset", "N", "wins"), [("as-many", 3, 0), ("one-more", 4, 2)]
)
def test_the_game_is_won_as_often_as_its_preset_says(page, preset, N, wins):
    play = Playground(page, "shattering", preset)
    # A Gray code visits every labelling with one click for each.
    clicks = [min((k & -k).bit_length(), N) - 1 for k in range(1, 2**N + 1)]
    assert sum(play.relabel(index).startswith("You win") for index in clicks) == wins
    assert play.read("winning labels") == wins


def test_the_two_machines_draw_together_as_the_sample_grows(page):
    gaps = []
    for preset in ("few", "many"):
        play = Playground(page, "machines", preset)
        gaps.append(abs(play.read("ELM test error") - play.read("SVM test error")))
    assert gaps[0] > 0.05 and gaps[1] < 0.01
    assert play.read("SVM test error") < 0.03

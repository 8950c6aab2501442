"""Time each playground's redraw in Chromium, and print Markdown.

python -m benchmarks.playgrounds
"""

import shutil
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from playwright.sync_api import Locator, Page, sync_playwright

from build_playgrounds import write_page

# The costliest settings: large C, a kernel with many support vectors, a layer of full rank.
SETTINGS = {
    "svr": {"C": "1000", "ε": "0.05"},
    "elm": {"width L": "60", "weights ±": "100", "biases ±": "100"},
    "margin": {"C": "1000", "γ": "1"},
    "shattering": {"width L": "8"},
    "machines": {"points": "100"},
}
SLIDE = """(input, wanted) => {
    for (let [low, high] = [0, +input.max]; low <= high && input.ariaValueText != wanted; ) {
        input.value = Math.floor((low + high) / 2);
        input.dispatchEvent(new Event("input", { bubbles: true }));
        if (+input.ariaValueText.replace("−", "-") < wanted) low = +input.value + 1;
        else high = +input.value - 1;
    }
}"""
# Each press adds a point, or finds one there and drags it.
FILL = """(plot, spots) => {
    const points = () => plot.querySelectorAll(".point").length;
    for (const [clientX, clientY] of spots) {
        if (points() >= 100 || /no room/.test(plot.closest(".playground").textContent)) break;
        for (const [type, shift] of [["down", 0], ["move", 3], ["up", 3]]) {
            const mouse = { pointerId: 1, pointerType: "mouse", isPrimary: true };
            const at = { clientX: clientX + shift, clientY };
            plot.dispatchEvent(new PointerEvent(`pointer${type}`, { ...mouse, ...at }));
        }
    }
    return points();
}"""


def stopwatch(page: Page) -> Callable[[Callable[[], object]], float]:
    """The page's processor time in ms, from an action until the next frame is painted."""
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def now() -> float:
        page.evaluate(
            "new Promise((go) => requestAnimationFrame(() => setTimeout(go)))"
        )
        metrics = session.send("Performance.getMetrics")["metrics"]
        return 1000 * next(m["value"] for m in metrics if m["name"] == "TaskDuration")

    def measure(action: Callable[[], object]) -> float:
        start = now()
        action()
        return now() - start

    return measure


def prepare(playground: Locator, name: str) -> int:
    """Fill a playground with scattered points, and return how many it holds."""
    plot = playground.get_by_role("application")
    plot.scroll_into_view_if_needed()
    box, rng = plot.locator(".frame").bounding_box(), np.random.default_rng(0)
    spots = [box["x"], box["y"]] + rng.random((400, 2)) * [box["width"], box["height"]]
    if name == "margin":  # its new points are all +1, so these classes overlap
        playground.get_by_role("button", name="Islands").click()
    if name != "machines":
        plot.evaluate(FILL, spots.tolist())
    for label, value in SETTINGS[name].items():
        playground.get_by_label(label, exact=True).evaluate(SLIDE, value)
    playground.page.wait_for_selector("[aria-busy=true]", state="detached", timeout=0)
    return plot.locator(".point").count()


def report() -> None:
    print("| Playground | Points | Median redraw (CPU ms, budget 30) | Slowest |")
    print("|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 800, "height": 900})
        page.goto(write_page(Path(folder)).as_uri())
        measure = stopwatch(page)
        for name in SETTINGS:
            playground = page.locator(f".playground[data-name={name}]")
            count = prepare(playground, name)
            playground.locator(".plots .point").first.scroll_into_view_if_needed()
            box = playground.locator(".plots .point").first.bounding_box()
            x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
            page.mouse.move(x, y)
            page.mouse.down()
            path = [(x + 40 * np.sin(t), y + 20 * np.cos(t)) for t in np.arange(20) / 3]
            times = [measure(partial(page.mouse.move, *spot)) for spot in path]
            page.mouse.up()
            print(f"| {name} | {count} | {median(times):.0f} | {max(times):.0f} |")
        browser.close()


if __name__ == "__main__":
    report()

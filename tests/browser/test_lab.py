"""An exported chapter in a real JupyterLab, started for this test on 127.0.0.1."""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import suppress

import nbformat
import pytest
from playwright.sync_api import expect

from svmelm.notebooks import export

pytestmark = pytest.mark.browser
PATIENCE = 180  # seconds; only a hang reaches it


@pytest.fixture
def lab(tmp_path):
    """The address of svr-dual, without its code after the first explorer."""
    export(tmp_path / "book")
    path = tmp_path / "book" / "svr-dual.ipynb"
    notebook = nbformat.read(path, as_version=4)
    tagged = ["explorer" in cell.metadata.get("tags", []) for cell in notebook.cells]
    end = tagged.index(True) + 1
    notebook.cells[end:] = [c for c in notebook.cells[end:] if c.cell_type != "code"]
    nbformat.write(notebook, path)

    private = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR")
    settings = dict.fromkeys(private, str(tmp_path)) | {"SVMELM_NO_WIDGETS": ""}
    command = [
        *(sys.executable, "-m", "jupyterlab", tmp_path / "book"),
        *("--ip=127.0.0.1", "--no-browser", "--allow-root"),
        "--LabApp.expose_app_in_browser=True",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    with subprocess.Popen(command, env=os.environ | settings) as process:
        try:
            server = wait_for_server(tmp_path)
            yield f"{server['url']}lab/tree/{path.name}?token={server['token']}"
        finally:
            process.terminate()


def wait_for_server(folder):
    for _ in range(PATIENCE):
        time.sleep(1)
        for path in folder.glob("jpserver-*.json"):
            with suppress(json.JSONDecodeError):  # still being written
                server = json.loads(path.read_text(encoding="utf-8"))
                time.sleep(1)  # it listens just after it writes this file
                return server
    pytest.fail("JupyterLab did not start")


def open_notebook(page, address):
    page.set_default_timeout(1000 * PATIENCE)
    page.goto(address)
    page.wait_for_function(
        """() => window.jupyterapp?.shell.currentWidget?.sessionContext
            ?.session?.kernel?.status === "idle"
        """
    )


def test_a_slider_redraws_and_leaves_its_picture_to_the_next_kernel(lab, chromium):
    page = chromium.new_page()
    open_notebook(page, lab)
    hint = page.get_by_text("Run the notebook to get the sliders.")
    expect(hint).to_have_count(1, timeout=1000 * PATIENCE)
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    cell = page.locator(".jp-Cell:has(.widget-slider)")
    picture = cell.locator(".widget-html img")
    before = picture.get_attribute("src")
    expect(cell.locator("img")).to_have_count(1)
    expect(hint).to_have_count(0)
    cell.locator(".noUi-handle").first.press("ArrowRight")
    expect(picture).not_to_have_attribute("src", before, timeout=1000 * PATIENCE)

    prose = page.locator(".jp-RenderedMarkdown")
    expect(prose.locator("mjx-container").first).to_be_attached()
    text = "\n".join(prose.all_text_contents())
    assert "Theorem 3.1" in text
    assert re.findall(r"\{(?:prf|eq|cite|doc|numref)[:}]|:label:", text) == []

    page.evaluate("jupyterapp.shell.currentWidget.context.save()")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    open_notebook(page, lab)
    still = page.get_by_text("Error displaying widget").last
    still.wait_for()
    expect(still).to_have_css("content", re.compile("image/png"))
    assert still.bounding_box()["height"] > 200
    page.close()


def test_links_open_a_notebook_at_the_right_place(lab, chromium):
    page = chromium.new_page()
    open_notebook(page, lab)
    page.locator("a[href$='#Solution-3.4']").click()
    heading = page.get_by_role("heading", name="Solution 3.4")
    expect(heading).to_be_in_viewport(timeout=1000 * PATIENCE)

    page.get_by_role("tab", name="svr-dual.ipynb").click()
    page.locator("a[href$='#cell-id=ex-learning-test-size']:visible").first.click()
    exercise = page.get_by_role("heading", name="How large a test set?")
    expect(exercise).to_be_in_viewport(timeout=1000 * PATIENCE)
    page.close()


def test_a_playground_takes_the_mouse_and_the_keys(lab, chromium, tmp_path):
    cell = "from svmelm.display import playground\nplayground('svr', preset='outlier')"
    path = tmp_path / "book" / "svr-dual.ipynb"
    notebook = nbformat.read(path, as_version=4)
    notebook.cells = [nbformat.v4.new_code_cell(cell), nbformat.v4.new_code_cell("1")]
    nbformat.write(notebook, path)
    page = chromium.new_page()
    open_notebook(page, lab)
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    plot = page.locator(".playground").get_by_role("application")
    points = plot.locator(".point")
    expect(points).to_have_count(26, timeout=1000 * PATIENCE)
    readouts = page.locator(".readouts > div").all()
    assert len(readouts) > 3
    for readout in readouts:
        label, number = (readout.locator(tag).bounding_box() for tag in ("dt", "dd"))
        assert label["y"] + label["height"] <= number["y"] + 1
        assert label["width"] == number["width"] == readout.bounding_box()["width"]
    plot.click(position={"x": 90, "y": 40})
    expect(points).to_have_count(27)
    height = points.last.get_attribute("cy")
    page.keyboard.press("ArrowDown")  # which JupyterLab would take for "next cell"
    expect(points.last).not_to_have_attribute("cy", height)
    page.keyboard.press("Enter")
    expect(points).to_have_count(28)
    page.close()

"""The built site, opened from disk with no network. Build it first."""

import json
import os
import re
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from inspect import ismodule
from pathlib import Path
from threading import Thread
from urllib.parse import unquote, urljoin, urlsplit
from urllib.request import url2pathname
from zipfile import ZipFile

import pytest
import yaml
from playwright.sync_api import expect

import svmelm.notebooks

pytestmark = pytest.mark.browser
expect.set_options(timeout=60_000)

ROOT = Path(__file__).parents[2]
SITE = Path(os.environ.get("SVMELM_SITE", ROOT / "_build" / "html"))
TOC = yaml.safe_load((ROOT / "book/_toc.yml").read_text(encoding="utf-8"))
PAGES = [
    Path(entry["file"]).name
    for part in [{"chapters": [{"file": TOC["root"]}]}, *TOC["parts"]]
    for entry in part["chapters"]
]
DESKTOP, PHONE = {"width": 1280, "height": 900}, {"width": 360, "height": 740}


class Visit:
    """One page, and everything that went wrong on it."""

    def __init__(self, chromium, name, **options):
        self.name = name
        self.errors, self.requests = [], []
        self.page = page = chromium.new_page(**{"viewport": DESKTOP} | options)
        page.set_default_timeout(120_000)
        page.route(re.compile("^https?:"), lambda route: route.abort())
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", lambda m: m.type == "error" and self.errors.append(m.text))
        page.goto((SITE / "book" / f"{name}.html").as_uri())
        page.evaluate("window.MathJax?.startup?.promise")

    def each(self, selector, expression):
        return self.page.eval_on_selector_all(
            selector, f"all => all.map(e => {expression})"
        )

    def unfold(self, screen):
        self.page.set_viewport_size(screen)
        self.each(".toggle-hidden", "e.classList.remove('toggle-hidden')")
        self.each("article details", "e.open = true")


@pytest.fixture(scope="module", autouse=True)
def site_is_built():
    if not (SITE / "book" / "index.html").exists():
        pytest.fail(f"There is no site in {SITE}; run `make book`.", pytrace=False)


@pytest.fixture(scope="module", params=PAGES)
def visit(request, chromium):
    visit = Visit(chromium, request.param)
    yield visit
    visit.page.close()


@pytest.fixture
def open_page(chromium):
    visits = []

    def open_page(name, **options):
        visits.append(Visit(chromium, name, **options))
        return visits[-1].page

    yield open_page
    for visit in visits:
        visit.page.close()
        assert visit.errors == []


def local(url):
    return Path(url2pathname(urlsplit(url).path))


def test_no_outside_request_or_script_error(visit):
    assert [url for url in visit.requests if not url.startswith("file:")] == []
    assert visit.errors == []


def test_every_formula_is_typeset(visit):
    assert visit.each("article .math:not(:has(mjx-container))", "e.textContent") == []
    # MathJax sets an unknown command in red and does not call it an error.
    faults = "[data-mjx-error], mjx-container [fill=red]"
    assert visit.each(faults, "e.closest('mjx-container').textContent") == []
    text = visit.page.evaluate(
        """() => {
            const article = document.querySelector("article").cloneNode(true);
            article.querySelectorAll("pre, code, .math, style").forEach(e => e.remove());
            return article.textContent;
        }"""
    )
    assert re.findall(r".{0,30}(?:\$|\\[a-z]{2}|\{[a-z:]+\}|``).{0,30}", text) == []


def test_internal_links_lead_somewhere(visit):
    for url in set(visit.each("a[href]", "e.href")):
        if url.startswith("file:"):
            assert local(url).is_file(), url
            if fragment := unquote(urlsplit(url).fragment):
                assert f'id="{fragment}"' in local(url).read_text(encoding="utf-8"), url


def test_pictures_load_and_have_alt_text(visit):
    assert all(visit.each("article img", "e.naturalWidth > 0 && e.alt.length >= 20"))


def test_a_page_holds_under_five_megabytes_of_its_own(visit):
    urls = {visit.page.url, *visit.each("article img", "e.src")}
    for frames in visit.each(".explorer", "e.dataset.frames"):
        urls.update(urljoin(visit.page.url, frame) for frame in json.loads(frames))
    assert sum(local(url).stat().st_size for url in urls) < 5_000_000


def test_each_slider_changes_its_picture_by_keyboard(visit):
    explorers = visit.page.locator(".explorer").all()
    assert len(explorers) == visit.page.locator(".tag_explorer").count()
    for explorer in explorers:
        picture = explorer.locator("img")
        for slider in explorer.locator("input").all():
            # Frames are named by a hash of their bytes.
            before = picture.get_attribute("src")
            slider.press("End")
            assert picture.get_attribute("src") != before
            picture.evaluate("image => image.decode()")
            last = json.loads(slider.get_attribute("data-labels"))[-1]
            assert slider.get_attribute("aria-valuetext") == last
            slider.press("Home")
            assert picture.get_attribute("src") == before


def test_the_download_is_numbered_like_the_page(visit):
    files = [local(url) for url in visit.each("a.btn-download-notebook", "e.href")]
    assert bool(files) == (ROOT / "book" / f"{visit.name}.ipynb").exists()
    exported = "\n".join(
        cell["source"]
        for file in files
        for cell in json.loads(file.read_text(encoding="utf-8"))["cells"]
    )
    if files:
        numbers = visit.each("article .caption-number", "e.textContent.trim()")
        headed = re.findall(r"^(?:\*\*|### )([A-Z]\w+ [\d.]*\d)[.:*]", exported, re.M)
        assert set(numbers) == set(headed)
        equations = visit.each("span.eqno", "e.firstChild.textContent.slice(1, -1)")
        # An exercise's equation is in the notebook of solutions too.
        tags = set(re.findall(r"\\tag\{(.+?)\}", exported))
        assert sorted(equations) == sorted(tags)
        references = (
            "article :is(p, figcaption) a:has(.std-numref), article p a[href*='#']"
        )
        for text in visit.each(references, "e.textContent"):
            if re.fullmatch(r"\w+ \d+\.\d+|\(\d+\.\d+\)", text):
                assert text in exported


def test_answers_start_folded_and_open_by_keyboard(visit):
    boxes = ".solution, .admonition.dropdown"
    assert not [
        code for code in visit.each(".cell pre", "e.textContent") if "expect(" in code
    ]
    assert not any(visit.each(boxes, "e.lastElementChild.checkVisibility()"))
    for box in visit.page.locator(boxes).all()[:1]:
        box.locator("button.toggle-button").press("Enter")
        expect(box.locator("> :last-child")).to_be_visible()


@pytest.mark.parametrize("screen", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_no_sideways_scrolling_with_everything_unfolded(visit, screen):
    visit.unfold(screen)
    assert visit.each(
        "html, .bd-article-container", "e.scrollWidth - e.clientWidth"
    ) == [0, 0]


def test_on_a_phone_no_formula_shrinks_until_it_is_illegible(visit):
    visit.unfold(PHONE)
    shrunk = """{
        const shown = e.getBoundingClientRect().width;
        e.style.maxWidth = "none";
        const whole = e.getBoundingClientRect().width;
        e.style.maxWidth = "";
        return shown < 0.7 * whole && e.parentNode.textContent;
    }"""
    assert list(filter(None, visit.each("article mjx-container > svg", shrunk))) == []


def test_on_a_phone_a_table_that_is_cut_says_so(visit):
    visit.unfold(PHONE)
    visit.page.wait_for_function(
        """() => [...document.querySelectorAll("article table")].every((table) => {
            const box = table.closest(".text_html, .pst-scrollable-table-container");
            const sign = getComputedStyle(box, "::before").content;
            return box.scrollWidth <= box.clientWidth + 1 || sign.includes("Scroll");
        })"""
    )


def test_on_a_phone_every_figure_enlarges_until_its_text_is_legible(visit):
    visit.unfold(PHONE)
    pictures = visit.page.locator("article figure img")
    assert visit.page.locator("button.enlarge:visible").count() == pictures.count()
    visit.each("button.enlarge", "e.click()")
    # At three quarters of its drawn width, a figure's 8-point text is 9 pixels high.
    drawn = "(parseFloat(e.style.width) || e.getAttribute('width') || e.naturalWidth)"
    scales = visit.each(
        "article figure img", f"e.getBoundingClientRect().width / {drawn}"
    )
    assert min(scales, default=1) > 0.75
    assert visit.each("html", "e.scrollWidth - e.clientWidth") == [0]
    visit.each("button.enlarge", "e.click()")


def test_each_playground_comes_to_life(visit):
    assert all(visit.each(".playground", "e.querySelector('.plots .point') !== null"))


def test_code_lines_fit_a_laptop(visit):
    visit.unfold(DESKTOP)
    cut = "e.scrollWidth > e.clientWidth && e.textContent"
    assert list(filter(None, visit.each(".cell_input pre", cut))) == []


def test_the_api_page_lists_each_public_name_once(open_page):
    listed = open_page("api").eval_on_selector_all(
        "dt.sig", "all => all.map(e => e.id)"
    )
    assert len(listed) == len(set(listed))
    rooms = [getattr(svmelm, name) for name in svmelm.__all__]
    public = {
        f"{room.__name__}.{name}"
        for room in filter(ismodule, [svmelm, svmelm.notebooks, *rooms])
        for name in room.__all__
        if not ismodule(getattr(room, name))
    }
    assert public - set(listed) == {"svmelm.study.compare"}  # listed as svmelm.compare
    assert "svmelm.ELMRegressor.hidden_matrix" in listed  # from a private base class


def download(page, text):
    page.locator(".dropdown-download-buttons > button").click()
    with page.expect_download() as started:
        page.locator(".dropdown-download-buttons").get_by_text(text, exact=True).click()
    return started.value


def test_from_disk_the_download_is_an_archive_of_all_notebooks(open_page):
    page = open_page("kernels")
    with ZipFile(download(page, "All notebooks").path()) as archive:
        assert "solutions/kernels-solutions.ipynb" in archive.namelist()
        assert b"**Theorem 2.1" in archive.read("kernels.ipynb")
    assert page.locator("li[hidden] > .btn-download-notebook").count() == 2


@pytest.fixture
def served(chromium):
    """A page whose relative addresses lead to the site on a server of our own."""
    handler = partial(SimpleHTTPRequestHandler, directory=SITE)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        with chromium.new_page(
            base_url=f"http://127.0.0.1:{server.server_port}"
        ) as page:
            page.set_default_timeout(120_000)
            yield page
        server.shutdown()


def test_from_a_server_the_download_is_the_plain_notebook(served):
    served.goto("book/kernels.html")
    saved = download(served, "Notebook")
    assert saved.suggested_filename == "kernels.ipynb"
    assert "**Theorem 2.1" in saved.path().read_text(encoding="utf-8")


def test_search_summaries_typeset_their_formulas(served):
    served.goto("search.html?q=multiplier")
    expect(served.locator(".search-summary")).to_contain_text("Search finished")
    summaries = served.locator("ul.search p.context")
    expect(summaries).to_have_count(served.locator("ul.search li").count())
    assert summaries.locator("mjx-container").count() > 0
    assert re.findall(r".{0,30}\\.{0,30}", " ".join(summaries.all_inner_texts())) == []


@pytest.mark.parametrize(
    ("query", "meaning"), [("gamma", "Gaussian"), ("γ", "Gaussian"), ("ξ", "slack")]
)
def test_a_greek_letter_leads_to_its_row_of_the_notation(open_page, query, meaning):
    page = open_page("bibliography")
    page.goto(f"{(SITE / 'search.html').as_uri()}?q={query}")
    page.locator("ul.search a").first.click()
    expect(page).to_have_url(re.compile("notation.html"))
    expect(page.locator("tr:target")).to_contain_text(meaning)


def test_the_index_leads_to_each_terms_definition(open_page):
    page = open_page("terms")
    terms = [
        line.split(", ")[0] for line in page.locator(".terms .line").all_inner_texts()
    ]
    assert {"Sauer's lemma", "support vector", "ε-insensitive loss"} <= set(terms)
    assert len(terms) > 150 and "support vectors" not in terms
    no_term = r"(?i)^(an?|the) |\([^)]*$|( \S+){5}"
    assert [term for term in terms if re.search(no_term, term)] == []
    url = page.locator(".terms .line:has-text('pseudoinverse') a").first.evaluate(
        "e => e.href"
    )
    definition = f'<strong id="{urlsplit(url).fragment}">pseudoinverse<'
    assert definition in local(url).read_text(encoding="utf-8")


def test_a_source_link_opens_at_the_definition(open_page):
    page = open_page("api")
    page.locator("[id='svmelm.kernels.rbf'] a.source").click()
    expect(page.locator(".listing :target")).to_contain_text("def rbf(")
    expect(page.locator(".listing :target")).to_be_in_viewport()


@pytest.mark.parametrize(
    ("query", "found"),
    [("pseudoinverse", "elm-least-squares"), ("Nystrom", "terms")],
)
def test_search_works_from_disk(open_page, query, found):
    page = open_page("index")
    page.locator(".search-button-field").first.click()
    page.keyboard.type(query)
    page.keyboard.press("Enter")
    expect(page.locator(f"ul.search a[href*='{found}']").first).to_be_visible()


def test_the_menu_opens_on_a_phone(open_page):
    page = open_page("index", viewport=PHONE)
    link = page.locator(".bd-links a[href='kernels.html']")
    expect(link).not_to_be_in_viewport()
    page.locator(".primary-toggle").click()
    expect(link).to_be_in_viewport()


def test_the_contents_drawer_closes_after_a_tap(open_page):
    page = open_page("prerequisites", viewport=PHONE)
    page.locator(".secondary-toggle:visible").click()
    page.locator("dialog[open] .toc-entry a:visible").last.click()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.locator("section:target > :is(h2, h3)").first).to_be_in_viewport()


def test_the_dark_theme_sets_light_text_on_dark(open_page):
    page = open_page("svr-dual", color_scheme="dark")
    red = "(e, key) => +getComputedStyle(e)[key].match(/\\d+/)[0]"
    assert page.locator("body").evaluate(red, "backgroundColor") < 60
    for part in (".theorem p", "figcaption", ".explorer output", ".dataframe td"):
        assert page.locator(part).first.evaluate(red, "color") > 140, part

"""What misled readers, in Chromium and in Firefox. Playwright cannot drive Debian's Firefox."""

import shutil
import unicodedata

import pytest

from support import Task, lines_of

webdriver = pytest.importorskip("selenium.webdriver")
PROGRAMS = {"Chrome": ("chromium", "chromedriver"), "Firefox": ("firefox-esr", "geckodriver")}
PAIR, SEGMENTS = "pairs/en-ja_JP.html", "segments/en-de.html"


class Window:
    def __init__(self, driver):
        self.driver, self.run = driver, driver.execute_script

    def open(self, task, path):
        self.driver.get("about:blank")
        self.driver.get(f"{(task.root / 'site').as_uri()}/{path}")
        return self

    def find(self, selector):
        return self.driver.find_elements("css selector", selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])]"
        return self.run(
            f"{script}.filter(e => e.checkVisibility()).map(e => e.textContent)", selector
        )

    def click(self, selector):
        self.run("arguments[0].scrollIntoView({block: 'center'})", found := self.find(selector)[0])
        found.click()

    def choose(self, name, value, at=0):
        from selenium.webdriver.support.select import Select

        Select(self.find(f"[name={name}]")[at]).select_by_value(value)

    def value(self, name):
        return self.find(f"[name={name}]")[0].get_property("value")

    def until(self, condition):
        from selenium.webdriver.support.wait import WebDriverWait

        return WebDriverWait(self.driver, 20, 0.05).until(lambda _: condition())


@pytest.fixture(scope="module", params=PROGRAMS)
def window(request):
    """A narrow window, in which the wide tables overflow."""
    program, driver = map(shutil.which, PROGRAMS[request.param])
    if not (program and driver):
        pytest.skip(f"{' and '.join(PROGRAMS[request.param])} are not on the PATH")
    options = getattr(webdriver, f"{request.param}Options")()
    options.binary_location = program
    for flag in ["--headless", *["--no-sandbox"] * (request.param == "Chrome")]:
        options.add_argument(flag)
    service = getattr(webdriver, f"{request.param}Service")(driver)
    with getattr(webdriver, request.param)(options=options, service=service) as running:
        running.set_window_size(500, 800)
        yield Window(running)


@pytest.fixture(scope="module")
def odd(demo, tmp_path_factory):
    """The demo with a canary, a looping system, and judgments of two others."""
    task = Task(shutil.copytree(demo.root, tmp_path_factory.mktemp("odd") / "task"))
    loop = lines_of(task.root / "data/system-outputs/en-de/Dodo.txt")
    loop[1], loop[4] = unicodedata.normalize("NFD", "Die Kühlschränke."), "ja nein " * 200
    task.write("system-outputs/en-de/Dodo.txt", loop)
    for path in task.root.glob("data/**/*"):
        if path.is_file() and "en-de" in path.relative_to(task.root).as_posix():
            path.write_bytes(b"canary GUID\t1\n" + path.read_bytes())
    rows = [f"en-de,{s},{n},{40 + n + len(s)}" for s in ("Heron", "Wren") for n in range(2, 26)]
    task.write("human/a.csv", ["pair,system,segment,score", *rows])
    systems = task.root / "data/systems.csv"
    header, *rows = lines_of(systems)
    task.write("systems.csv", [f"{header},pair", *rows, "Plover,,false,,,,,,,,en-ja"])
    task.run_stages()
    return task


def view_of(window):
    return window.value("track"), window.value("domain"), len(window.texts("#ranking tbody tr"))


def test_back_shows_what_the_address_says(window, wmt25):
    window.open(wmt25, PAIR).click("a[href='#results']")
    whole = view_of(window)
    window.choose("track", "constrained")
    window.choose("domain", "news")
    narrowed = view_of(window)
    assert narrowed[:2] == ("constrained", "news")
    assert narrowed[2] < whole[2]
    window.click("#ranking tbody tr:not([hidden]) .name a")
    window.until(lambda: "systems/" in window.driver.current_url)
    for expected in (narrowed, whole):
        window.driver.back()
        window.until(lambda: window.find("#ranking") and view_of(window) == expected)  # noqa: B023
    assert "track" not in window.driver.current_url
    assert window.texts(".filtered") == []


def test_the_index_filters_by_track_and_follows_the_address_too(window, wmt25):
    window.open(wmt25, "index.html").click("a[href='index.html#systems']")
    window.choose("track", "constrained")
    assert "GPT-4.1" not in "".join(window.texts("#heatmap tbody th, #overall-ranking tbody th"))
    assert "Constrained only" in window.texts("#systems .filtered")[0]
    window.driver.back()
    window.until(lambda: len(window.texts("#heatmap tbody tr")) == 59)
    assert window.value("track") == ""


def test_the_index_filters_a_system_by_its_track_in_each_pair(window, odd):
    window.open(odd, "index.html?track=constrained")
    links = window.find("#heatmap td a[href$=s-plover]")
    shown = [link.get_dom_attribute("href") for link in links if link.is_displayed()]
    assert (len(links), shown) == (2, ["pairs/en-de.html#s-plover"])


@pytest.mark.parametrize(
    ("path", "table"),
    [(PAIR, "#ranking"), (PAIR, "#matrix"), (PAIR, ".plot"), ("index.html", "#heatmap")],
)
def test_headings_and_names_stay_in_view(window, wmt25, path, table):
    window.open(wmt25, path).until(lambda: window.find(".overflows"))
    window.run(
        """const table = document.querySelector(arguments[0]);
        table.tBodies[0].rows[35].scrollIntoView({block: "center"});
        table.parentElement.scrollLeft = 5000;""",
        table,
    )
    check = """const table = document.querySelector(arguments[0]);
        const isSeen = (cell) => {
          const {left, right, top, bottom} = cell.getBoundingClientRect();
          return cell.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2));
        };
        return table.getBoundingClientRect().top < -100 && [
          table.tHead.rows[0].lastElementChild, table.tBodies[0].rows[35].querySelector(".name"),
        ].every(isSeen)"""
    window.until(lambda: window.run(check, table))


def test_every_table_says_what_a_filter_does_to_it(window, wmt25):
    window.open(wmt25, f"{PAIR}?track=constrained&domain=news")
    for section in ("intervals", "head-to-head", "domains", "left-out"):
        [note] = window.texts(f"#{section} .filtered")
        assert ("Constrained only" in note, "all domains, not “news”" in note) == (True, True)
    assert "covers all systems" in window.texts("#agreement .filtered")[0]


def segments(window):
    window.until(lambda: window.texts(".segment") and "Loading" not in window.texts("#summary")[0])
    return [int(text.split()[1]) for text in window.texts(".segment h2")]


def test_the_browser_defaults_to_scores_that_its_systems_have(window, odd):
    segments(window.open(odd, f"{SEGMENTS}?system=heron&system=wren"))
    assert window.value("metric") == "human"
    order = segments(window.open(odd, f"{SEGMENTS}?system=dodo&system=heron"))
    assert (window.value("metric"), order != sorted(order)) == ("chrf++", True)
    assert window.texts(".gap")[0].startswith("chrF++: Dodo-0.05B −")
    assert window.texts(".gap")[0].endswith(", behind Heron-70B")
    window.choose("metric", "human")
    window.until(lambda: "in the test set's order" in window.texts("#summary")[0])


def test_find_marks_its_hits_in_the_texts_alone(window, odd):
    assert segments(window.open(odd, f"{SEGMENTS}?system=dodo&q=DIE+K%C3%BChlschr")) == [3]
    assert unicodedata.normalize("NFC", "".join(window.texts(".hit"))) == "Die Kühlschr"
    window.open(odd, f"{SEGMENTS}?q=stuck-train")
    window.until(lambda: window.texts("#summary")[0].startswith("0 of 24"))


def test_a_warning_leads_to_the_segment_of_its_number(window, odd):
    window.open(odd, "systems/dodo.html")
    assert (window.texts(".warned"), window.texts(".warnings a")) == (["1 warning"], ["Segment 6"])
    window.click(".warnings a")
    assert segments(window) == [6]
    assert "ja nein ja" in window.texts(".translation .passage")[0]


def test_a_segments_link_keeps_the_view_and_systems_swap(window, odd):
    view = "system=heron&system=wren&metric=chrf%2B%2B&mark=none&domain=news"
    segments(window.open(odd, f"{SEGMENTS}?{view}"))
    assert f"{view}&segment=" in window.find(".segment h2 a")[0].get_attribute("href")
    window.run(
        "window.said = []; addEventListener('statechange', () => said.push(summary.textContent))"
    )
    window.choose("system", "wren")
    window.until(lambda: window.texts(".translation h3")[:2] == ["Wren-0.6B", "Heron-70B"])
    assert window.run("return said")[0] == "Loading…"

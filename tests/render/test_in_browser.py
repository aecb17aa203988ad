"""The demo's site, and small hostile ones, in headless Chromium."""

import pytest

from render.chromium import PHONE, broken_links, overflows, serious_findings, shown
from support import OUTPUTS

PAIR = "pairs/en-de.html"
PAGES = [
    "index.html",
    PAIR,
    "systems/kestrel.html",
    "method.html",
    "downloads.html",
    "segments/en-de.html",
]


def published(task, name, pair="en-de"):
    return [row[name] for row in task.leaderboard() if row["pair"] == pair]


def in_order(demo):
    """The contrastive run stands under its team's primary one."""
    *names, contrastive = published(demo, "display_name")
    names.insert(names.index("Kestrel-14B") + 1, contrastive)
    return names


def test_no_link_is_broken(demo):
    assert broken_links(demo.root / "site") == set()


@pytest.mark.parametrize("path", PAGES)
@pytest.mark.parametrize(
    "options", [{}, {"color_scheme": "dark", "viewport": PHONE}], ids=["wide", "dark phone"]
)
def test_pages_are_accessible_and_fit(visit, demo, path, options):
    page = visit(demo, path, **options)
    if path.startswith("segments"):
        page.wait_for_selector(".segment")
    assert not overflows(page)
    assert serious_findings(page) == []


def test_it_works_under_a_sub_path(visit, demo, file_server):
    page = visit(demo, "index.html", base=f"{file_server(demo.root.parent)}/{demo.root.name}/site/")
    page.locator("#pairs").get_by_text("English → German").click()
    page.locator("#ranking").get_by_text("Kestrel-14B").click()
    page.locator("#en-de").get_by_text("Browse segments").click()
    assert page.locator(".translation h3").first.inner_text() == "Kestrel-14B"


def test_the_checks_notice_faults(visit, demo, tmp_path):
    (tmp_path / "a.html").write_text('<a href="a.html#no"></a><a id="b" href="/a.html"></a>')
    assert len(broken_links(tmp_path)) == 2
    page = visit(demo, "index.html")
    page.add_style_tag(content="h1 { color: #eee; width: 200vw }")
    assert [name for name, _ in serious_findings(page)] == ["color-contrast"]
    assert overflows(page)


def test_the_menu_of_pairs_works_by_keyboard(visit, demo):
    page = visit(demo, PAIR)
    page.focus(".menu summary")
    for key in ("Enter", "Tab", "Escape", "Enter", "Tab", "Enter"):
        page.keyboard.press(key)
    page.wait_for_url("**/pairs/en-bho.html")


def test_every_table_shows_without_javascript(visit, demo):
    page = visit(demo, PAIR, java_script_enabled=False)
    assert shown(page, "System") == in_order(demo)
    assert page.locator("table:visible").count() == page.locator("table").count() == 5
    assert page.locator("select:visible").count() == 0


def test_sorting_by_keyboard_lives_in_the_address(visit, demo):
    page = visit(demo, PAIR)
    best_first = [f"{x:.1f}" for x in sorted(map(float, published(demo, "bleu")), reverse=True)]
    page.locator("#ranking").get_by_role("button", name="BLEU").focus()
    page.keyboard.press("Enter")
    assert shown(page, "BLEU ↑") == best_first
    page.keyboard.press("Space")
    page.reload()
    assert shown(page, "BLEU ↑") == best_first[::-1]
    assert page.locator("th[aria-sort]").get_attribute("aria-sort") == "ascending"


def test_a_missing_value_sorts_last_in_both_directions(visit, demo):
    rising = ["<1", "<1", "3", "7", "7", "14", "70"]
    assert shown(visit(demo, f"{PAIR}?sort=params"), "Params (B)") == [*rising, "?", "?"]
    assert shown(visit(demo, f"{PAIR}?sort=-params"), "Params (B)") == [*rising[::-1], "?", "?"]


def test_the_track_filter_hides_systems_and_keeps_their_numbers(visit, demo):
    page = visit(demo, PAIR)
    before = dict(zip(shown(page, "System"), shown(page, "AutoRank ↓"), strict=True))
    page.select_option("[name=track]", "unconstrained")
    page.reload()
    names = shown(page, "System")
    assert set(names) == {"Albatross", "Heron-70B", "Online-X"}
    assert shown(page, "AutoRank ↓") == [before[name] for name in names]
    assert page.locator("#matrix thead th:visible").all_text_contents() == ["System", *names]
    assert "3 of 8 systems" in page.inner_text("#filtered")


def test_the_domain_filter_adds_a_column_and_says_so(visit, demo):
    page = visit(demo, PAIR)
    table = page.inner_text("#ranking")

    def by_system(heading, table="#ranking"):
        return dict(zip(shown(page, "System", table), shown(page, heading, table), strict=True))

    autorank, bleu = by_system("AutoRank ↓"), by_system("BLEU ↑")
    page.select_option("[name=domain]", "speech")
    page.reload()
    assert by_system("published AutoRank ↓") == autorank
    in_speech = by_system("speech only AutoRank ↓")
    assert in_speech.pop("Kestrel-7B") == "–"
    assert in_speech == by_system("speech 6 segments 2 documents", "#by-domain") != autorank
    assert list(in_speech.values()) == sorted(in_speech.values(), key=float)
    assert by_system("BLEU ↑") != bleu
    assert "“speech” only (6 segments)" in page.inner_text("#filtered")
    page.select_option("[name=domain]", "")
    assert (page.inner_text("#ranking"), page.inner_text("#filtered")) == (table, "")


def test_an_outdated_link_shows_the_published_table(visit, demo):
    page = visit(demo, f"{PAIR}?sort=x&track=<b>&domain=constructor")
    assert shown(page, "System") == in_order(demo)
    assert page.inner_text("#filtered") == ""


def test_search_finds_a_system_and_enter_opens_it(visit, demo):
    page = visit(demo, "index.html?q=online x")
    assert shown(page, "System", "#heatmap") == ["Online-X"]
    page.fill("#search", "14b")
    page.press("#search", "Enter")
    page.wait_for_url("**/systems/kestrel.html")


def test_a_cell_of_the_heat_map_leads_to_its_row(visit, demo):
    page = visit(demo, "index.html")
    page.locator("#heatmap tr", has_text="Plover").locator("a[href*=en-ja]").click()
    assert page.locator("#ranking tr:target th").inner_text() == "Plover-7B"


def test_hostile_text_is_shown_as_text(visit, task):
    evil = "</script><img src=x onerror=alert(1)>\"'&amp;{{7*7}}"
    cell = '"' + evil.replace('"', '""') + '"'
    task.write("system-outputs/en-de/<img src=y>.txt", [evil, *OUTPUTS["Fair"][1:]])
    task.write("documents/en-de.docs", [f"{evil}\t{evil}", "__proto__\tb", "__proto__\tc"])
    task.write(
        "systems.csv",
        ["system,display_name,track,description", f"<img src=y>,{cell},{cell},{cell}"],
    )
    task.configure(name=evil, site={"publish_text": True, "authors": evil, "url": evil})
    task.run_stages()
    assert broken_links(task.root / "site") == set()
    for path in (task.root / "site").rglob("*.html"):
        page = visit(task, path.relative_to(task.root / "site").as_posix(), viewport=PHONE)
        assert evil in page.title()
        assert page.locator("img").count() == 0
        assert not overflows(page), path
    page = visit(task, PAIR)
    page.select_option("[name=track]", evil)
    page.select_option("[name=domain]", evil)
    assert shown(page, "System") == [evil]
    assert evil in page.inner_text("#filtered")
    page.locator("#ranking tbody a:visible").click()
    assert page.inner_text("h1") == page.inner_text(".description") == evil
    page.get_by_text("Browse segments").click()
    first = page.locator(".segment", has_text="Segment 1").locator(".translation").first
    assert first.locator("h3").inner_text() == first.locator(".passage").inner_text() == evil

"""Each `sh` block of the guides runs, and prints the `text` block that follows it."""

from support import REPOSITORY, follow


def test_the_page_on_loose_files(tmp_path):
    follow((REPOSITORY / "docs/scoring.md").read_text("utf-8"), tmp_path)


def test_the_guides_lead_from_an_empty_folder_to_a_site_and_a_preview(tmp_path):
    for guide in ("organizers", "participants"):
        follow((REPOSITORY / f"docs/{guide}.md").read_text("utf-8"), tmp_path)
    assert "Harbour translation task" in (tmp_path / "public/index.html").read_text("utf-8")
    for path in [*(tmp_path / "public").rglob("*"), *(tmp_path / "kit").rglob("*")]:
        assert path.is_dir() or "Fahrkarten" not in path.read_text("utf-8", errors="replace")

"""`mtrank add`: any shape of file gives the clean file's result, or a refusal with its cause."""

import csv
import gzip
import hashlib
import io
import shutil
import tarfile
import zipfile

import pytest

from collect.formats import DOCUMENTS, WRITERS
from inbox.sent import everything, ledger, placed
from mtrank.files import limits
from support import OUTPUTS, REFERENCE, SOURCES, Task, column

TEXTS = ['"Die Katze", sagte er, schläft.', "", "Wir; haben 7 Äpfel."]


def table(delimiter, rows):
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    return text.getvalue()


ROWS = [["id", "Text"], *enumerate(TEXTS)]
SHAPES = {
    "New.txt": (TEXTS, ""),
    "New.txt.gz": (gzip.compress("\n".join(TEXTS).encode()), ""),
    "New.en-de.txt": (TEXTS, ""),
    "New.jsonl": ([{"text": text.replace(" ", "\n", 1) or None} for text in TEXTS], "text"),
    "New.csv": ("\ufeff" + table(",", ROWS), "text"),
    "semicolons/New.csv": (table(";", ROWS), "text"),
    "alone/New.csv": (table(",", [row[1:] for row in ROWS]), "text"),
    "spaced/New.csv": (table(",", ROWS).replace("\n", "\r\n"), "text"),
    "New.tsv": (table("\t", ROWS), "text"),
    "breaks/New.tsv": (table("\t", [[a, b.replace(" ", "\n", 1)] for a, b in ROWS]), "text"),
    "raw/New.tsv": ([f"{a}\t{b}" for a, b in ROWS], "text"),
    "bare/New.tsv": ([f"{a}\t{b}" for a, b in ROWS[1:]], "2"),
}


@pytest.mark.parametrize("name", SHAPES)
def test_each_shape_gives_the_same_translations(task, inbox, add, name):
    content, field = SHAPES[name]
    file = inbox(name, content)
    status, said = add(file, *["--field", field] * bool(field))
    assert status == 0, said
    assert hashlib.sha256(file.read_bytes()).hexdigest() in said
    assert "1 of 3 translations is empty" in said
    task.write("system-outputs/en-de/Clean.txt", TEXTS)
    scores = column(task.run_stages(), "chrf++")
    assert scores["New"] == scores["Clean"]


@pytest.mark.parametrize(
    ("name", "content", "options", "cause"),
    [
        ("a.csv", table(",", ROWS), [], "--field"),
        ("a.csv", ["id,text", "1,Eins, zwei", "2,b", "3,c"], ["--field", "text"], "3 cells"),
        ("a.tsv", ["1\ta", "2\tb", "3\tc"], ["--field", "3"], "no column 3"),
        ("a.jsonl", [{"de": "x"}] * 3, [], "Its keys are de"),
        ("a.jsonl", [{"de": "x"}] * 3, ["--field", "en"], "a.jsonl:1: There is no key 'en'"),
        ("a.jsonl", [{"de": ["x"]}] * 3, ["--field", "de"], "is no text"),
        ("a.txt", "Äpfel\n".encode("cp1252") * 3, [], "not UTF-8"),
        ("a.en-fr.txt", TEXTS, [], "en-fr"),
        ("en-fr/a.txt", TEXTS, [], "en-fr"),
        ("a.zip", b"PK\x03\x04 and no more", [], "cannot be unpacked"),
        ("a.txt", TEXTS, ["--system", "../../x"], "cannot be used as a name"),
        ("a.txt", TEXTS, ["--team", "=1+1"], "cannot be used as a name"),
        ("good.txt", TEXTS, [], "only in case"),
        ("a.txt", TEXTS[:2], ["--as", "reference", "--system", "refB"], "It has 2 lines"),
        ("a.txt", TEXTS, ["--as", "reference", "--pair", "en-en"], "one language twice"),
        ("a.txt", TEXTS, ["--as", "source", "--set", "../x"], "cannot name a set"),
    ],
)
def test_what_is_refused_leaves_the_data_alone(task, inbox, add, name, content, options, cause):
    before = everything(Task(task.root / "data"))
    status, said = add(inbox(name, content), *options)
    assert (status, cause in said) == (1, True), said
    assert everything(Task(task.root / "data")) == before
    assert [row["outcome"] for row in ledger(task)] == ["refused"]


@pytest.mark.parametrize("form", ["wmt25", "wmt26 html", "xml", "flat"])
def test_wmts_own_files_are_taken_as_they_are(tmp_path, call, form):
    given, task = Task.empty(tmp_path / "given"), Task.empty(tmp_path / "task")
    WRITERS[form](given, "en-de", DOCUMENTS)
    files = sorted(path for path in given.root.glob("data/**/*") if path.is_file())
    sent = [path for path in files if any(name in path.name for name in OUTPUTS)]
    for path in sorted({*files} - {*sent}, key=lambda path: ".src." not in path.name):
        kind = "reference" if ".ref." in path.name else "source"
        kind = "documents" if path.suffix == ".docs" else kind
        assert call("add", path, "--as", kind, "--task", task.root)[0] == 0
    assert call("add", *sent, "--task", task.root)[0] == 0
    assert task.run_stages() == given.run_stages()


@pytest.mark.parametrize("packing", ["zip", "gztar", None])
def test_the_valid_files_of_a_folder_or_an_archive_are_added(task, inbox, add, call, packing):
    task.add_pair("en-nl")
    folder = inbox("Owl/en-de.txt", TEXTS).parent
    for name in ("en-nl.txt", "README.md", "__MACOSX/._en-de.txt"):
        inbox(f"Owl/{name}", TEXTS[:1])
    path = shutil.make_archive(folder, packing, folder.parent, "Owl") if packing else folder
    before = everything(task)
    for command in (["check", path], ["add", path, "--dry-run"]):
        status, said = call(*command, "--task", task.root)
        assert (status, "en-nl.txt:2: It has 1 line" in said, everything(task)) == (1, True, before)
    found = call("preview", path, "--task", task.root, "--pattern", "{pair,en-de}.txt")
    assert "en-de: 'Owl' would rank" in found[1]
    status, said = add(path)
    assert (status, "2 files: 1 added, 1 refused." in said) == (1, True)
    assert str(folder.parent) not in said
    assert placed(task, "Owl") == TEXTS


def test_two_files_for_one_place_are_both_refused(task, inbox, add):
    inbox("a/run.txt", TEXTS)
    folder = inbox("b/run.txt", REFERENCE).parents[1]
    assert add(folder)[1].count("would take the same place") == 2
    assert add(folder, "--pattern", "{team}/{name}.txt", "--system", "{team}-1")[0] == 0
    assert column(task.run_stages(), "team")["b-1"] == "b"
    assert "which --pattern lacks" in add(folder, "--pattern", "{x}", "--team", "{y}")[1]
    assert "matches none of a/run.txt" in add(folder, "--pattern", "{x}.hyp")[1]


def test_a_file_named_output_goes_by_its_folder(task, inbox, add):
    assert add(inbox("Owl/output.txt", TEXTS).parent)[0] == 0
    assert placed(task, "Owl") == TEXTS


def test_a_test_set_in_json_lines_grows_by_pair(tmp_path, inbox, call):
    task = Task.empty(tmp_path / "task")
    for pair in ("en-de", "en-fr"):
        row = {"doc_id": f"{pair}_#_a_#_b", "src_text": "One.", "refs": {"A": "Eins."}}
        call("add", inbox("set.jsonl", [row]), "--as", "source", "--task", task.root)
        call("add", inbox("Owl.jsonl", [row | {"hypothesis": "Eins."}]), "--task", task.root)
    assert [row["pair"] for row in task.run_stages()] == ["en-de", "en-fr"]


def test_a_receipt_names_no_other_team(inbox, add):
    said = add(inbox("Copy.txt", OUTPUTS["Good"]), inbox("Twin.txt", OUTPUTS["Good"]))[1]
    assert "Twin" not in said.partition("\n\n")[0]


def test_teams_join_a_table_as_it_was_saved(task, inbox, add):
    task.write(
        "systems.csv", '\ufeffOur systems\r\nSystem;Description\r\nGood;"Größer; besser"\r\n'
    )
    assert add(inbox("Good.txt", OUTPUTS["Good"]), "--team", "Owls")[0] == 0
    assert add(inbox("New.txt", TEXTS), "--team", "Owls", "--primary", "no")[0] == 0
    assert (task.root / "data/systems.csv").read_text("utf-8-sig").splitlines() == [
        "Our systems",
        "System;Description;team;primary",
        'Good;"Größer; besser";Owls;',
        "New;;Owls;false",
    ]
    assert "taken by another team" in add(inbox("New.txt", REFERENCE), "--team", "Bats")[1]


def test_a_task_without_sources_takes_references_before_any_submission(tmp_path, inbox, call):
    task = Task(tmp_path / "speech")
    assert call("init", task.root, "--empty")[0] == 0
    options = ["--task", task.root, "--pair", "en-de"]
    assert (
        call("add", inbox("r.txt", REFERENCE), *options, "--pair", "en-nl", "--as", "reference")[0]
        == 0
    )
    assert call("add", inbox("Owl.txt", REFERENCE), *options)[0] == 0
    assert column(task.run_stages(), "corpus-chrf++") == {"Owl": "100.0"}


def test_a_new_source_warns_of_the_references_that_no_longer_fit(inbox, add):
    status, said = add(inbox("s.txt", SOURCES[:2]), "--as", "source")
    assert "3 submissions came for the earlier source" in said
    assert (status, "data/references/en-de.refA.txt:3: It has 3 lines" in said) == (0, True)


@pytest.mark.parametrize("name", ["../out.txt", "a/../../out.txt", "..\\out.txt", "/out.txt"])
@pytest.mark.parametrize("suffix", ["zip", "tar"])
def test_an_archives_paths_stay_inside(tmp_path, add, name, suffix):
    name, content = f"{tmp_path}{name}" if name[0] == "/" else name, "\n".join(TEXTS).encode()
    if suffix == "zip":
        with zipfile.ZipFile(tmp_path / "a.zip", "w") as packed:
            packed.writestr(name, content)
    else:
        with tarfile.open(tmp_path / "a.tar", "w") as packed:
            (member := tarfile.TarInfo(name)).size = len(content)
            packed.addfile(member, io.BytesIO(content))
    assert "would lie outside its folder" in add(tmp_path / f"a.{suffix}")[1]
    assert not list(tmp_path.rglob("out.txt"))


def test_a_link_to_the_reference_is_not_followed(task, tmp_path, add):
    (link := tmp_path / "Cheat.txt").symlink_to(task.root / "data/references/en-de.refA.txt")
    with tarfile.open(tmp_path / "a.tar", "w") as packed:
        packed.add(link, link.name)
    assert "This is a link" in add(tmp_path / "a.tar")[1]
    assert not list(task.root.glob("data/**/Cheat*"))


@pytest.mark.parametrize(
    ("limit", "cause"),
    [
        ("FILE_BYTES", "'0.txt' unpacks to more"),
        ("ARCHIVE_BYTES", "It unpacks to more"),
        ("ARCHIVE_MEMBERS", "members"),
    ],
)
def test_limits_hold_while_it_unpacks(tmp_path, add, monkeypatch, limit, cause):
    with zipfile.ZipFile(inner := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed:
        for number in range(5):
            packed.writestr(f"{number}.txt", "x" * 10_000)
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as packed:
        packed.writestr("inner.zip", inner.getvalue())
    monkeypatch.setattr(limits, limit, {"FILE_BYTES": 5000, "ARCHIVE_BYTES": 30_000}.get(limit, 4))
    assert cause in add(tmp_path / "a.zip")[1]

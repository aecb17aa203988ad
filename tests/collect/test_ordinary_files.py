"""Files as people really send them: what must be read, flagged or refused."""

import io
import shutil
import tarfile
import zipfile

import pytest

from mtrank.cli import main
from mtrank.collect.parameters import printed_parameters
from mtrank.languages import find_pair, is_pair
from support import OUTPUTS, REFERENCE, SOURCES, Task, column, mtrank


def each_line(change):
    return [change(source, text) for source, text in zip(SOURCES, OUTPUTS["Good"], strict=True)]


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        (each_line(lambda _, text: text.replace("e", "e@@ ", 1)), "subword"),
        (each_line(lambda _, text: "▁" + text.replace(" ", " ▁")), "subword"),
        (each_line(lambda _, text: text[:-1] + " ."), "tokenized"),
        (each_line(lambda _, text: text.encode().decode("cp1252")), "mojibake"),
        (each_line(lambda _, text: text.encode().decode("latin-1")), "mojibake"),
        (each_line(lambda _, text: text.encode("unicode_escape").decode()), "escapes"),
        (each_line(lambda _, text: text.encode().decode("cp437")), "mojibake"),
        (each_line(lambda _, text: text.encode("ascii", "xmlcharrefreplace").decode()), "entities"),
        (each_line(lambda _, text: f"{text} für".encode("ascii", "replace").decode()), "lost"),
        (each_line(lambda _, text: f"<pad> {text}</s>"), "special tokens"),
        (each_line(lambda _, text: str([text])), "wrapped"),
        (each_line(lambda source, text: f"{source}\t{text}"), "the source"),
        (each_line(lambda source, text: f"{text} ||| {source}"), "the source"),
        (each_line(lambda _, text: f"H-7\t-0.3\t{text}"), "columns"),
    ],
)
def test_output_that_is_not_plain_text_is_flagged(task, capsys, lines, said):
    file = task.write("system-outputs/en-de/Odd.txt", lines)
    task.run_stages()
    [warning] = task.problems("not-plain-text")
    assert (warning["system"], said in warning["message"]) == ("Odd", True)
    assert main(["check", str(file), "--task", str(task.root)]) == 0
    assert said in capsys.readouterr().err


def test_tokenized_output_is_right_for_tokenized_references(task):
    task.write("references/en-de.refA.txt", [text[:-1] + " ." for text in REFERENCE])
    task.write("system-outputs/en-de/Odd.txt", each_line(lambda _, text: text[:-1] + " ."))
    task.run_stages()
    assert task.problems() == []


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        (["<refset>", *(f'<seg id="1">{text}</seg>' for text in REFERENCE[:2])], "SGML"),
        (each_line(lambda _, text: f"{text}\t{text}"), "tab-separated"),
        ([{"text": text} for text in REFERENCE], "JSON Lines"),
    ],
)
def test_loose_files_that_are_not_plain_text_are_refused(task, capsys, lines, said):
    files = [task.write("r", lines), task.write("h", OUTPUTS["Good"])]
    assert main(["score", "-m", "bleu", "--pair=en-de", "-r", *map(str, files)]) == 1
    assert said in capsys.readouterr().err


def xml(*texts):
    body = "".join(
        f"<{tag} lang='{language}'>{''.join(f'<seg>{s}</seg>' for s in segments)}</{tag}>"
        for tag, language, segments in texts
    )
    return f"<dataset><doc id='1'>{body}</doc></dataset>"


def test_a_file_that_quotes_another_test_set_is_refused(tmp_path):
    task = Task.empty(tmp_path)
    task.write("test.xml", xml(("src", "en", SOURCES), ("ref", "de", REFERENCE)))
    mended = [SOURCES[0].replace("cat", "dog"), f" {SOURCES[1][:-1]} ", SOURCES[2]]
    task.write("systems/A.xml", xml(("src", "en", mended), ("hyp", "de", OUTPUTS["Good"])))
    assert len(task.run_stages()) == 1
    task.write("systems/A.xml", xml(("src", "en", REFERENCE), ("hyp", "de", OUTPUTS["Good"])))
    assert task.error().code == "other-test-set"
    row = {"doc_id": "en-de_#__#_1", "hypothesis": "\n\n".join(REFERENCE), "src_text": "Other."}
    task.remove("systems")
    task.write("systems/A.jsonl", [row])
    assert task.error().code == "other-test-set"


def test_wmt22s_xml_goes_by_its_name(unpacked, tmp_path):
    release, boards = unpacked("other-tasks") / "wmt22-news-systems", []
    for form in ("xml", "txt"):
        task = Task.empty(tmp_path / form)
        shutil.copytree(release / form, task.root / "data")
        boards.append(task.run_stages())
    assert boards[0] == boards[1]
    assert [row["pair"] for row in boards[0]] == ["en-liv"] * 5


@pytest.mark.parametrize(
    ("written", "pair"),
    [
        ("en-pt-BR", "en-pt_BR"),
        ("en-pt-br", "en-pt_BR"),
        ("pt-BR-de", "pt_BR-de"),
        ("en-US-zh-Hant", "en_US-zh_Hant"),
        ("eng_Latn-apc_Arab_nort3139", "eng_Latn-apc_Arab_nort3139"),
        ("dsgs-de", "dsgs-de"),
    ],
)
def test_language_tags_as_people_write_them(tmp_path, written, pair):
    plain, tagged = Task.empty(tmp_path / "a"), Task.empty(tmp_path / "b")
    plain.add_pair(written)
    source, target = (code.replace("_", "-") for code in pair.split("-"))
    texts = ("src", source, SOURCES), ("ref", target, REFERENCE), ("hyp", target, OUTPUTS["Good"])
    tagged.write("test.xml", xml(*texts))
    assert {row["pair"] for task in (plain, tagged) for row in task.run_stages()} == {pair}


@pytest.mark.parametrize("written", ["en-jp", "en-jap", "english-chinese", "en-de-fr"])
def test_a_mistaken_code_is_no_language_of_the_tasks_own(written):
    assert not is_pair(find_pair(written))


@pytest.mark.parametrize(
    ("written", "printed"),
    [
        ("40B total / 6B active", "40"),
        ("active 6B total 40B", "40"),
        ("235B (22B active)", "235"),
        ("13B (int8)", "13"),
        ("7 billion parameters", "7"),
        ("0", ""),
        ("7B + 3B", None),
    ],
)
def test_parameter_counts(written, printed):
    assert printed_parameters(written) == printed


@pytest.mark.parametrize("last", ["Total,,1.5", ",Total,1.5", "en-de,Average,0.5", "TOTAL,3,1.5"])
def test_a_row_of_totals_is_no_system(task, last):
    task.configure(metrics=["comet-22"])
    rows = ["en-de,Good,0.9", "en-de,Fair,0.5", "en-de,Poor,0.1"]
    task.write("scores/s.csv", ["pair,system,comet-22", *rows, last])
    task.write("human/s.csv", ["pair,system,score", *rows, last])
    task.write("systems.csv", ["system,constrained", *(f"{s},yes" for s in OUTPUTS), "Total,3"])
    assert column(task.run_stages(), "human") == {"Good": "0.9", "Fair": "0.5", "Poor": "0.1"}
    assert {row["code"] for row in task.problems()} <= {"totals"}


def test_a_system_may_be_called_total(task):
    task.write("system-outputs/en-de/Total.txt", REFERENCE)
    task.write("systems.csv", ["system,params_b", "Total,7"])
    task.write("human/s.csv", ["system,score", "Good,1", "Total,2"])
    assert task.run_stages()[0].items() >= {"params_b": "7", "human": "2.0"}.items()


@pytest.mark.parametrize("name", ["a.zip", "a.tar", "a.tar.gz", "a.txt"])
def test_an_archive_is_called_one(task, capsys, name):
    path = task.root / "data/system-outputs/en-de" / name
    if "tar" in name:
        with tarfile.open(path, "w:gz" if "gz" in name else "w") as archive:
            archive.addfile(tarfile.TarInfo("a.txt"), io.BytesIO())
    else:
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("a.txt", "Text")
    assert "an archive" in task.error().cause
    assert main(["check", str(path), "--task", str(task.root)]) == 1
    # `check` opens an archive that is named as one, and then faults the file in it.
    expected = "an archive" if name == "a.txt" else f"{name}/a.txt"
    assert expected in capsys.readouterr().err


def test_imported_scores_do_not_outlive_their_text(task):
    def write_scores(poor):
        rows = ["Good,0.9,0.9", "Fair,0.5,0.5", f"Poor,{poor},{poor}"]
        task.write(
            "scores/s.csv", ["pair,system,comet-22,cometkiwi-xl", *(f"en-de,{r}" for r in rows)]
        )

    task.configure(metrics=["comet-22", "cometkiwi-xl"])
    write_scores(0.1)
    task.run_stages()
    task.write("system-outputs/en-de/Good.txt", "\r\n".join(OUTPUTS["Good"]))
    task.write("system-outputs/en-de/Poor.txt", REFERENCE)
    shutil.rmtree(task.root / "results")
    for _ in range(2):
        assert "submission of 'Poor' changed" in task.error().cause
    write_scores(1)
    assert task.run_stages()[0]["system"] == "Poor"
    task.write("references/en-de.refA.txt", OUTPUTS["Fair"])
    stopped = mtrank("run", task.root).stderr
    assert stopped.count("but its imported comet-22 scores did not") == 3
    assert f"mtrank confirm {task.root}" in stopped
    assert "site/ is the old one" in stopped
    assert main(["confirm", str(task.root)]) == 0
    task.run()


def test_a_system_without_a_track_is_shown_so_unless_the_selection_needs_it(task):
    task.write("systems.csv", ["system,constrained", "Good,no", "Poor,yes"])
    task.configure(humeval={"constrained": 1, "total": 3})
    task.run_stages()
    assert [row["System"] for row in task.table()] == ["Good", "Fair track unknown", "Poor"]
    task.configure(humeval={"constrained": 1, "total": 2})
    assert "whether 'Fair' is constrained" in task.error().cause


def test_raw_metricx_under_an_id_of_the_tasks_needs_its_direction(task):
    task.write("scores/s.csv", ["pair,system,mx", "en-de,Good,2", "en-de,Fair,4", "en-de,Poor,9"])
    define = {"kind": "imported", "label": "MetricX-24"}
    task.configure(metrics=["mx"], define={"mx": define})
    assert {error.code for error in task.errors()} == {"out-of-range"}
    task.configure(metrics=["mx"], define={"mx": define | {"higher_is_better": False}})
    assert task.run_stages()[0]["system"] == "Good"

import gzip
import json
from dataclasses import replace

import pytest

from collect.formats import DOCUMENTS, SUITE, WRITERS, as_json, write_xml, xml
from mtrank.collect.formats.markup import Markup
from support import OUTPUTS, Task, column

METRICS = ["chrf++", "bleu"]
STRUCTURED = [form for form in WRITERS if form not in ("lines", "flat")]


@pytest.fixture
def build(tmp_path_factory):
    def build(form, documents=DOCUMENTS, **settings):
        task = Task.empty(tmp_path_factory.mktemp("task"), **{"metrics": METRICS} | settings)
        WRITERS[form](task, "en-de", documents)
        return task

    return build


def files(task):
    return [path for path in (task.root / "data").rglob("*") if path.is_file()]


def pack(path):
    path.with_name(f"{path.name}.gz").write_bytes(gzip.compress(path.read_bytes()))
    path.unlink()


def save_on_windows(path):
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n") + b"\r\n\r\n")
    path.with_name(f"{path.name}.bak").write_bytes(b"\xff")


@pytest.mark.parametrize("save", [lambda _: None, pack, save_on_windows])
@pytest.mark.parametrize("form", WRITERS)
def test_the_same_texts_give_the_same_results_in_every_format(build, form, save):
    task = build(form)
    for path in files(task):
        save(path)
    assert task.run_stages() == build("lines").run_stages()
    assert task.problems() == []


@pytest.mark.parametrize("submitted", ["lines", "wmt25", "xml"])
@pytest.mark.parametrize("form", ["lines", "wmt25", "xml"])
def test_a_submission_need_not_have_the_test_sets_format(build, form, submitted):
    task, other = build(form), build(submitted)
    clean = task.run_stages()
    next(task.root.glob("data/**/Good.*")).unlink()
    sent = next(other.root.glob("data/**/Good.*"))
    task.write(sent.relative_to(other.root / "data"), sent.read_bytes())
    assert task.run_stages() == clean


@pytest.mark.parametrize("form", STRUCTURED)
def test_test_suites_are_not_scored_unless_asked(build, form):
    documents = [DOCUMENTS[0], SUITE, DOCUMENTS[1]]
    assert build(form, documents).run_stages() == build("lines").run_stages()
    errors = build(form, documents, score_test_suites=True).errors()
    assert {error.code for error in errors} == {"missing-document"}


@pytest.mark.parametrize("suite", [[], ["Eins.", "Zwei."]])
def test_plain_text_may_come_with_or_without_the_test_suites(build, suite):
    task = build("xml", [DOCUMENTS[0], SUITE, DOCUMENTS[1]])
    clean = task.run_stages()
    task.remove("systems/Good.xml")
    task.write("system-outputs/en-de/Good.txt", OUTPUTS["Good"][:2] + suite + OUTPUTS["Good"][2:])
    assert task.run_stages() == clean


@pytest.mark.parametrize(
    "settings",
    [{"unscored": {"domains": "news"}}, {"pairs": {"en-de": {"unscored": {"documents": ["a"]}}}}],
)
@pytest.mark.parametrize("form", WRITERS)
def test_an_unscored_subset_is_as_if_absent(build, form, settings):
    assert build(form, **settings).run_stages() == build("lines", DOCUMENTS[1:]).run_stages()


def test_an_unscored_subset_leaves_imported_scores_too(build):
    task = build("lines", metrics=["xcomet-xl"], unscored={"domains": ["speech"]})
    rows = [f"en-de,{system},{line},0.{line}" for system in OUTPUTS for line in (1, 2, 3)]
    task.write("scores/s.csv", ["pair,system,segment,xcomet-xl", *rows])
    assert float(task.run_stages()[0]["xcomet-xl"]) == pytest.approx(0.15)


def test_a_misspelt_subset_is_an_error(build):
    assert "Did you mean 'speech'?" in build("xml", unscored={"domains": "speach"}).error().cure


def test_a_second_collection_is_reported_and_can_be_left_out(build):
    documents = [DOCUMENTS[0], replace(DOCUMENTS[1], collection="biomedical")]
    task = build("xml", documents)
    task.run_stages()
    assert "biomedical, general" in task.problems("collections")[0]["message"]
    task.configure(metrics=METRICS, unscored={"collections": "biomedical"})
    assert task.run_stages() == build("lines", DOCUMENTS[:1]).run_stages()


def test_two_flat_test_sets_of_one_pair(build):
    task = build("flat")
    clean = task.run_stages()
    task.write("sources/biomedicaltest2023.en-de.src.en", ["A cell."])
    assert [row | {"set": ""} for row in task.run_stages() if row["set"]] == clean
    task.configure(metrics=METRICS, unscored={"collections": "biomedicaltest2023"})
    assert task.run_stages() == clean


@pytest.mark.parametrize("written", ["EN-DE", "en_de", "En-De", "EN_DE"])
def test_a_pair_may_be_spelled_otherwise(build, written):
    task = build("lines")
    task.write("systems.csv", ["system,pair,supported_pairs", "Good,en-de,en-de"])
    clean = task.run_stages()
    for path in list(task.root.glob("data/*/en-de*")):
        path.rename(path.with_name(path.name.replace("en-de", written)))
    task.write("systems.csv", ["system,pair,supported_pairs", f"Good,{written},{written}"])
    assert task.run_stages() == clean
    assert task.problems() == []


def test_an_unread_file_gets_the_nearest_name_and_human_is_left_alone(task):
    task.write("system.csv", ["system"])
    task.write("human/README.md", b"\xff")
    task.run_stages()
    [problem] = task.problems()
    assert problem["message"].endswith("Did you mean 'systems.csv'?")


def test_a_ranked_reference_is_scored_against_the_others_only(build):
    ranked = build("xml", rank_references="refB")
    moved = [
        replace(
            d,
            references={"refA": d.references["refA"]},
            outputs=d.outputs | {"refB": d.references["refB"]},
        )
        for d in DOCUMENTS
    ]
    assert ranked.run_stages() == build("lines", moved).run_stages()
    assert "ranked serve no metric as references" in ranked.text()


def test_with_every_reference_ranked_only_reference_free_metrics_count(build):
    task = build("lines", rank_references=["refA", "refB"])
    assert "rank_references" in task.error().cure
    task.configure(metrics=["chrf++", "cometkiwi-xl"], rank_references=["refA", "refB"])
    rows = [f"en-de,{name},0.{n},99" for n, name in enumerate([*OUTPUTS, "refB", "refA"])]
    task.write("scores/s.csv", ["pair,system,cometkiwi-xl,chrf++", *rows])
    best = task.run_stages()[0]
    assert (best["system"], best["chrf++"]) == ("refA", "")


def test_xml_systems_of_two_pairs_are_told_apart_by_name_or_language(build):
    task = build("xml")
    task.write("nl.xml", xml("en-nl", DOCUMENTS, ["refA"]))
    task.write("systems/Good.en-nl.xml", xml("en-nl", DOCUMENTS, systems=["Good"]))
    task.write("systems/GPT-4.1.xml", xml("eng-nld", DOCUMENTS, systems=["Fair"]))
    assert [r["system"] for r in task.run_stages() if r["pair"] == "en-nl"] == ["Good", "GPT-4.1"]


LAUGHS = b'<!DOCTYPE d [<!ENTITY a "ha"><!ENTITY b "&a;&a;&a;&a;">]><dataset'


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        (b"<dataset", LAUGHS, "expands no entities"),
        (b"<dataset", b'<!DOCTYPE d [<!ENTITY a SYSTEM "testset.xml">]><dataset', "no entities"),
        (b"Katze", b"Katze & Hund", "write & as &amp;"),
        (b"Katze", b"<b>Katze</b>", "holds another element"),
        (b"</dataset>", b"", "not well-formed"),
        (b'<seg id="2">Es', b'<seg id="1">Es', "repeats an earlier id"),
        (b'<seg id="2">Es wird morgen regnen.</seg>', b"", "has 1 segment; its source has 2"),
        (b'id="a"', b'id="z"', "no document 'news/z'"),
        (b'lang="de"', b'lang="fr"', "no sources for 'en-fr'"),
        ("ä".encode(), b"\xe4", "not UTF-8"),
    ],
)
def test_faulty_xml_is_explained(tmp_path, old, new, said):
    task = Task.empty(tmp_path)
    write_xml(task, "en-de", DOCUMENTS)
    task.write("systems/Good.xml", xml("en-de", DOCUMENTS, systems=["Good"]).replace(old, new))
    error = task.errors()[0]
    assert said in error.message
    assert error.system == "Good"


def test_a_cut_gzip_file_is_explained(task):
    task.write("system-outputs/en-de/Cut.txt.gz", gzip.compress(b"a\nb\nc\n")[:-6])
    assert task.error().code == "bad-gzip"


def test_failed_is_an_empty_translation(build):
    task = build("wmt26 html")
    ids = [f"WMT26_###_{d.domain}_###_en_###_de_###_{d.name}" for d in DOCUMENTS]
    task.write("systems/Down.jsonl", [{"doc_id": name, "hypothesis": "FAILED"} for name in ids])
    assert column(task.run_stages(), "chrf++")["Down"] == "0.0"


@pytest.mark.parametrize(
    ("source", "text", "segments"),
    [
        ("a\n\nb", "x\n\ny", ["x\n\ny"]),
        ("<p>a</p><p>b</p>", "x</p> <P class='c'>y <b>z</b></P>\n", ["x", "y <b>z</b>"]),
        ("<p>a</p><p>b</p>", "<p>x</p><p></p> Done!", ["x", "", "Done!"]),
        ("<p>a</p><p>b</p>", "<p>x<br/>y</p><p>&lt; ?a&copy=1</p>", ["x\ny", "< ?a&copy=1"]),
        (as_json("ab"), json.dumps({"key.1": 'ä "y"', "key.0": "x"}), ["x", 'ä "y"']),
        (as_json("ab"), '{"k": ["x", 1.5, null], "l": {"m": "y"}}', ["x", "y"]),
        (as_json("ab"), 'Sure! {"key.0": "x", "key.1": "cut', ["Sure! { x", "cut"]),
        (as_json("ab"), '{"key.0": "\\ud800", "key.1": "\\q"}', ["\\ud800", "\\q"]),
    ],
)
def test_wmt26_segmentation(source, text, segments):
    assert Markup.of_wmt26(source).split(text, 2) == segments


@pytest.mark.parametrize("form", WRITERS)
def test_a_test_set_with_nothing_scored_blames_no_submission(tmp_path, form):
    task = Task.empty(tmp_path, unscored={"domains": ["news", "speech"]})
    WRITERS[form](task, "en-de", DOCUMENTS)
    assert task.error().cause == "No segment is scored."


def test_nested_json_is_matched_by_its_paths(tmp_path):
    def fenced(value, **options):
        return f"```json\n{json.dumps(value, **options)}\n```"

    texts = {"y": {"t": "Eins.", "d": "Zwei."}, "x": {"t": "Drei.", "d": ["Vier.", "Fünf."]}}
    doc_id, task = "wmt_###_software_###_eng_###_deu_###_a", Task.empty(tmp_path)
    source = {"doc_id": doc_id, "src_text": fenced(texts), "refs": {"A": fenced(texts)}}
    task.write("testset.jsonl", [source])
    task.write("systems/S.jsonl", [{"doc_id": doc_id, "hypothesis": fenced(texts, sort_keys=True)}])
    assert float(task.run_stages()[0]["chrf++"]) == 100

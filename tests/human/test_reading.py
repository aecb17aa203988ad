import json

import pytest

from human.judged import (
    MEANS,
    SCORES,
    appraise_row,
    appraise_rows,
    as_csv,
    human_scores,
    pearmut_entry,
    published,
)
from mtrank.collect.stage import collect
from mtrank.model.board import Board
from mtrank.model.spans import Span
from support import OUTPUTS, SOURCES

ENTRIES = [pearmut_entry(system, scores) for system, scores in SCORES.items()]
BY_SEGMENT = [[s, at, x] for s, scores in SCORES.items() for at, x in enumerate(scores, 1)]
MQM_HEADER = "system\tdoc\tdoc_id\tseg_id\trater\tsource\ttarget\tcategory\tseverity"


def spans_of(task, system):
    task.configure(site={"publish_text": True})
    return collect(task.config(), task.root / "data").human_spans[Board("en-de")].by_system[system]


def mqm_row(system, segment, category, severity, rater="r1", target=None, number=None):
    target = target or OUTPUTS[system][segment - 1]
    key = [system, "doc", "1", str(number or segment), rater]
    return "\t".join([*key, SOURCES[segment - 1], target, category, severity])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("esa.csv", as_csv(appraise_rows())),
        ("excel.csv", "\ufeffWave 1\r\n\r\n" + as_csv(appraise_rows(), ";")),
        ("da.csv", as_csv(row[:9] + row[10:] for row in appraise_rows())),
        ("old-da.csv", as_csv(row[:7] + row[10:] for row in appraise_rows())),
        ("annotations.json", json.dumps({"campaign": ENTRIES})),
        ("campaign.jsonl", ENTRIES),
        ("segments.tsv", as_csv([["System", "Segment", "Score"], *BY_SEGMENT], "\t")),
        (
            "systems.csv",
            as_csv([["pair", "system", "score"], *(["en-de", *m] for m in MEANS.items())]),
        ),
    ],
)
def test_every_format_gives_the_same_scores(task, name, content):
    task.write(f"human/{name}", content)
    assert human_scores(task) == MEANS
    assert all(b"ann-7f3" not in content for content in task.outputs().values())


def test_appraise_drops_what_wmt24_dropped_and_keeps_the_latest(task):
    ignored = [
        appraise_row("Good", 0, 0, type="BAD", end=9),
        appraise_row("ende-tutorial1", 1000001, 0),
        appraise_row("Good", 0, 0, document="doc#dup", end=9),
        appraise_row("Good", 0, 0, document="doc#incomplete", end=9),
        appraise_row("Good", 0, 0, flag=True, end=9),
        appraise_row("Good", 0, 0, end=1.5),
    ]
    task.write(
        "human/a.csv", as_csv([*appraise_rows(), *ignored, appraise_row("Poor", 0, 70, "b")])
    )
    assert human_scores(task) == MEANS | {"Poor": 20}


def test_a_score_is_the_mean_of_the_domain_means(task):
    task.write("documents/en-de.docs", ["news\tdoc", "news\tdoc", "speech\tdoc"])
    task.write("human/a.csv", as_csv(appraise_rows()[:-1]))
    task.configure(human={"test": "wmt24"})
    assert human_scores(task) == {"Good": 92.5, "Fair": 95, "Poor": 15}
    assert [row["system"] for row in task.problems("unjudged-domain")] == ["Poor"]


def test_appraise_spans_include_their_last_character(task):
    marks = [
        {"start_i": 4, "end_i": 7, "severity": "major"},
        {"start_i": "missing", "end_i": "missing", "severity": "minor"},
        {"start_i": 0, "end_i": 1, "severity": "undecided"},
    ]
    task.write("human/a.csv", as_csv([appraise_row("Poor", 0, 5, spans=marks)]))
    assert spans_of(task, "Poor")[0] == [
        Span(4, 8, "major"),
        Span(0, 0, "minor", "omission"),
        Span(0, 2, "undecided"),
    ]


def test_mqm_weights(task):
    rows = [
        mqm_row("Good", 1, "No-error", "No-error"),
        mqm_row("Good", 2, "Fluency/Punctuation", "Minor"),
        mqm_row("Good", 2, "Source issue", "Major"),
        mqm_row("Fair", 1, "Fluency/Punctuation", "Major"),
        mqm_row("Fair", 1, "Style/Awkward", "minor"),
        mqm_row("Fair", 1, "Other", "Neutral", rater="r2"),
        mqm_row("Poor", 1, "Non-translation!", "Major", target='"Der <v>Hund</v> ist im Haus.'),
    ]
    task.add_pair("en-cs")
    task.configure(human={"test": "wmt24"})
    task.write("human/mqm_generalMT_ende.tsv", [MQM_HEADER, *rows])
    assert human_scores(task) == {"Good": -0.05, "Fair": -3, "Poor": -25}
    assert spans_of(task, "Poor")[0] == [Span(4, 8, "critical", "Non-translation!")]


def test_the_source_text_overrules_a_tools_own_numbers(task):
    task.write("human/mqm.tsv", [MQM_HEADER, mqm_row("Poor", 3, "Other", "major", number=2)])
    assert [len(spans) for spans in spans_of(task, "Poor")] == [0, 0, 1]


def test_pearmut_forgets_resets_tutorials_and_earlier_answers(task):
    log = [
        pearmut_entry("Good", [0, 0, 0], user="careless"),
        {"user_id": "careless", "annotation": "__RESET__"},
        pearmut_entry("Fair", [1, 1, 1]),
        *ENTRIES,
        pearmut_entry("Poor", [99, 99, 99]) | {"item_i": "welcome_0"},
        pearmut_entry("Poor", [None] * 3, user="skipper"),
        pearmut_entry("Poor", SCORES["Poor"], user="talker", textfield="A comment."),
    ]
    task.write("human/log.jsonl", log)
    assert human_scores(task) == MEANS
    assert not any(row["human_hter"] for row in task.leaderboard())


def test_post_edits_give_sacrebleus_ter_and_rank_when_they_are_alone(task):
    from sacrebleu import TER

    edited = OUTPUTS["Good"]
    rows = [[system, at, text] for system in OUTPUTS for at, text in enumerate(edited, 1)]
    task.write("human/edits.csv", as_csv([["system", "segment", "Post-edit"], *rows]))
    expected = {s: TER().corpus_score(lines, [edited]).score for s, lines in OUTPUTS.items()}
    assert human_scores(task) == pytest.approx({s: -rate for s, rate in expected.items()})
    assert f"Fair {expected['Fair']:.1f}" in task.text()
    task.write("human/a.csv", as_csv(appraise_rows()))
    assert human_scores(task) == MEANS
    assert {r["system"]: float(r["human_hter"]) for r in task.leaderboard()} == pytest.approx(
        expected
    )


def test_a_judged_reference_is_ranked_and_an_excluded_system_is_not(task):
    more = [appraise_row("refA", 0, 99), appraise_row("Withdrawn", 0, 100)]
    task.write("human/a.csv", as_csv(appraise_rows() + more))
    task.configure(exclude=["Poor", "Withdrawn"])
    task.run_stages()
    assert list(published(task)["pairs"]["en-de"]["human"]["results"]) == ["refA", "Fair", "Good"]


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.csv", as_csv([appraise_row("Goood", 0, 5)]), "Did you mean 'Good'?"),
        ("a.csv", as_csv([appraise_row("Good", 4, 5)]), "a.csv:1: It judges line 5"),
        ("a.csv", as_csv([appraise_row("Good", 0, 101)]), "from 0 to 100"),
        ("a.csv", as_csv([appraise_row("Good", 0, 5, target="fra")]), "no pair of this task"),
        ("a.csv", as_csv([appraise_row("Good", 0, 5, document="x")]), "another document"),
        ("a.csv", as_csv([appraise_row("Good", 0, 5, spans=[1])]), "spans cannot be read"),
        ("a.csv", "system,rating\nGood,1\n", "no column 'score'"),
        ("a.csv", "system,segment,score,translation\nGood,1,5,Anders.\n", "another translation"),
        ("a.tsv", [MQM_HEADER, mqm_row("Good", 1, "Other", "awful")], "'severity' is 'awful'"),
        ("a.csv", as_csv([appraise_row("Good", 0, 5, type="tgt"), *appraise_rows()]), "'tgt'"),
        ("a.csv", "system,line,score\nGood,1,5\nGood,2,6\n", "add a column 'segment'"),
        ("a.json", "[1]", "not a JSON object"),
        ("a.jsonl", [{"item": 1}], "no valid 'annotation'"),
        ("a.xlsx", "", "no workbook"),
        ("a.ods", "", "Nothing reads this file"),
    ],
)
def test_a_fault_stops_the_run_with_its_cause(task, name, content, words):
    task.write("documents/en-de.docs", ["news\tdoc"] * 3)
    task.write(f"human/{name}", content)
    assert words in task.error().message


def test_scales_are_not_mixed_and_pairs_are_not_guessed(task):
    task.write("human/a.csv", as_csv(appraise_rows()))
    task.write("human/b.tsv", [MQM_HEADER, mqm_row("Good", 1, "Other", "major")])
    assert task.error().code == "mixed-judgments"
    task.add_pair("en-cs")
    assert "could be for any of en-cs, en-de" in task.error().message


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([("Good", 1, 5)], {"Good": 5}),
        ([("refA", 1, 5)], {}),
        ([(system, 1, 0) for system in OUTPUTS], dict.fromkeys(OUTPUTS, 0)),
        ([("Good", 1, 3), ("Fair", 2, 2), ("Poor", 3, 1)], {"Good": 3, "Fair": 2, "Poor": 1}),
    ],
)
def test_sparse_or_constant_judgments_show_no_win(task, rows, expected):
    task.write("documents/en-de.docs", ["news\ta", "news\tb", "speech\tc"])
    task.write("human/a.csv", as_csv([("system", "segment", "score"), *rows]))
    task.configure(extra_metrics=["bleu"], site={"publish_text": True})
    assert human_scores(task) == expected
    assert not task.page().select("#human-matrix .win")
    for page in (task.root / "site").glob("*.html"):
        assert "nan" not in task.text(page.name).split()


def test_mqm_segments_that_are_numbered_within_documents(task):
    rows = [mqm_row("Poor", segment, "Other", "major", number=1) for segment in (1, 2, 3)]
    task.write("human/mqm.tsv", [MQM_HEADER, *rows])
    assert human_scores(task)["Poor"] == -5
    rows = [f"Poor\t{doc}\t1\tOther\tmajor" for doc in "ab"]
    task.write("human/mqm.tsv", ["system\tdoc\tseg_id\tcategory\tseverity", *rows])
    assert "in two documents" in task.error().cause


def test_a_tables_sources_decide_and_must_be_the_test_sets(task):
    header = ["system", "segment", "source", "score"]
    task.write("human/a.csv", as_csv([header, ["Good", 1, SOURCES[2], 7]]))
    judged = collect(task.config(), task.root / "data").judgments[Board("en-de")]
    assert judged.by_segment[0, 2] == 7
    task.write("human/a.csv", as_csv([header, ["Good", 1, "From another year.", 7]]))
    assert "quote a source that is not there" in task.error().cause


def test_two_downloads_of_one_campaign_are_refused(task):
    for name in ("annotations.json", "annotations (1).json"):
        task.write(f"human/{name}", json.dumps({"campaign": ENTRIES}))
    assert "Keep the later download" in task.error().cure

import pytest

from support import OUTPUTS, Task, column

SCORES = {"Good": [0.9, 0.8, 0.7], "Fair": [0.5, 0.6, 0.4], "Poor": [0.1, -0.2, 0.4]}
MEANS = {"Good": 0.8, "Fair": 0.5, "Poor": 0.1}


def by_segment(scores=SCORES, metric="xcomet-xl", pair="en-de"):
    return [f"pair,system,segment,{metric}"] + [
        f"{pair},{system},{line},{score}"
        for system, row in scores.items()
        for line, score in enumerate(row, 1)
    ]


def write_json_lines(task):
    task.write("documents/en-de.docs", ["news\ta", "news\ta", "speech\tvid_b"])
    for system, row in SCORES.items():
        parts = [("speech", "b", row[2:]), ("news", "a", row[:2])]
        keys = ("language_pair", "domain", "document_id", "metric_scores")
        lines = [("en-de", domain, name, {"XCOMET-XL": part}) for domain, name, part in parts]
        task.write(f"scores/{system}.jsonl", [dict(zip(keys, x, strict=True)) for x in lines])


FORMS = {
    "json lines": write_json_lines,
    "by segment": lambda task: task.write("scores/s.csv", by_segment()),
    "by system": lambda task: task.write(
        "scores/s.tsv", ["pair\tsystem\txcomet-xl", *(f"en-de\t{s}\t{x}" for s, x in MEANS.items())]
    ),
    "long": lambda task: task.write(
        "scores/s.csv",
        ["system,pair,metric,score", *(f"{s},en-de,XCOMET-XL,{x}" for s, x in MEANS.items())],
    ),
    "spreadsheet": lambda task: task.write(
        "scores/s.csv",
        "\ufeffScores by system and pair;;\r\n;;\r\nPair; System ;XCOMET-XL\r\n"
        + "".join(f"en-de;{s};{str(x).replace('.', ',')}\r\n;;\r\n" for s, x in MEANS.items()),
    ),
}


@pytest.mark.parametrize("with_text", [True, False])
@pytest.mark.parametrize("form", FORMS)
def test_each_form_stands_in_for_the_metric(task, form, with_text):
    task.configure(metrics=["xcomet-xl"])
    FORMS[form](task)
    for folder in [] if with_text else task.root.glob("data/*"):
        if folder.name != "scores":
            task.remove(folder.name)
    scores = {system: float(x) for system, x in column(task.run_stages(), "xcomet-xl").items()}
    assert scores == pytest.approx(MEANS)
    assert "Imported" in task.text()


def test_imported_scores_replace_a_metric_that_could_be_computed(task):
    task.write(
        "scores/s.csv", by_segment({"Good": [1] * 3, "Fair": [2] * 3, "Poor": [3] * 3}, "chrf++")
    )
    assert column(task.run_stages(), "chrf++") == {"Poor": "3.0", "Fair": "2.0", "Good": "1.0"}


def test_a_task_defines_its_own_metric(task):
    define = {"errors": {"kind": "imported", "label": "Errors", "higher_is_better": False}}
    task.configure(metrics=["errors"], define=define)
    task.write("scores/s.csv", by_segment(metric="errors"))
    assert [row["system"] for row in task.run_stages()] == ["Poor", "Fair", "Good"]
    assert task.table()[0]["Errors ↓"] == "0.100"


@pytest.mark.parametrize("gap", ["", "NA", "null", "NaN"])
def test_null_scores_are_left_out_and_counted_up_to_a_share(task, gap):
    task.write("scores/s.csv", by_segment(SCORES | {"Good": [0.9, gap, 0.5]}))
    task.configure(metrics=["xcomet-xl"])
    assert "1 of 3 segments (33.3%), above max_missing_share (5.0%)" in task.error().cause
    task.configure(metrics=["xcomet-xl"], max_missing_share=0.4, missing_scores="skip")
    assert float(column(task.run_stages(), "xcomet-xl")["Good"]) == pytest.approx(0.7)
    assert "left out of the mean: Good 1." in task.text()


@pytest.mark.parametrize(
    ("metric", "lines", "said"),
    [
        ("xcomet-xl", by_segment()[:-1], "no entry for 1 segment: segment 3"),
        ("xcomet-xl", by_segment()[:-3], "not for 'Poor'"),
        ("xcomet-xl", [*by_segment(), "en-de,Poor,4,0.1"], "segment 4, which the pair lacks"),
        ("xcomet-xl", [*by_segment(), "en-de,Poor,0,0.1"], "counting from 1"),
        ("xcomet-xl", [*by_segment(), "en-de,Poor,3,0.1"], "also at data/scores/s.csv:10"),
        ("xcomet-xl", [*by_segment()[:-1], "en-de,Poor,3,inf"], "Write a plain number"),
        ("xcomet-xl", [*by_segment()[:-1], "en-de,Poor,3,0,4"], "5 cells, but the header has 4"),
        ("xcomet-xl", ["a,b", "1,2"], "No row names the columns"),
        ("bleu", by_segment(metric="bleu"), "Import it by system"),
        ("metricx-24-hybrid-xl", by_segment(metric="metricx-24-hybrid-xl"), "Negate the scores"),
    ],
)
def test_scores_that_would_mislead_are_refused(task, metric, lines, said):
    task.configure(metrics=[metric])
    task.write("scores/s.csv", lines)
    assert said in task.errors()[0].message


def test_a_bad_cell_is_not_also_reported_as_an_absent_score(task):
    task.configure(metrics=["xcomet-xl"])
    task.write("scores/s.csv", [*by_segment()[:-1], "en-de,Poor,3,#DIV/0!"])
    assert task.error().message.startswith("data/scores/s.csv:10: 'xcomet-xl' is '#DIV/0!'.")


def test_a_system_with_scores_and_no_text_is_not_dropped_quietly(task):
    task.configure(metrics=["xcomet-xl"], extra_metrics=["bleu"])
    task.write("scores/s.csv", by_segment())
    task.remove("system-outputs/en-de/Poor.txt")
    assert "no submission for 'Poor'" in task.error().cause


def test_lines_are_numbered_with_the_canary(tmp_path):
    task = Task.empty(tmp_path, metrics=["xcomet-xl"])
    task.write("sources/en-de.txt", ["CANARY GUID 0", "a", "b"])
    for system in OUTPUTS:
        task.write(f"system-outputs/en-de/{system}.txt", ["CANARY GUID 0", system, "y"])
    task.write("scores/s.csv", by_segment())
    assert float(column(task.run_stages(), "xcomet-xl")["Good"]) == pytest.approx(0.75)

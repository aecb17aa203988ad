import pytest

from support import OUTPUTS, REFERENCE, SOURCES, Task, column


def documents(lines, pair):
    return {f"{pair}_#_news_#_a": "\n\n".join(lines[:2]), f"{pair}_#_speech_#_vid_b": lines[2]}


def submission(lines, pair="en-de"):
    return [{"doc_id": key, "hypothesis": text} for key, text in documents(lines, pair).items()]


def sources(pair):
    references = documents(REFERENCE, pair)
    return [
        {"doc_id": key, "src_text": text, "refs": {"refA": {"ref": references[key]}}}
        for key, text in documents(SOURCES, pair).items()
    ]


@pytest.fixture
def jsonl(tmp_path):
    task = Task.empty(tmp_path / "jsonl")
    suite = {"doc_id": "en-de_#_x_#_s", "collection_id": "testsuites", "src_text": "s", "refs": {}}
    task.write("testset.jsonl", [*sources("en-de"), suite, *sources("en-nl")])
    for system, lines in OUTPUTS.items():
        task.write(f"systems/{system}.jsonl", submission(lines) + submission(lines, "en-nl"))
    return task


def test_the_same_texts_rank_as_in_plain_text(task, jsonl):
    task.add_pair("en-nl")
    for pair in ("en-de", "en-nl"):
        task.write(f"documents/{pair}.docs", ["news\ta", "news\ta", "speech\tvid_b"])
    assert jsonl.run_stages() == task.run_stages()


def test_order_extra_keys_and_line_ends_change_nothing(jsonl):
    clean = jsonl.run_stages()
    first, second = submission(OUTPUTS["Good"])
    first["hypothesis"] = first["hypothesis"].replace("\n\n", "\r\n\r\n").replace(" ", "\n", 1)
    second |= {"hypothesis": second["hypothesis"] + "\n\n", "system": "Another name"}
    suite = {"doc_id": "en-de_#_x_#_s", "hypothesis": "a\n\nb"}
    rows = [second, "", *submission(OUTPUTS["Good"], "en-nl"), suite, first]
    jsonl.write("systems/Good.jsonl", rows)
    assert jsonl.run_stages() == clean


def test_a_null_hypothesis_is_an_empty_translation(jsonl):
    first, second = submission(REFERENCE)
    jsonl.write("systems/Gap.jsonl", [first | {"hypothesis": None}, second])
    assert float(column(jsonl.run_stages(), "chrf++")["Gap"]) == pytest.approx(100 / 3)


FIRST, SECOND = submission(OUTPUTS["Good"])
FAULTY = {
    "segment-count": ([FIRST | {"hypothesis": "eins\nzwei"}, SECOND], 1),
    "missing-document": ([FIRST], None),
    "repeated-document": ([FIRST, SECOND, FIRST], 3),
    "unknown-document": ([FIRST, SECOND, {"doc_id": "en-de_#_news_#_z", "hypothesis": ""}], 3),
    "bad-json": ([FIRST, '{"doc_id": "en-de_#_speech_#_vid_b", "hypothesis": "cut'], 2),
    "bad-field": ([FIRST, SECOND | {"hypothesis": ["a list"]}], 2),
}


@pytest.mark.parametrize("code", FAULTY)
def test_a_fault_stops_the_run_or_costs_one_pair(jsonl, code):
    rows, line = FAULTY[code]
    jsonl.write("systems/Good.jsonl", rows + submission(OUTPUTS["Good"], "en-nl"))
    error = jsonl.errors()[0]
    assert len(jsonl.errors()) == 1
    assert (error.code, error.line, error.pair, error.system) == (code, line, "en-de", "Good")
    jsonl.configure(invalid_submissions="exclude")
    assert [row["pair"] for row in jsonl.run_stages() if row["system"] == "Good"] == ["en-nl"]


@pytest.mark.parametrize("content", [b"", b"\xff", b"[1]", b'{"doc_id":"en-fr","hypothesis":""}'])
def test_a_file_that_fits_no_pair_never_vanishes_quietly(jsonl, content):
    jsonl.write("systems/Odd.jsonl", content)
    assert jsonl.error().system == "Odd"
    jsonl.configure(invalid_submissions="exclude")
    jsonl.run_stages()
    assert "Odd. Invalid submission" in jsonl.text("index.html")


def test_a_reference_must_line_up_with_its_source(jsonl):
    first, second = sources("en-de")
    rows = [first | {"refs": {"refA": {"ref": "eins"}}}, second | {"refs": {}}, *sources("en-nl")]
    jsonl.write("testset.jsonl", rows)
    found = [(error.code, error.line) for error in jsonl.errors()]
    assert found == [("segment-count", 1)]


def test_a_system_in_two_formats_is_refused(jsonl):
    jsonl.write("system-outputs/en-de/Good.txt", OUTPUTS["Good"])
    assert jsonl.error().code == "repeated-system"

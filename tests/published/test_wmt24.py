import unicodedata

import pytest

from mtrank.collect.arrivals import Labelling, arriving
from mtrank.collect.candidate import read_candidates
from mtrank.collect.checks.order import OrderCheck
from support import Task, lines_of, mtrank, read_tsv


@pytest.fixture(scope="module")
def wmt24(public_data, tmp_path_factory):
    task = Task(tmp_path_factory.mktemp("wmt24"))
    archive = public_data / "wmt24-news-systems.tar.xz"
    result = mtrank("import", "wmt24", task.root, "--source", archive)
    assert result.returncode == 0, result.stderr
    task.run()
    return task


def test_leaderboard_equals_the_published_table(wmt24, public_data):
    published = read_tsv(public_data / "expected/wmt24-autorank.tsv")
    ours = {(row["pair"], row["system"]): row for row in wmt24.leaderboard()}
    assert len(ours) == len(published) == 244
    for expected in published:
        row = ours[expected["pair"], expected["system"]]
        assert row["track"] == expected["track"]
        for name in ("autorank", "metricx-23-xl", "cometkiwi-xl"):
            assert f"{float(row[name]):.10g}" == expected[name], (name, expected)


def test_lexical_scores_stand_beside_the_published_ones(wmt24):
    from sacrebleu import BLEU, CHRF

    [row] = [r for r in wmt24.leaderboard() if (r["pair"], r["system"]) == ("en-de", "GPT-4")]
    data = wmt24.root / "data"
    output = lines_of(data / "system-outputs/en-de/GPT-4.txt")[1:]
    references = [lines_of(path)[1:] for path in sorted(data.glob("references/en-de.*"))]
    chrf = CHRF(word_order=2)
    by_segment = [
        chrf.sentence_score(h, r).score for h, *r in zip(output, *references, strict=True)
    ]
    assert float(row["chrf++"]) == pytest.approx(sum(by_segment) / 997, abs=1e-9)
    assert float(row["bleu"]) == pytest.approx(
        BLEU().corpus_score(output, references).score, abs=1e-9
    )


def test_a_systems_page_has_its_domains_from_what_has_them(wmt24):
    headings = wmt24.page("systems/gpt-4.html").select("#en-cs .domains thead th")
    assert [cell.text.split("\xa0")[0] for cell in headings[1::2]] == [
        "chrF++",
        "BLEU",
        "Human ESA",
    ]


def test_oddities_are_flagged_and_ordinary_systems_are_not(wmt24):
    duplicates = {(row["pair"], row["system"]) for row in wmt24.problems("duplicate")}
    assert duplicates == {("en-de", "CycleL"), ("en-de", "CycleL2")}
    empty = {(row["pair"], row["system"]) for row in wmt24.problems("empty")}
    assert {("en-de", "Occiglot"), ("en-es", "Occiglot"), ("en-is", "ONLINE-empty")} <= empty
    strong = {"Unbabel-Tower70B", "Claude-3.5", "GPT-4", "ONLINE-A", "ONLINE-B", "ONLINE-W"}
    strong |= {"TranssionMT", "IOL-Research", "CommandR-plus", "Dubformer", "Yandex", "Aya23"}
    assert strong <= {row["system"] for row in wmt24.leaderboard()}
    assert not strong & {row["system"] for row in wmt24.problems()}


def problems_with(wmt24, root, pair, lines, references=True):
    task, data = Task.empty(root), wmt24.root / "data"
    for name in (f"sources/{pair}.txt", f"references/{pair}.refA.txt")[: 1 + references]:
        task.write(name, (data / name).read_bytes())
    file = task.write(f"system-outputs/{pair}/Odd.txt", lines)
    if not references:
        with arriving([file], Labelling()) as arrivals:
            found = read_candidates(arrivals, root, task.config())[0].warnings
        return {problem.code: problem.message for problem in found}
    task.run_stages()
    return {row["code"]: row["message"] for row in task.problems()}


@pytest.mark.parametrize("references", [True, False])
@pytest.mark.parametrize(
    ("pair", "other", "name"),
    [("en-de", "en-cs", "Czech"), ("en-ru", "en-uk", "Ukrainian"), ("en-ja", "en-zh", "Chinese")],
)
def test_the_wrong_language_is_named(wmt24, tmp_path, pair, other, name, references):
    lines = lines_of(wmt24.root / f"data/system-outputs/{other}/GPT-4.txt")
    assert name in problems_with(wmt24, tmp_path, pair, lines, references)["wrong-language"]


def test_a_reference_with_small_edits_is_flagged(wmt24, tmp_path):
    lines = lines_of(wmt24.root / "data/references/en-de.refA.txt")
    edited = [line.replace(" und ", " sowie ", 1).replace(".", "!") for line in lines]
    assert set(problems_with(wmt24, tmp_path, "en-de", edited)) == {"near-reference"}


def test_decomposed_letters_are_flagged(wmt24, tmp_path):
    lines = lines_of(wmt24.root / "data/system-outputs/en-cs/GPT-4.txt")
    decomposed = [unicodedata.normalize("NFD", line) for line in lines]
    assert "to NFC" in problems_with(wmt24, tmp_path, "en-cs", decomposed)["unicode-form"]


@pytest.mark.parametrize("pair", ["en-de", "en-zh", "en-hi", "cs-uk", "ja-zh"])
@pytest.mark.parametrize("direction", ["early", "late"])
def test_a_shift_from_line_400_is_flagged_with_its_place(wmt24, tmp_path, pair, direction):
    task, data = Task.empty(tmp_path), wmt24.root / "data"
    for name in (f"sources/{pair}.txt", f"references/{pair}.refA.txt"):
        task.write(name, (data / name).read_bytes())
    lines = lines_of(data / f"system-outputs/{pair}/GPT-4.txt")
    rest = [*lines[400:], "Ende."] if direction == "early" else ["Neu.", *lines[399:-1]]
    task.write(f"system-outputs/{pair}/Shifted.txt", lines[:399] + rest)
    task.run_stages()
    [problem] = task.problems("shifted")
    assert abs(int(problem["message"].split(":")[1]) - 400) <= 10
    assert direction in problem["message"]


@pytest.mark.parametrize(
    ("pair", "other"), [("en-de", "en-cs"), ("en-ru", "en-uk"), ("en-ja", "en-zh")]
)
def test_another_pairs_file_is_named(wmt24, tmp_path, pair, other):
    task, data = Task.empty(tmp_path), wmt24.root / "data"
    for each in (pair, other):
        for name in (f"sources/{each}.txt", f"references/{each}.refA.txt"):
            task.write(name, (data / name).read_bytes())
    sent = (data / f"system-outputs/{other}/GPT-4.txt").read_bytes()
    task.write(f"system-outputs/{pair}/Mixed-up.txt", sent)
    task.run_stages()
    [problem] = task.problems("other-pair")
    assert other in problem["message"]


def test_one_of_the_244_outputs_is_out_of_order_and_all_are_plain_text(wmt24):
    """From line 129, DLUT-GTCOM translates line 79 on, as the lines' numbers and names show."""
    codes = ("shifted", "wrong-order", "not-plain-text", "unicode-form")
    [found] = [row for row in wmt24.problems() if row["code"] in codes]
    assert (found["pair"], found["system"]) == ("en-ja", "DLUT-GTCOM")
    assert "50 segments late" in found["message"]


DISORDERS = {
    "halves swapped": lambda lines: lines[500:] + lines[:500],
    "sorted": sorted,
    "sorted by length": lambda lines: sorted(lines, key=len),
    "second half reversed": lambda lines: lines[:500] + lines[:499:-1],
    "7 lines lost": lambda lines: lines[:500] + lines[507:] + [""] * 7,
    "two blocks of 50 exchanged": lambda x: x[:100] + x[150:200] + x[100:150] + x[200:],
}


@pytest.mark.parametrize("disorder", DISORDERS)
def test_disorder_is_found_from_the_sources_alone(wmt24, disorder):
    missed = []
    for source in wmt24.root.glob("data/sources/*"):
        order = OrderCheck(lines_of(source)[1:])
        for file in wmt24.root.glob(f"data/system-outputs/{source.stem}/*"):
            lines = DISORDERS[disorder](lines_of(file)[1:])
            if not list(order.check(lines, list(range(len(lines))))):
                missed.append(f"{source.stem}/{file.stem}")
    print(disorder, 244 - len(missed), missed)
    assert len(missed) <= 5

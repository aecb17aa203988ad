"""The public submissions. Their test sets are not public here, so the files stand in for them."""

import json
from collections import Counter, defaultdict
from xml.etree import ElementTree

import pytest

from mtrank.collect.folder import read_folder
from mtrank.collect.names import list_files
from support import Task, lines_of, mtrank


def rows_of(path):
    return [json.loads(line) for line in lines_of(path) if line.strip()]


def read(task, **settings):
    task.configure(**settings)
    folder = read_folder(list_files(task.root / "data", []), task.config(), "")
    assert [problem for problem in folder.problems if problem.severity == "error"] == []
    return folder.texts.submissions


def copy_systems(release, task):
    files = sorted((release / "data/systems").iterdir())
    for path in files:
        task.write(f"systems/{path.name}", path.read_bytes())
    return {path.stem: rows_of(path) for path in files}


def test_wmt25_submissions_have_the_segments_that_were_scored(unpacked, tmp_path):
    release, task = unpacked("wmt25-general-mt"), Task(tmp_path)
    systems = copy_systems(release, task)
    sizes = {
        (row["language_pair"], row["domain"], str(row["document_id"])): len(scores)
        for system in systems
        for row in rows_of(release / f"data/automatic_scores/{system}.jsonl")
        for scores in row["metric_scores"].values()
    }
    testset = []
    for doc_id in sorted({row["doc_id"] for rows in systems.values() for row in rows}):
        pair, domain, name = doc_id.split("_#_")
        size = sizes.get((pair, domain, name.removeprefix("vid_")))
        collection = "general" if size else "testsuites"
        text = "\n\n".join("x" * (size or 1))
        testset.append({"doc_id": doc_id, "src_text": text, "collection_id": collection})
    task.write("testset.jsonl", testset)
    submissions = read(task)
    assert [fault for found in submissions for fault in found.faults] == []
    assert len({found.system for found in submissions}) == 12
    for found in submissions:
        assert len(found.translations) == sum(n for k, n in sizes.items() if k[0] == found.pair)


def test_wmt26_submissions_are_refused_or_repaired_document_by_document(unpacked, tmp_path):
    task = Task(tmp_path)
    systems = copy_systems(unpacked("wmt26-general-mt"), task)
    rows = [row for own in systems.values() for row in own]

    def name(row):
        _, domain, source, _, document = row["doc_id"].split("_###_")
        return domain, source, document

    def size(text):
        return text.count("</p>") + text.count('": "')

    versions = defaultdict(list)
    for row in rows:
        text, domain = row["hypothesis"], name(row)[0]
        if text.startswith({"speech": "", "software": "```json"}.get(domain, "<p>")):
            versions[name(row)].append(text)
    usual = {}
    for key, texts in versions.items():
        [(common, _)] = Counter(map(size, texts)).most_common(1)
        usual[key] = next(text for text in texts if size(text) == common)
    testset = {row["doc_id"]: usual[name(row)] for row in rows}
    task.write("testset.jsonl", [{"doc_id": key, "source_doc": t} for key, t in testset.items()])

    faults = [fault for found in read(task) for fault in found.faults]
    assert {fault.code for fault in faults} == {"segment-count"}
    repaired = read(task, realign=True)
    assert {found.system for found in repaired if not found.faults} == systems.keys()
    assert sum(len(found.realigned) for found in repaired) == len(faults)
    assert len(systems) == 11


def test_the_xml_samples_of_wmts_format_tools(unpacked, tmp_path):
    from sacrebleu import CHRF

    samples = unpacked("wmt-format-tools") / "test/sample-data"
    task = Task.empty(tmp_path / "a", metrics=["corpus-chrf"])
    task.write("testset.xml", (samples / "sample-src-ref.xml").read_bytes())
    task.write("systems/Wrapped.xml", (samples / "sample-hyp.xml").read_bytes())
    task.write("system-outputs/en-ha/Plain.txt", (samples / "sample-hyp.ha").read_bytes())

    def texts(file, tag):
        scored = (
            d for d in ElementTree.parse(samples / file).iter("doc") if not d.get("testsuite")
        )
        return [seg.text for doc in scored for seg in doc.findall(f"{tag}//seg")]

    expected = CHRF().corpus_score(
        texts("sample-hyp.xml", "hyp"), [texts("sample-src-ref.xml", "ref")]
    )
    scores = [float(row["corpus-chrf"]) for row in task.run_stages()]
    assert scores == pytest.approx([expected.score] * 2, abs=1e-9)

    sources = Task(tmp_path / "b")
    sources.write("sources.xml", (samples / "sample-src.xml").read_bytes())
    for arguments in (["sample-hyp.xml"], ["sample-hyp.ha", "--pair", "en-ha"]):
        result = mtrank("check", *arguments, "--task", sources.root, cwd=samples)
        assert "en-ha: 'sample-hyp' would be accepted" in result.stdout, result.stderr

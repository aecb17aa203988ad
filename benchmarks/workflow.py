"""The commands as users call them, on the demo, WMT24 and WMT25, beside their peers."""

import json
import shutil
from functools import partial
from pathlib import Path

from common import SCRATCH, call, peak_memory, public_data, timed, wmt24
from sacrebleu import BLEU, CHRF


def clean_run(task: Path, *options: object) -> None:
    for folder in ("results", "site", "cache", ".snakemake"):
        shutil.rmtree(task / folder, ignore_errors=True)
    call("mtrank", "run", task, *options)


def report(work: str, seconds: float, peer: str = "", peer_seconds: float = 0) -> None:
    beside = (
        f"; {peer} {peer_seconds:.2f} s, ours {seconds / peer_seconds:.2f} of it" if peer else ""
    )
    print(f"{work}: {seconds:.2f} s{beside}", flush=True)


def best(*command: object) -> float:
    return timed(partial(call, *command), repeats=5)[0]


def parse_scores(task: Path) -> None:
    for path in task.glob("data/scores/*.jsonl"):
        for line in path.read_text().splitlines():
            json.loads(line)


def sacrebleu_on_a_system_of_each_pair(task: Path) -> float:
    """The time for all systems, scaled up from each pair's GPT-4."""
    total = 0.0
    for source in task.glob("data/sources/*.txt"):
        _, references, outputs = wmt24(source.stem)
        chrf = CHRF(word_order=2, references=references)
        for metric in (chrf, BLEU(trg_lang=source.stem[3:], references=references)):
            total += len(outputs) * timed(partial(metric.corpus_score, outputs["GPT-4"], None))[0]
    return total


demo, old, new = (SCRATCH / name for name in ("demo", "wmt24", "wmt25"))
call("mtrank", "init", demo)
clean_run(demo)  # compiles the kernels
for task in (old, new):
    call("mtrank", "import", task.name, task, "--source", public_data())

report("mtrank --help", best("mtrank", "--help"))
report("demo", timed(partial(clean_run, demo), 2)[0])
seconds = timed(partial(clean_run, new, "--cores", 2), 2)[0]
report("WMT25", seconds, "json.loads", timed(partial(parse_scores, new), 3)[0])
report("WMT25, --cores 8", timed(partial(clean_run, new, "--cores", 8), 2)[0], "--cores 2", seconds)
report("WMT25, nothing to do", best("mtrank", "run", new))
report("WMT25, mtrank report", timed(partial(call, "mtrank", "report", new), 2)[0])
print(f"WMT25: {peak_memory(['mtrank', 'run', str(new), '--forceall'])} MB")

(old / "config/config.yaml").write_text("name: WMT24\nmetrics: [chrf++, bleu]\n")
shutil.rmtree(old / "data/human", ignore_errors=True)
shutil.rmtree(old / "data/scores")
seconds = timed(partial(clean_run, old), 2)[0]
report("WMT24 from text", seconds, "sacreBLEU's scoring", sacrebleu_on_a_system_of_each_pair(old))
output = old / "data/system-outputs/en-is/GPT-4.txt"
output.with_name("Late.txt").write_bytes(output.read_bytes().replace(b" og ", b" en "))
report("WMT24, one late submission", timed(partial(call, "mtrank", "run", old))[0])
report("mtrank check", best("mtrank", "check", output, "--task", old, "--pair", "en-is"))
report("mtrank preview", best("mtrank", "preview", output, "--task", old, "--pair", "en-is"))
report("mtrank plan", best("mtrank", "plan", old))

for pair in ("en-is", "cs-uk", "en-hi", "en-zh", "en-ja"):
    reference = old / f"data/references/{pair}.refA.txt"
    output = old / f"data/system-outputs/{pair}/GPT-4.txt"
    for ours, theirs in {"corpus-chrf++": "chrf --chrf-word-order 2", "bleu": "bleu"}.items():
        seconds = best("mtrank", "score", "-m", ours, "--pair", pair, "-r", reference, output)
        peer = best("sacrebleu", reference, "-i", output, "-l", pair, "-m", *theirs.split())
        report(f"mtrank score -m {ours}, one {pair} file", seconds, "sacrebleu", peer)

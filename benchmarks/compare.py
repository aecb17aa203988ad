"""`mtrank compare` against `sacrebleu --paired-bs`, on all WMT24 systems of a pair."""

import argparse
from functools import partial

from common import call, release, timed

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("pairs", nargs="*", default=["en-is", "cs-uk"])
texts = release("wmt24-news-systems") / "txt"
for pair in parser.parse_args().pairs:
    reference = texts / f"references/{pair}.refA.txt"
    files = sorted(texts.glob(f"system-outputs/{pair}/*"))
    for ours, theirs in (
        (["bleu"], ["bleu"]),
        (["corpus-chrf"], ["chrf"]),
        (["bleu", "corpus-chrf"], ["bleu", "chrf"]),
    ):
        metrics = [word for name in ours for word in ("-m", name)]
        own = ["mtrank", "compare", *metrics, "--pair", pair, "-r", reference, *files]
        peer = ["sacrebleu", reference, "-m", *theirs, "--paired-bs", "-f", "text", "-i", *files]
        seconds, peer_seconds = timed(partial(call, *own), 3)[0], timed(partial(call, *peer))[0]
        work = f"{pair}, {len(files)} systems, {' and '.join(ours)}"
        print(f"{work}: {seconds:.2f} s, {peer_seconds / seconds:.1f}x", flush=True)

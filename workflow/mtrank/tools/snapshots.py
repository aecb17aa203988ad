"""Recording a ranking as it is published."""

import re
from datetime import UTC, datetime
from pathlib import Path

from mtrank.files import layout
from mtrank.files.textfiles import write_whole
from mtrank.model.records import adapter
from mtrank.model.snapshot import Snapshot, load_snapshots
from mtrank.problems import require
from mtrank.render.history.state import state_of
from mtrank.render.history.versions import disguise_of
from mtrank.render.stage import harmless_words
from mtrank.tools.freshness import current_ranking


def take_snapshot(label: str, note: str | None) -> Path:
    is_usable = re.fullmatch(r"[^\W_][\w.+-]{0,59}", label)
    require(is_usable, "A label has up to 60 letters, digits and . + _ -, as in v1.0.")
    earlier, path = load_snapshots(), layout.SNAPSHOTS / f"{label}.json"
    is_taken = path.exists() or label.casefold() in {own.label.casefold() for own in earlier}
    require(
        not is_taken, f"There is a snapshot '{label}', and none is overwritten. Choose another."
    )
    config, ranking = current_ranking()
    disguise = disguise_of(config.site, ranking, earlier, harmless_words(config, ranking))
    require(disguise.conceal(label) == label, "That label would give away an anonymous system.")
    words, state = config.site.note if note is None else note, state_of(config, ranking, disguise)
    snapshot = Snapshot.of(label, datetime.now(UTC), words, state)
    write_whole(path, adapter(Snapshot).dump_json(snapshot, indent=1) + b"\n")
    return path

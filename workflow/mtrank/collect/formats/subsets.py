"""The parts of a test set that are not scored."""

from collections import defaultdict
from dataclasses import replace

from mtrank.collect.formats.inputs import Testset
from mtrank.config.collect import IntakeSettings, Unscored
from mtrank.model.segments import pick

TEST_SUITES = "testsuites"


class Subsets:
    def __init__(self, config: IntakeSettings) -> None:
        self._config = config
        self.seen: dict[tuple[str, str], set[str]] = defaultdict(set)  # by pair and kind
        self._scopes = {"": config.unscored} | {
            pair: settings.unscored for pair, settings in config.pairs.items()
        }

    def leaves_out(self, pair: str, collection: str = "", domain: str = "", name: str = "") -> bool:
        listed = collection == TEST_SUITES and not self._config.score_test_suites
        for kind, value in (("collections", collection), ("domains", domain), ("documents", name)):
            for scope in {"", pair} & self._scopes.keys():
                self.seen[scope, kind].add(value)
                listed |= value in getattr(self._scopes[scope], kind)
        return listed

    def is_narrowed(self, pair: str) -> bool:
        """Tell whether the config names anything to leave out of this pair."""
        return any(self._scopes.get(scope, Unscored()) != Unscored() for scope in ("", pair))


def without_unscored(testset: Testset, subsets: Subsets) -> Testset:
    """Take out the unscored documents, and each segment whose source is blank.

    A line that lost its source and kept a reference stays, since published scores count it.
    """
    unscored = {key for key in testset.documents if subsets.leaves_out(testset.pair, "", *key)}
    keys = zip(testset.segments.domains, testset.segments.documents, strict=True)
    scored = [at for at, key in enumerate(keys) if key not in unscored]
    texts = [testset.sources, *([] if testset.markup else testset.references.values())]
    scored = [at for at in scored if any(own[at].strip() for own in texts)]
    places = {old: new for new, old in enumerate(scored)}
    written = {key: [*map(places.get, own)] for key, own in testset.documents.items()}
    emptied = {key for key, own in written.items() if set(own) == {None}}
    return replace(
        testset,
        sources=pick(testset.sources, scored),
        references={name: pick(texts, scored) for name, texts in testset.references.items()},
        segments=testset.segments.select(scored),
        lines=pick(testset.lines, scored),
        unscored=testset.unscored | emptied,
        gapped={key: own for key, own in written.items() if None in own and key not in unscored},
    )

from hypothesis import given
from hypothesis import strategies as st

from mtrank.metrics.trained.items import Item, Result
from mtrank.metrics.trained.splitting import join_pieces, split_item
from mtrank.model.spans import Span
from support import REFERENCE, SOURCES

texts = st.text("ab .。,\n", max_size=400)


def over(limit):
    return lambda item: sum(len(text or "") for text in item) > limit


def test_sentences_stay_with_their_translations():
    chinese = ["猫在温暖的屋顶上睡觉。", "明天会下雨。", "我们买了七个苹果。"]
    item = Item(" ".join(REFERENCE * 2), " ".join(SOURCES * 2), "".join(chinese * 2))
    first, second = split_item(item, over(250))
    assert (
        first.item == second.item == Item(" ".join(REFERENCE), " ".join(SOURCES), "".join(chinese))
    )


@given(texts, texts, st.none() | texts)
def test_every_piece_fits_and_no_text_is_lost(translation, source, reference):
    pieces = split_item(Item(translation, source, reference), over(80))
    seen = set()
    for item, offset in pieces:
        assert not over(80)(item)
        assert translation[offset:].startswith(item.translation)
        seen.update(range(offset, offset + len(item.translation)))
    assert all(character.isspace() or at in seen for at, character in enumerate(translation))


def test_scores_are_weighted_by_length_and_spans_move_with_their_piece():
    pieces = split_item(Item("a" * 29 + ". " + "b" * 10, None, None), over(35))
    joined = join_pieces(pieces, [Result(1.0, []), Result(0.0, [Span(0, 2, "minor")])])
    assert joined == Result(0.75, [Span(31, 33, "minor")])

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mtrank.metrics.judges.parsing import mqm_score, parse_errors, parse_score


@pytest.mark.parametrize(
    ("reply", "score"),
    {
        "Score: 40/100": 40,
        "85.5": 85.5,
        "85,5": 85.5,
        "**85**": 85,
        "85.": 85,
        "0": 0,
        "100": 100,
        "Score: 85. There are 2 minor errors.": 85,
        "Score (0-100): 72": 72,
        "**Score:** 66\n\n1. One error\n2. Another": 66,
        "On a scale from 0 to 100, I would give it a score of 75.": 75,
        "It has 3 errors, so 60 out of 100.": 60,
        "70\n\n- 2 words are missing": 70,
        "Score: 90\nFinal score: 90": 90,
        '{"score": 55}': 55,
        "<think>Score: 10, or perhaps not</think>\n80": 80,
        "It does not deserve a score of 100. I would give it 60.": None,
        "A perfect score is 100; this one gets 55.": None,
        "I can't give it a score of 100.": None,
        "Score: 7 (out of 10)": None,
        "Rating: 4 on a scale of 1 to 5": None,
        "": None,
        "I cannot rate this.": None,
        "There are 2 minor errors.": None,
        "Score: 70\nScore: 80": None,
        "Score: 70-80": None,
        "Score: 70 or 80": None,
        "70-80/100": None,
        "Score: 8/10": None,
        "Score: 4 out of 5": None,
        "Score: 101": None,
        "Score: -5": None,
        "Score: 1,000": None,
        "Score: 1e2": None,
        "<think>Score: 10": None,
    }.items(),
)
def test_scores(reply, score):
    assert parse_score(reply) == score


@pytest.mark.parametrize(
    ("reply", "score"),
    {
        "Critical:\nno-error\nMajor:\nno-error\nMinor:\nno-error": 0,
        "no-error": 0,
        'Major:\naccuracy/omission - "a"\nMinor:\nfluency/grammar - "b"\nstyle/awkward - "c"': -7,
        '**Major:**\n- Accuracy/Mistranslation: "a" (should be "b")\n\n**Minor:** none': -5,
        'Here is my review.\nMinor errors:\n1. locale convention/date - "1/2"': -1,
        'Minor:\nnon-translation - "x"': -25,
        "Minor:\n" + 'other - "x"\n' * 8: -5,
        "Minor:\n" + 'other - "x"\n' * 4 + "Major:\n" + 'other - "x"\n' * 2: -13,
        'Critical:\nother - "x"\nother - "y"': -25,
        "I cannot help with that.": None,
        "Major:\nMinor:": None,
        "Critical:\nnon-translation: none\nAccuracy: no errors": 0,
        "Critical:\nAccuracy: no errors of this kind": None,
        "Major\nThe verb is mistranslated\nMinor:\nno-error": None,
        'accuracy/omission - "a"': None,
        "Major:\nThe second sentence is missing.\nMinor:\nno-error": None,
    }.items(),
)
def test_mqm(reply, score):
    errors = parse_errors(reply)
    assert (None if errors is None else mqm_score(errors)) == score


def test_errors_are_found_in_the_translation():
    reply = 'Major:\nother - "sagt "ja" dazu" (odd)\naccuracy/omission - "Er"\nother - "absent"'
    spans = [error.locate('Er sagt "ja" dazu.') for error in parse_errors(reply)]
    assert [(span.start, span.end) for span in spans] == [(3, 17), (0, 0), (0, 0)]


@given(st.text() | st.text('Score: 019.,/-\n"Major other²٣'))
def test_no_reply_breaks_a_parser(reply):
    assert (score := parse_score(reply)) is None or 0 <= score <= 100
    assert -25 <= mqm_score(parse_errors(reply) or []) <= 0

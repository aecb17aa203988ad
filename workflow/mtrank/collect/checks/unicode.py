"""Bringing translations into the Unicode form of the references.

Metrics compare code points, so a letter in another form would count as another letter.
"""

import unicodedata
from dataclasses import replace
from typing import Literal

from mtrank.collect.checks.findings import sample_positions, share
from mtrank.model.corpus import Corpus
from mtrank.model.methods import Unicode
from mtrank.problems import Problem

Form = Literal["NFC", "NFD"]

_FORMS: dict[Form, Form] = {"NFC": "NFD", "NFD": "NFC"}
_CHARACTERS = 300
_OTHER_FORM_SHARE, _MIXED_SHARE = 0.05, 0.5


def match_unicode(corpus: Corpus, setting: Unicode) -> tuple[Corpus, list[Problem]]:
    """Convert each system that is clearly in another form, and give a warning for each."""
    references = list(corpus.references.values())
    if not references:
        return corpus, []
    positions = sample_positions(corpus.sources or references[0])

    def outside(form: Form, texts: list[str]) -> int:
        return sum(not unicodedata.is_normalized(form, texts[at][:_CHARACTERS]) for at in positions)

    counts = [{form: outside(form, own) for form in _FORMS} for own in references]
    pure = [f for f, other in _FORMS.items() if any(n[f] == 0 < n[other] for n in counts)]
    # References that mix the forms give none to convert to, but a clear mismatch is still told.
    usual = pure or [f for f, other in _FORMS.items() if any(10 * n[f] < n[other] for n in counts)]
    limit = (_OTHER_FORM_SHARE if pure else _MIXED_SHARE) * len(positions)
    translations, warnings = dict(corpus.translations), []
    for system, texts in corpus.translations.items() if usual else []:
        if (found := outside(usual[0], texts)) > limit:
            cause = f"{share(found, len(positions), 'sampled segment')} not in the references' "
            cause += "Unicode form."
            cure = f"That lowers its scores: normalize the text to {usual[0]}."
            if setting == "match" and pure:
                translations[system] = [unicodedata.normalize(usual[0], text) for text in texts]
                cure = f"It is scored after conversion to {usual[0]}."
            warning = Problem("unicode-form", cause, cure, pair=corpus.pair, system=system)
            warnings.append(warning.as_warning())
    return replace(corpus, translations=translations), warnings

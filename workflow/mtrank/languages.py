"""Language pairs and their codes, in any of the spellings that shared tasks use."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import langcodes

from mtrank.problems import MtrankError, Problem

# The pretraining languages of XLM-R, the encoder under COMET, from its model card. Added to them:
# other codes for Norwegian, Pashto and Tagalog, and Egyptian Arabic, which WMT25 ranked as covered.
ENCODER_LANGUAGES = frozenset(
    """
    af am ar as az be bg bn br bs ca cs cy da de el en eo es et eu fa fi fr fy ga gd gl gu ha he hi
    hr hu hy id is it ja jv ka kk km kn ko ku ky la lo lt lv mg mk ml mn mr ms my ne nl no om or pa
    pl ps pt ro ru sa sd si sk sl so sq sr su sv sw ta te th tr ug uk ur uz vi xh yi zh
    nb nn pbt fil arz
    """.split()  # noqa: SIM905
)
_CODE = r"[a-z]{2,3}(?:_[A-Za-z0-9]{2,8})*"
PAIR_NAME = re.compile(f"({_CODE})-({_CODE})")


@dataclass(frozen=True)
class Language:
    code: str
    script: str
    base: str  # one code for all spellings: "zh" for zh_CN, zho_Hans and cmn

    @property
    def name(self) -> str:
        return langcodes.get(self.code).display_name()

    @property
    def script_name(self) -> str:
        return langcodes.Language.make(script=self.script).script_name()

    @property
    def states_script(self) -> bool:
        """Whether `script` is written in the code, and not just the likeliest one."""
        return self.script.casefold() in self.code.casefold().split("_")

    @property
    def is_covered(self) -> bool:
        return self.base in ENCODER_LANGUAGES


@cache
def parse_pair(pair: str) -> tuple[Language, Language]:
    """Give the source and the target language of a name such as `en-sr_Latn_RS`."""
    if not (match := PAIR_NAME.fullmatch(pair)):
        raise _not_a_pair(pair, "it is not two language codes joined by a hyphen")
    return _parse_language(match[1], pair), _parse_language(match[2], pair)


def is_pair(name: str) -> bool:
    try:
        parse_pair(name)
    except MtrankError:
        return False
    return True


def pair_key(written: str) -> str:
    """Give one key for every spelling of a pair: `en-de`, `EN-DE`, `en_de`."""
    return written.casefold().replace("_", "-")


def find_pair(written: str, known: Iterable[str] = ()) -> str:
    """Give the known pair that is meant, or else the name in its usual spelling."""
    key = pair_key(written)
    if match := next((pair for pair in known if pair_key(pair) == key), None):
        return match
    codes = written.split("-" if "-" in written else "_")
    if len(codes) != 2:
        return written
    return "-".join(re.sub(r"^[A-Za-z]+", lambda base: base[0].lower(), code) for code in codes)


def _parse_language(code: str, pair: str) -> Language:
    if not langcodes.tag_is_valid(code):
        raise _not_a_pair(pair, f"'{code}' is not an ISO 639 code with optional script and region")
    tag = langcodes.get(code)
    base = tag.prefer_macrolanguage().language
    return Language(code, str(tag.maximize().script), str(base))


def _not_a_pair(pair: str, reason: str) -> MtrankError:
    cause = f"'{pair}' is not a language pair: {reason}."
    cure = "Write it like en-de, en-sr_Latn_RS or eng_Latn-zho_Hans."
    return MtrankError(Problem("bad-pair", cause, cure))

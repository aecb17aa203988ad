"""Language pairs and their codes, in any of the spellings that shared tasks use."""

import re
from collections.abc import Callable, Iterable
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
ANY_SCRIPT = "Zyyy"  # of a language that ISO 639 lacks, unless its code states one
_CODE = r"[a-z]{2,8}(?:_[A-Za-z0-9]{2,8})*"
PAIR_NAME = re.compile(f"({_CODE})-({_CODE})")


@dataclass(frozen=True)
class Language:
    code: str
    script: str
    base: str  # one code for all spellings: "zh" for zh_CN, zho_Hans and cmn

    @property
    def spellings(self) -> list[str]:
        """Its code, that without script or region, and the same in two and in three letters."""
        bare = self.code.partition("_")[0]
        if not _split_code(bare)[0]:
            return [self.code, bare]
        same = langcodes.get(bare)
        return [self.code, bare, str(same.language), same.to_alpha3()]

    @property
    def name(self) -> str:
        tag, rest = _split_code(self.code)
        name = langcodes.get(tag).display_name() if tag else self.base
        return " ".join([name.replace(" (individual language)", ""), *rest])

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


def is_iso_pair(name: str) -> bool:
    return is_pair(name) and all(_split_code(code)[0] for code in name.split("-"))


def pair_key(written: str) -> str:
    """Give one key for every spelling of a pair: `en-de`, `EN-DE`, `en_de`."""
    return written.casefold().replace("_", "-")


def find_pair(written: str, known: Iterable[str] = ()) -> str:
    """Give the known pair that is meant, or else the name in its usual spelling."""
    key = pair_key(written)
    if match := next((pair for pair in known if pair_key(pair) == key), None):
        return match
    codes = written.split("-" if "-" in written else "_")
    if len(codes) > 2 and len(readings := _readings(re.split("[-_]", written))) == 1:
        return readings[0]
    if len(codes) != 2:
        return written
    return "-".join(re.sub(r"^[A-Za-z]+", lambda base: base[0].lower(), code) for code in codes)


def usual_code(written: str) -> str:
    """Spell a tag such as `pt-BR` or `ZH-hant` as a pair's name has it."""
    base, *rest = re.split("[-_]", written.lower())
    cased = (p.title() if len(p) == 4 else p.upper() if len(p) == 2 else p for p in rest)
    return "_".join([base, *cased])


def _readings(parts: list[str]) -> list[str]:
    """List the likeliest ways to part the subtags of `en-pt-BR` into two languages."""
    halves = [(parts[:at], parts[at:]) for at in range(1, len(parts))] if len(parts) < 9 else []
    pairs = ["-".join(usual_code("_".join(half)) for half in both) for both in halves]
    pairs = [pair for pair in pairs if is_pair(pair)]
    tests: list[Callable[[str], object]] = [
        is_iso_pair,
        lambda pair: re.split("[-_]", pair) == parts,
        lambda pair: all(map(_is_at_home, pair.split("-"))),
    ]
    for test in tests:
        pairs = pairs if len(pairs) < 2 else [*filter(test, pairs)] or pairs
    return pairs


def _is_at_home(code: str) -> bool:
    """Tell whether the code names no region, or one that mainly speaks its language."""
    tag = langcodes.get(_split_code(code)[0] or "und")
    main = langcodes.Language.make(territory=tag.territory).maximize().language
    return not tag.territory or main == tag.language


def _split_code(code: str) -> tuple[str, list[str]]:
    """Part a code into its ISO tag, empty if it has none, and any long subtags of its own."""
    tag, rest = code, list[str]()
    while not langcodes.tag_is_valid(tag) and len(tag.rpartition("_")[2]) > 4 and "_" in tag:
        tag, _, last = tag.rpartition("_")
        rest.insert(0, last)
    return (tag, rest) if langcodes.tag_is_valid(tag) else ("", [])


def _parse_language(code: str, pair: str) -> Language:
    if iso := _split_code(code)[0]:
        tag = langcodes.get(iso)
        return Language(code, str(tag.maximize().script), str(tag.prefer_macrolanguage().language))
    base, separator, rest = code.partition("_")
    # Taken for a code of the task's own, `jp` or `chinese` would get the wrong tokenizer.
    names = (langcodes.get(known).display_name().casefold() for known in ENCODER_LANGUAGES)
    others = _split_code(f"und{separator}{rest}")[0]
    if len(base) == 2 or not others or any(name.startswith(base) for name in names):
        raise _not_a_pair(pair, f"'{code}' is not an ISO 639 code with optional script and region")
    return Language(code, langcodes.get(others).script or ANY_SCRIPT, base)


def _not_a_pair(pair: str, reason: str) -> MtrankError:
    cause = f"'{pair}' is not a language pair: {reason}."
    cure = "Write it like en-de, en-sr_Latn_RS or eng_Latn-zho_Hans."
    return MtrankError(Problem("bad-pair", cause, cure))

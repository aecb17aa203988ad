"""Who is ranked: the systems of each pair, less the excluded and the invalid."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace

from mtrank.collect.folder import Folder
from mtrank.collect.formats.inputs import Submission
from mtrank.config.task import Config
from mtrank.files import layout, limits
from mtrank.model.plan import Exclusion
from mtrank.problems import Problem, count, suggest


@dataclass
class Admission:
    entrants: dict[str, set[str]] = field(default_factory=dict)  # by pair, before any exclusion
    systems: dict[str, list[str]] = field(default_factory=dict)  # by pair
    submissions: list[Submission] = field(default_factory=list)
    exclusions: list[Exclusion] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def admit(config: Config, folder: Folder) -> Admission:
    admission = Admission(entrants={pair: set() for pair in folder.texts.testsets})
    submissions = {(s.pair, s.system): s for s in folder.texts.submissions}
    for pair, system in submissions:
        admission.entrants.setdefault(pair, set()).add(system)
    for pair, by_metric in folder.scores.given.items():
        admission.entrants.setdefault(pair, set()).update(*by_metric.values())
    limits.check_systems(len(set().union(*admission.entrants.values())))

    for pair, entrants in sorted(admission.entrants.items()):
        named = config.excluded_from(pair)
        admitted = admission.systems[pair] = []
        for system in sorted(entrants):
            submission = submissions.get((pair, system))
            if system in named:
                reason = (
                    f"Excluded by the organizers{': ' + named[system] if named[system] else '.'}"
                )
                admission.exclusions.append(Exclusion(pair, system, reason))
            elif submission and submission.faults:
                _reject(submission, admission, config)
            else:
                admitted.append(system)
                admission.submissions += [submission] if submission else []
    admission.systems.pop("", None)
    return admission


def check_config_names(
    config: Config, entrants: dict[str, set[str]], judged: set[str]
) -> list[Problem]:
    """A misspelt name would leave its setting without effect, so it is an error."""
    everyone = set().union(*entrants.values())
    problems = _unknown("pairs", "pair", config.pairs, entrants.keys() - {""})
    if isinstance(config.site.anonymous, dict):
        problems += _unknown("site.anonymous", "system", config.site.anonymous, everyone)
    scopes = [("", config.exclude, config.humeval, everyone)] + [
        (f"pairs.{pair}.", settings.exclude, settings.humeval, entrants[pair])
        for pair, settings in config.pairs.items()
        if pair in entrants
    ]
    for prefix, excluded, humeval, systems in scopes:
        problems += _unknown(f"{prefix}exclude", "system", excluded, systems | judged)
        if humeval:
            problems += _unknown(f"{prefix}humeval.pass_over", "system", humeval.pass_over, systems)
    return problems


def _reject(submission: Submission, admission: Admission, config: Config) -> None:
    if config.invalid_submissions == "stop":
        admission.problems += submission.faults
        return
    first, *others = submission.faults
    where = f", line {first.line}" if first.line else ""
    more = f" ({count(len(others), 'more fault')})" if others else ""
    reason = f"Invalid submission ({submission.file.name}{where}). {first.cause}{more}"
    admission.exclusions.append(Exclusion(submission.pair, submission.system, reason))
    admission.problems += [
        replace(fault, cure=f"{fault.cure} Until then it is excluded.").as_warning()
        for fault in submission.faults
    ]


def _unknown(key: str, noun: str, names: Iterable[str], known: Collection[str]) -> list[Problem]:
    return [
        Problem(
            f"unknown-{noun}",
            f"{key}: there is no {noun} '{name}' in data/.",
            suggest(name, known, "Remove it from the config."),
            layout.CONFIG,
        )
        for name in names
        if name not in known
    ]

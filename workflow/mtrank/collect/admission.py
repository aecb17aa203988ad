"""Who is ranked: the systems of each pair, less the excluded and the invalid."""

from dataclasses import dataclass, field, replace

from mtrank.collect.folder import Folder
from mtrank.collect.formats.inputs import Submission
from mtrank.config.collect import CollectSettings
from mtrank.files import limits
from mtrank.files.tables import is_summary
from mtrank.model.plan import Exclusion
from mtrank.problems import Problem, count


@dataclass
class Admission:
    entrants: dict[str, set[str]] = field(default_factory=dict)  # by pair, before any exclusion
    systems: dict[str, list[str]] = field(default_factory=dict)  # by pair
    submissions: list[Submission] = field(default_factory=list)
    exclusions: list[Exclusion] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def admit(config: CollectSettings, folder: Folder) -> Admission:
    admission = Admission(entrants={pair: set() for pair in folder.texts.testsets})
    submissions = {(s.pair, s.system): s for s in folder.texts.submissions}
    for pair, system in submissions:
        admission.entrants.setdefault(pair, set()).add(system)
    for pair, by_metric in folder.scores.given.items():
        entrants = admission.entrants.setdefault(pair, set())
        for system in sorted(set().union(*by_metric.values()) - entrants):
            if is_summary(system) and (system, "") not in folder.metadata.rows:
                cause = f"The scores of '{system}' are taken for a row of totals, and left out."
                cure = "If it is a system, give it a row in systems.csv."
                admission.problems.append(Problem("totals", cause, cure, pair=pair).as_warning())
            else:
                entrants.add(system)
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


def _reject(submission: Submission, admission: Admission, config: CollectSettings) -> None:
    if config.invalid_submissions == "stop":
        admission.problems += submission.faults
        return
    first, *others = submission.faults
    where = f", line {first.line}" if first.line else ""
    more = f" ({count(len(others), 'more fault')})" if others else ""
    reason = f"Invalid submission ({submission.file.name}{where}). {first.cause}{more}"
    admission.exclusions.append(Exclusion(submission.pair, submission.system, reason, True))
    admission.problems += [
        replace(fault, cure=f"{fault.cure} Until then it is excluded.").as_warning()
        for fault in submission.faults
    ]

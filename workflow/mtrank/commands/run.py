"""Run the workflow on a task folder."""

import re
from argparse import ArgumentParser, Namespace
from itertools import pairwise
from pathlib import Path

from mtrank.problems import MtrankError, Problem
from mtrank.workflow import SNAKEFILE

# With any other of Snakemake's options, a run shows Snakemake's own messages.
_EVERYDAY = {
    *("-c", "--cores", "-j", "--jobs", "-C", "--config", "--configfile", "--configfiles"),
    *("-F", "--forceall", "-R", "--forcerun", "-f", "--force", "-k", "--keep-going"),
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [DIR] [Snakemake options]"
    parser.add_argument(
        "words",
        nargs="*",
        metavar="DIR, options",
        help="the task (default: this folder), then options such as --cores 8 or --dry-run;"
        " -p shows Snakemake's own messages",
    )


def run(arguments: Namespace) -> None:
    words = arguments.words
    task, *options = words if words and not words[0].startswith("-") else [".", *words]
    _hand_over(Path(task), options)


def _split(option: str) -> list[str]:
    """Spell `--profile=slurm` as `--profile slurm`."""
    return option.split("=", 1) if option.startswith(("--profile=", "--config")) else [option]


def _hand_over(task: Path, options: list[str]) -> None:
    """Run Snakemake, which ends the process with its own status."""
    from mtrank.files.yamlfiles import read_yaml
    from mtrank.tools.tasks import require_task

    hint = "Name the task's folder first: mtrank run DIR [options]"
    require_task(task, f"{hint}, or start one with: mtrank init DIR")
    options = [word for option in options for word in _split(option)]
    for index, (option, value) in enumerate(pairwise(options), 1):
        # `--profile slurm` names the bundled profile, unless the user has one of that name.
        bundled = SNAKEFILE.parent / "profiles" / value
        if option == "--profile" and not Path(value).exists() and bundled.is_dir():
            options[index] = str(bundled)
        # Snakemake would answer faults in these two with a traceback.
        elif option in ("--configfile", "--configfiles"):
            read_yaml(Path(value))
        elif option in ("--config", "-C") and "=" not in value:
            raise MtrankError(Problem("usage", f"Write it as {option} KEY=VALUE."))
    from snakemake.cli import main

    # Of two values for an option, Snakemake takes the later, so the user's --cores wins. On a
    # cluster, --cores would cap the threads of all jobs together.
    cores = [] if "--profile" in options else ["--cores", "all"]
    command = [*cores, "--snakefile", str(SNAKEFILE), f"--directory={task}"]
    flags = {re.sub(r"=.*|(?<=^-[cj]).*", "", word) for word in options if word.startswith("-")}
    if flags <= _EVERYDAY:
        from mtrank.workflow.reports import keep_brief

        keep_brief(task)
        # Given as a profile, these would be announced.
        defaults = read_yaml(SNAKEFILE.parent / "profiles/default/profile.yaml").items()
        command += ["--workflow-profile=none"]
        command += [
            f"--{key}" if value == "true" else f"--{key}={value}" for key, value in defaults
        ]
    main([*command, *options])

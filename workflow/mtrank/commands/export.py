"""Write the selected systems' documents for human evaluation: a Pearmut campaign and a table."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import chdir
from pathlib import Path

from mtrank.commands import add_set_option
from mtrank.files import layout


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", nargs="?", type=Path, default=Path(), metavar="DIR", help="the task")
    add("--task", type=Path, metavar="DIR", help="the same as DIR")
    add("--out", type=Path, metavar="FOLDER", help=f"default: DIR/{layout.EXPORT}")
    add("--pair", action="append", default=[], help="default: every pair that selects systems")
    add_set_option(parser, "all")
    add("--annotators", type=_positive, default=1, metavar="N", help="split each pair N ways")
    add("--documents", type=_positive, metavar="N", help="draw N documents from each domain")
    add("--references", action="store_true", help="have the references judged too")
    add("--post-edit", action="store_true", help="also ask for post-edits, which give HTER")


def run(arguments: Namespace) -> None:
    from mtrank.tools.export.batches import Options
    from mtrank.tools.export.files import export
    from mtrank.tools.tasks import require_task

    task = arguments.task or arguments.folder
    out = arguments.out or task / layout.EXPORT
    folder = out.resolve()
    options = Options(
        arguments.annotators, arguments.documents, arguments.references, arguments.post_edit
    )
    require_task(task)
    with chdir(task):
        print(*export(arguments.pair, arguments.set, options, folder), sep="\n")
    inner = f"sets/{arguments.set or 'NAME'}" if (task / layout.DATA / "sets").is_dir() else ""
    print(f"The files are in {out}. Put the judgments in {task / layout.DATA / inner / 'human'}.")


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"'{text}' is not a whole number above 0")
    return int(text)

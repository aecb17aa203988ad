import pytest

from mtrank.collect.parameters import printed_parameters
from support import column


@pytest.mark.parametrize(
    ("written", "printed"),
    {
        "7b": "7",
        "633.2M": "<1",
        "4 * 14B": "56",
        "22A 235B": "235",
        "235B-A22B": "235",
        "70": "70",
        "<1": "<1",
        "7,77": "8",
        "1.5T": "1500",
        "unk": None,
        "7000000000": None,
        "2 ** 99999": None,
        "__import__('os').getpid() * 1": None,
    }.items(),
)
def test_parameter_counts(written, printed):
    assert printed_parameters(written) == printed


def test_metadata_reaches_the_page(task):
    task.write(
        "systems.csv",
        [
            "System;Display Name;Constrained;organizer;params_b;supported_pairs;unsupported_pairs",
            "Good;Good 2;No;TRUE;70B;en-cs, en-de;",
            "Fair;;1;;0,6;;en-de",
        ],
    )
    task.run_stages()
    keys = ("System", "LP supported", "Params (B)", "grey")
    assert [tuple(row[key] for key in keys) for row in task.table()] == [
        ("▲ Good 2", "✓", "70", True),
        ("Fair", "✗", "<1", False),
        ("Poor track unknown", "?", "?", False),
    ]


def test_a_row_for_one_pair_overlays_the_systems_own(task):
    task.add_pair("en-nl")
    task.write("systems.csv", ["system,pair,constrained,params_b", "Good,,yes,7", "Good,en-nl,no,"])
    rows = [row for row in task.run_stages() if row["system"] == "Good"]
    assert [(row["constrained"], row["params_b"]) for row in rows] == [
        ("true", "7"),
        ("false", "7"),
    ]


def test_misspellings_are_reported_with_the_nearest_name(task):
    task.write("systems.csv", ["system,constraned", "good,yes"])
    task.run_stages()
    messages = column(task.problems(), "message")
    assert "Did you mean 'Good'?" in messages["good"]
    assert "Did you mean 'constrained'?" in messages[""]


@pytest.mark.parametrize("in_table", ["T\u00e4hetorn", "Ta\u0308hetorn"])
def test_a_name_that_macos_decomposed_still_finds_its_row(task, in_table):
    task.write("system-outputs/en-de/Ta\u0308hetorn.txt", ["Katze", "Regen", "Äpfel"])
    task.write("systems.csv", ["system,params_b", f"{in_table},7"])
    assert column(task.run_stages(), "params_b")["T\u00e4hetorn"] == "7"

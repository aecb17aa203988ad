import re
from dataclasses import fields

import pytest

from mtrank.config.base import Settings
from mtrank.config.define import KINDS
from mtrank.metrics.catalog import built_in
from support import OUTPUTS, REPOSITORY, column

START = "name: T\nmetrics: [chrf++]\n"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (START + "extra_metric: [bleu]", "Did you mean 'extra_metrics'?"),
        (START + "pairs: {en-de: {lowresource: true}}", "Did you mean 'low_resource'?"),
        (START + "pairs: {en_de: {low_resource: true}}", "Did you mean 'en-de'?"),
        (START + "pairs: {en-de: {exclude: [good]}}", "Did you mean 'Good'?"),
        (START + "humeval: {pass_over: [Fiar]}", "Did you mean 'Fair'?"),
        (START + "humeval: {total: 4}", "'constrained' (8) is above 'total' (4)"),
        (START + "ranking: wmt23", "'wmt25' or 'wmt24'"),
        (START + "extra_metrics: [chrf++]", "listed twice"),
        (START + "name: U", "config.yaml:3: This is not valid YAML: the key 'name' appears twice"),
        (START + "pairs:\n\ten-de: {}", "config.yaml:4: This is not valid YAML"),
        (START + "define: {m: {kind: blue}}", "Did you mean 'bleu'?"),
        (START + "define: {m: {kind: bleu, tokenise: zh}}", "Did you mean 'tokenize'?"),
        (START + "define: {m: {kind: bleu, tokenize: x}}", "define.m: 'tokenize' is one of"),
        (START + "define: {../m: {kind: bleu}}", "Choose a new id"),
        (START + "define: {xcomet-xl: {long_segments: split}}", "under a published name"),
        (START + "define: {m: {kind: metricx, model: x}}", "Set 'variant'"),
        (START + "define: {metricx-23-xl: {precision: float16}}", "overflows in float16"),
        (
            START + "define: {m: {kind: gemba-da, model: x, input_price: 1}}",
            "Set both 'input_price'",
        ),
        (START + "define: {gemba-esa-gpt-4.1: {api_key_env: sk-abc}}", "It is not the key"),
        (START + "define: {gemba-esa-gpt-4.1: {base_url: 'http://a:b@c'}}", "no login"),
        ("name: T\nmetrics: [xcomet]", "Did you mean 'xcomet-xl'?"),
        ("name: T", "metrics: Field required"),
        ("", "holds no settings"),
    ],
)
def test_a_fault_is_explained(task, text, said):
    task.configure(text)
    assert said in task.error().message


@pytest.mark.parametrize("name", ["007", "4.10", "No", "null"])
def test_yaml_does_not_reinterpret_names(task, name):
    task.write(f"system-outputs/en-de/{name}.txt", OUTPUTS["Good"])
    task.configure(START + f"exclude: [{name}]")
    assert set(column(task.run_stages(), "autorank")) == set(OUTPUTS)


def test_a_pairs_quotas_overlay_the_tasks(task):
    for pair in ("en-nl", "en-fr"):
        task.add_pair(pair)
    task.write("systems.csv", ["system,constrained", "Poor,true", "Good,false", "Fair,false"])
    task.configure(
        humeval={"constrained": 1, "total": 2},
        pairs={"en-fr": {"humeval": False}, "en-nl": {"humeval": {"pass_over": ["Good"]}}},
    )
    assert [row["humeval"] for row in task.run_stages()] == [
        *("true", "false", "true"),
        *("", "", ""),
        *("false", "true", "true"),
    ]


def descendants(kind):
    return [each for child in kind.__subclasses__() for each in (child, *descendants(child))]


def test_every_setting_and_metric_is_documented():
    manual = (REPOSITORY / "config/README.md").read_text("utf-8")
    keys = {key for model in descendants(Settings) for key in model.model_fields}
    kinds = [*KINDS.values(), *built_in()]
    keys |= {field.name for kind in kinds for field in fields(kind)} - {"id"}
    keys |= {*KINDS, *(metric.id for metric in built_in())}
    assert keys <= set(re.findall(r"`([^`\n]+)`", manual))


@pytest.mark.parametrize("null", ["null", "~", ""])
def test_null_leaves_a_key_unset(task, null):
    task.configure(
        f"{START}human_caveat: {null}\ncache: {null}\nexclude:\n  A: {null}\n  null: 'null'\n"
    )
    config = task.config()
    assert (config.human_caveat, str(config.cache)) == ("", "cache")
    assert config.exclude == {"A": "", "null": "null"}


def test_null_leaves_a_key_of_a_baseline_unset(task):
    task.configure(f"{START}baselines: {{B: {{model: gpt-4.1, max_tokens: null, prompt: null}}}}")
    baseline = task.config().baseline("B")
    assert (baseline.token_limit, baseline.prompt) == (8192, None)


def test_merge_keys_share_settings(task):
    task.configure(
        "name: T\nmetrics: [a, b]\ndefine:\n"
        "  a: &shared {kind: bleu, tokenize: char, label: 1.10}\n"
        "  b: {<<: *shared, tokenize: intl}\n"
    )
    metric = task.config().metric("b")
    assert (metric.tokenize, metric.label) == ("intl", "1.10")


def test_a_pair_that_only_turns_selection_on_keeps_the_tasks_quotas(task):
    task.configure(humeval={"constrained": 0, "total": 1}, pairs={"en-de": {"humeval": True}})
    assert [row["humeval"] for row in task.run_stages()] == ["true", "false", "false"]

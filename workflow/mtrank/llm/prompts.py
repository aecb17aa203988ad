"""Prompts: YAML files of chat messages, with $placeholders."""

import json
from dataclasses import dataclass
from pathlib import Path
from string import Template

from mtrank.files.cache import digest
from mtrank.files.yamlfiles import read_yaml
from mtrank.llm.dialogue import Message
from mtrank.problems import MtrankError, Problem, suggest

BUILT_IN = Path(__file__).with_name("prompt_files")


@dataclass(frozen=True)
class Prompt:
    steps: dict[str, list[Message]]

    @property
    def digest(self) -> str:
        return digest(self.steps)[:12]

    def fill(self, step: str, languages: tuple[str, str], **texts: str) -> list[Message]:
        """Fill in a step's messages, in one pass, so that no text is read as a placeholder."""
        values = texts | {
            f"{name}_json": json.dumps(texts[name], ensure_ascii=False) for name in texts
        }
        values["source_language"], values["target_language"] = languages
        return [
            {"role": message["role"], "content": Template(message["content"]).substitute(values)}
            for message in self.steps[step]
        ]


def load_prompt(own: Path | None, built_in: str, steps: tuple[str, ...]) -> Prompt:
    path = own or BUILT_IN / f"{built_in}.yaml"
    written = read_yaml(path)

    def refuse(cause: str, cure: str) -> MtrankError:
        return MtrankError(Problem("bad-prompt", cause, cure, path))

    if set(written) != set(steps):
        raise refuse(f"Its steps are {', '.join(written)}.", f"Give it: {', '.join(steps)}.")
    for step, messages in written.items():
        if not isinstance(messages, list) or not all(map(_is_message, messages)):
            raise refuse(f"'{step}' is not a list of messages.", "Give each a role and a content.")
        templates = [Template(message["content"]) for message in messages]
        if not all(template.is_valid() for template in templates):
            raise refuse(f"'{step}' has a $ that starts no placeholder.", "Write it as $$.")
        used = {name for template in templates for name in template.get_identifiers()}
        needed = ["source"] if step == "translate" else ["source", "translation"]
        texts = needed + (["errors"] if step == "score" and "errors" in steps else [])
        known = {"source_language", "target_language", *texts, *(f"{t}_json" for t in texts)}
        for name in sorted(used - known):
            raise refuse(f"'{step}' has no placeholder ${name}.", suggest(name, known))
        for name in needed:
            if not used & {name, f"{name}_json"}:
                raise refuse(f"'{step}' never shows the {name}.", f"Add ${name} or ${name}_json.")
    return Prompt({step: written[step] for step in steps})


def _is_message(message: object) -> bool:
    match message:
        case {"role": str(), "content": str()}:
            return True
    return False

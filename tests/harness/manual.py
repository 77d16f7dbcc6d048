"""The examples in the README and in docs/, for the tests that run them."""

import re

from harness.paths import ROOT


def examples(page: str, language: str) -> str:
    blocks = re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    return "".join(blocks)


def statements_of(page: str) -> list[str]:
    text = re.sub(r"--.*", "", examples(page, "sql"))
    return [statement.strip() for statement in text.split(";") if statement.strip()]

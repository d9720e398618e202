"""A look at an input that never stops to ask, for building a form around it."""

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from arise_core.errors import ChoiceNeeded, InputError
from arise_core.inputs.gene_list import GeneList
from arise_core.inputs.options import Findings, Options, Source
from arise_core.inputs.reader import read

GUESSED_OPTIONS = (
    "sheet",
    "contrast",
    "group",
    "species",
    "gene_column",
    "effect_column",
    "p_column",
    "padj_column",
    "effect_scale",
    "p_scale",
)


@dataclass(frozen=True, eq=False)
class Inspection:
    """What the reader makes of an input. Exactly one of `genes`, `question` and `problem` is set.

    `preview` holds the first rows as text. `guesses` has the value in use for each of
    `GUESSED_OPTIONS`, or None. While a question is open, both show its first choice.
    """

    preview: pd.DataFrame
    columns: tuple[str, ...]
    sheets: tuple[str, ...]
    contrasts: tuple[str, ...]
    groups: tuple[str, ...]
    guesses: dict[str, str | None]
    genes: GeneList | None = None
    question: ChoiceNeeded | None = None
    problem: str | None = None


def inspect_source(source: Source, **options: Any) -> Inspection:
    """Takes the keywords of `read_genes`. Raises `InputError` only when there is nothing to show."""
    settings = Options(**options)
    genes = question = problem = None
    while True:
        findings = Findings()
        try:
            genes = read(source, settings, findings)
        except ChoiceNeeded as error:
            question = question or error
            if error.option in GUESSED_OPTIONS and error.choices and getattr(settings, error.option) is None:
                first_choice: dict[str, Any] = {error.option: error.choices[0]}
                settings = replace(settings, **first_choice)
                continue
        except InputError as error:
            if findings.preview.empty and not findings.offers:
                raise
            problem = str(error)
        break
    return Inspection(
        preview=findings.preview,
        columns=tuple(findings.preview.columns),
        sheets=findings.offers.get("sheet", ()),
        contrasts=findings.offers.get("contrast", ()),
        groups=findings.offers.get("group", ()),
        guesses={option: findings.guesses.get(option) for option in GUESSED_OPTIONS},
        genes=None if question else genes,
        question=question,
        problem=None if question else problem,
    )

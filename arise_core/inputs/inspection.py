"""A look at an input that never stops to ask, for building a form around it."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from arise_core.errors import ChoiceNeeded, InputError
from arise_core.inputs.columns.meaning import Meaning, Rows, choose_rows, find_meaning, survey
from arise_core.inputs.files.opening import Content, Sheet, choose_sheet, open_source, sheet_choices
from arise_core.inputs.gene_list import GeneList
from arise_core.inputs.lists.building import build_list
from arise_core.inputs.options import ABOUT, Options, Source
from arise_core.inputs.problems import WhichContrast, without_flags


@dataclass(frozen=True, eq=False)
class Inspection:
    """What the reader makes of an input. Exactly one of `genes`, `question` and `problem` is set.

    `preview` holds the first rows as text. `guesses` has the value in use for each option that the
    reader guesses, or None. While a question is open, both show its first choice.
    """

    preview: pd.DataFrame
    columns: tuple[str, ...]
    sheets: tuple[str, ...]
    contrasts: tuple[str, ...]
    groups: tuple[str, ...]
    guesses: dict[str, str | None] = field(default_factory=dict)
    genes: GeneList | None = None
    question: ChoiceNeeded | None = None
    problem: str | None = None


@dataclass(frozen=True, eq=False)
class _Attempt:
    """What each stage gave, up to the one that stopped."""

    sheet: Sheet | None
    rows: Rows | None
    meaning: Meaning | None
    outcome: GeneList | ChoiceNeeded | InputError


def inspect_source(source: Source, **keywords: Any) -> Inspection:
    """Takes the keywords of `read_genes`. Raises `InputError` only when there is nothing to show."""
    options, content = Options(**keywords), open_source(source)
    first = last = _attempt(content, options)
    offers: dict[str, tuple[str, ...]] = {}
    while isinstance(asked := last.outcome, ChoiceNeeded) and asked.choices:
        if not ABOUT[asked.option].is_guessed or getattr(options, asked.option) is not None:
            break
        if isinstance(asked, WhichContrast):
            offers[asked.option] = asked.choices
        first_choice: dict[str, Any] = {asked.option: asked.choices[0]}
        options = replace(options, **first_choice)
        last = _attempt(content, options)
    outcome, sheets = first.outcome, sheet_choices(content)
    if isinstance(outcome, InputError) and first.sheet is None and len(sheets) < 2:
        raise outcome
    if last.rows and last.rows.groups:
        offers[last.rows.groups.option] = last.rows.groups.choices
    if last.meaning and len(last.meaning.roles.leaders) > 1:
        offers["contrast"] = tuple(column.name for column in last.meaning.roles.leaders)
    preview = last.sheet.table.preview() if last.sheet else pd.DataFrame()
    return Inspection(
        preview=preview,
        columns=tuple(preview.columns),
        sheets=sheets,
        contrasts=offers.get("contrast", ()),
        groups=offers.get("group", ()),
        guesses=_guesses(last),
        genes=outcome if isinstance(outcome, GeneList) else None,
        # Its traceback would keep the whole parsed table alive.
        question=outcome.with_traceback(None) if isinstance(outcome, ChoiceNeeded) else None,
        problem=without_flags(outcome) if isinstance(outcome, InputError) else None,
    )


@np.errstate(all="ignore")
def _attempt(content: Content, options: Options) -> _Attempt:
    sheet = rows = meaning = None
    try:
        sheet = choose_sheet(content, options.sheet)
        rows = survey(sheet.table, options)
        rows = choose_rows(rows, options)
        meaning = find_meaning(rows, options)
        return _Attempt(sheet, rows, meaning, build_list(sheet.name, meaning, options))
    except (ChoiceNeeded, InputError) as error:
        return _Attempt(sheet, rows, meaning, error)


def _guesses(attempt: _Attempt) -> dict[str, str | None]:
    guesses: dict[str, str | None] = {option: None for option, about in ABOUT.items() if about.is_guessed}
    guesses["sheet"] = attempt.sheet.name if attempt.sheet else None
    if rows := attempt.rows:
        source = attempt.meaning.source if attempt.meaning else rows.sources[0]
        guesses |= {"gene_column": source.column, "species": source.species}
        if rows.groups:
            guesses[rows.groups.option] = rows.group
            guesses["group_column"] = " and ".join(column.name for column in rows.groups.columns)
    if meaning := attempt.meaning:
        roles, values = meaning.roles, meaning.values
        columns = {"effect_column": roles.effect, "p_column": roles.p, "padj_column": roles.padj}
        guesses |= {option: column.name if column else None for option, column in columns.items()}
        guesses |= {"effect_scale": values.effect_scale, "p_scale": values.p_scale}
        if roles.leader in roles.leaders and roles.leader and len(roles.leaders) > 1:
            guesses["contrast"] = roles.leader.name
    return guesses

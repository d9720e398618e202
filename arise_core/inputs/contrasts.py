"""Every contrast of one or more files: each sheet, stacked group, comparison and list."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from arise_core.errors import InputError
from arise_core.inputs.columns.meaning import Meaning, Rows, choose_rows, find_meaning, survey
from arise_core.inputs.files.opening import Sheet, choose_sheet, open_source, usable_sheets
from arise_core.inputs.files.sources import Upload
from arise_core.inputs.files.workbook import Workbook
from arise_core.inputs.gene_list import GeneList
from arise_core.inputs.lists.background import Measured, read_background
from arise_core.inputs.lists.building import build_list
from arise_core.inputs.lists.description import contrast_names
from arise_core.inputs.options import GeneSets, Options, Source
from arise_core.inputs.problems import Unusable, WhichContrast, without_flags

MAX_CONTRASTS = 200
_EXTENSIONS = re.compile(r"(?i)(?:\.(?:[ct]sv|txt|tab(?:ular)?|xls[xbm]?|ods|rnk|diff|gz|bz2|xz|zip))+$")


@dataclass(frozen=True, eq=False)
class Contrasts:
    """The gene lists by name, and for each contrast that cannot be read, the reason."""

    lists: dict[str, GeneList]
    problems: dict[str, str]


@dataclass(frozen=True, eq=False)
class _Part:
    """One contrast of a file, as far as its columns were understood. `names` tell it from the others."""

    names: list[str]
    sheet: str | None
    meaning: Meaning | InputError


def read_contrasts(
    *sources: Source,
    top: int | None = None,
    padj: float = Options.padj,
    min_lfc: float = Options.min_lfc,
    direction: str = Options.direction,
    max_genes: int | None = Options.max_genes,
    species: str | None = None,
    background: "Source | None" = None,
    background_sheet: str | None = None,
    sheet: str | None = None,
    contrast: str | None = None,
    group: str | None = None,
    group_column: str | None = None,
    gene_column: str | None = None,
    effect_column: str | None = None,
    p_column: str | None = None,
    padj_column: str | None = None,
    effect_scale: str | None = None,
    p_scale: str | None = None,
    flip: bool = False,
    conditions: tuple[str, str] | None = None,
    library: "GeneSets | None" = None,
) -> dict[str, GeneList]:
    """Read every contrast or cluster of a study: all the answers to `read_genes`'s "which one?".

    Parameters
    ----------
    *sources
        One or more of what `read_genes` takes. Each may have several sheets, comparisons side by side
        or stacked, a column of clusters, or one list in each column.
    sheet, contrast, group
        Read only this sheet, comparison or group, and all that it holds.
    top, padj, min_lfc, direction, max_genes, species, background, background_sheet, group_column, \
gene_column, effect_column, p_column, padj_column, effect_scale, p_scale, flip, conditions, library
        As in `read_genes`, for every contrast.

    Returns
    -------
    The gene lists, by the names that the file gives them, joined as "sheet / cluster" where it takes
    several. A contrast with too few significant genes is there too, with few or none chosen. One that
    cannot be read is left out, and the notes of the others say so.

    Raises
    ------
    ChoiceNeeded
        Something else has to be settled, such as the species.
    InputError
        No contrast can be read, or there are more than 200.

    Examples
    --------
    >>> lists = read_contrasts("markers.csv")
    >>> lists["0"].up
    """
    found = inspect_contrasts(
        *sources, **{name: value for name, value in locals().items() if name != "sources"}
    )
    notes = [f'Left out "{name}". {problem}' for name, problem in found.problems.items()]
    return {name: replace(genes, notes=(*genes.notes, *notes)) for name, genes in found.lists.items()}


@np.errstate(all="ignore")
def inspect_contrasts(*sources: Any, **keywords: Any) -> Contrasts:
    """As `read_contrasts`, with the contrasts that cannot be read set apart."""
    options = Options(**keywords)
    files = _files(sources)
    _check_count(len(files))
    parts: list[tuple[str, _Part]] = []
    for source in files:
        title, own = _parts_of(source, options)
        for part in own:
            names = [title, *part.names] if len(files) > 1 else part.names or [_lone_name(part) or title]
            parts.append((title, replace(part, names=names)))
            _check_count(len(parts))

    lists: dict[str, GeneList] = {}
    problems: dict[str, InputError] = {}
    backgrounds: dict[str, Measured | None] = {}
    for name, (title, part) in zip(
        _distinct([" / ".join(part.names) for _, part in parts]), parts, strict=True
    ):
        try:
            if isinstance(part.meaning, InputError):
                raise part.meaning
            source = part.meaning.source
            if source.species not in backgrounds:
                backgrounds[source.species] = read_background(source, options)
            genes = build_list(
                part.sheet, part.meaning, options, backgrounds[source.species], may_be_short=True
            )
        except InputError as error:
            problems[name] = error
            continue
        short = [title] * (len(files) > 1) + [genes.contrast] * bool(genes.contrast)
        lists[name] = replace(genes, contrast=" / ".join(short) or name)
    if not lists:
        raise next(iter(problems.values()))
    return Contrasts(lists, {name: without_flags(error) for name, error in problems.items()})


def _files(sources: tuple[Any, ...]) -> list[Any]:
    """The sources, also where they come as one list. A list of ids is one source."""
    if not sources:
        raise InputError("Give at least one file or table.")
    if len(sources) == 1 and isinstance(items := sources[0], list | tuple) and items:
        is_file = [isinstance(item, Upload | Path) or bool(_EXTENSIONS.search(str(item))) for item in items]
        if all(is_file) or all(hasattr(item, "columns") for item in items):
            return list(items)
    return list(sources)


def _check_count(count: int) -> None:
    if count > MAX_CONTRASTS:
        raise Unusable(
            f"There are more than {MAX_CONTRASTS} contrasts, which is the limit. Keep those that you want "
            "to compare, or check which column is taken for the groups.",
            "group_column",
        )


def _parts_of(source: Any, options: Options) -> tuple[str, Iterator[_Part]]:
    """A name for the source, and its contrasts."""
    try:
        content = open_source(source)
        if isinstance(content, Workbook) and options.sheet is None:
            _check_count(len(content.visible) // 2)
            sheets = usable_sheets(content)
        else:
            sheets = [choose_sheet(content, options.sheet)]
    except InputError as error:
        name = (
            source.name
            if isinstance(source, Upload)
            else Path(source).name
            if isinstance(source, str | Path)
            else ""
        )
        return _title(name or "table"), iter([_Part([], None, error)])
    parts = (part for sheet in sheets for part in _parts_of_sheet(sheet, len(sheets) > 1, options))
    return _title(content.source), parts


def _lone_name(part: _Part) -> str | None:
    """What a table with one contrast calls it, if anything."""
    if isinstance(part.meaning, InputError):
        return None
    table = part.meaning.rows.table
    if (group := table.named("group", "cluster", "contrast")) and len(group.distinct) == 1:
        return group.distinct[0]
    return " vs ".join(table.conditions or ())


def _title(name: str) -> str:
    return _EXTENSIONS.sub("", name) or name


def _parts_of_sheet(sheet: Sheet, is_one_of_several: bool, options: Options) -> Iterator[_Part]:
    name = sheet.name if is_one_of_several else None
    try:
        whole = survey(sheet.table, options)
        try:
            groups = [choose_rows(whole, options)]
        except WhichContrast:
            groups = []
    except InputError as error:
        yield _Part([name] if name else [], name, error)
        return
    if not groups:
        assert whole.groups is not None
        _check_count(len(whole.groups.rows))
        groups = [whole.of_group(group) for group in whole.groups.rows]
    for rows in groups:
        yield from _parts_of_rows(name, rows, options, [])


def _parts_of_rows(sheet: str | None, rows: Rows, options: Options, answers: list[str]) -> Iterator[_Part]:
    try:
        meaning = find_meaning(rows, options)
    except WhichContrast as question:
        _check_count(len(question.choices))
        for choice in question.choices:
            answer: dict[str, Any] = {question.option: choice}
            yield from _parts_of_rows(sheet, rows, replace(options, **answer), [*answers, choice])
    except InputError as error:
        yield _Part([name for name in (sheet, rows.group, *answers) if name], sheet, error)
    else:
        yield _Part(contrast_names(sheet, meaning)[0], sheet, meaning)


def _distinct(names: list[str]) -> list[str]:
    taken: Counter[str] = Counter()
    distinct = []
    for name in names:
        copy = name
        while copy in distinct:
            taken[name] += 1
            copy = f"{name} ({taken[name] + 1})"
        distinct.append(copy)
    return distinct

"""What was understood, in words. It is for people to read: no logic depends on it."""

import re

from arise_core.inputs.columns.groups import ALL_ROWS
from arise_core.inputs.columns.meaning import Meaning
from arise_core.inputs.files.sources import savable
from arise_core.inputs.options import Options

_UP_OF_A_RANK = {
    "rank-up-first": ("near the start", "near the end"),
    "rank-down-first": ("near the end", "near the start"),
}


def find_conditions(meaning: Meaning, options: Options) -> tuple[str, str] | None:
    if options.conditions is not None:
        return savable(str(options.conditions[0])), savable(str(options.conditions[1]))
    table = meaning.rows.table
    named = table.conditions or meaning.values.conditions
    # Cuffdiff's fold change is its second sample over its first.
    over, under = table.named("sample 2"), table.named("sample 1")
    if over and under and not over.is_numeric and len(set(over.sample) | set(under.sample)) == 2:
        named = over.text[0], under.text[0]
    return (named[1], named[0]) if named and options.flip else named


def describe(
    sheet: str | None, meaning: Meaning, identifiers: str, background: str, options: Options
) -> dict[str, str]:
    rows, roles, values = meaning.rows, meaning.roles, meaning.values
    is_stacked_comparison = bool(rows.groups and rows.groups.are_comparisons)
    side_by_side = roles.leader.name if roles.leader and len(roles.leaders) > 1 else None
    signs = values.sign_column
    facts = {
        "Sheet": sheet,
        "Format": rows.table.format + ("" if rows.table.has_header else ", no header"),
        "Group": None if is_stacked_comparison else rows.group,
        "Comparison": rows.group if is_stacked_comparison else side_by_side,
        "Gene column": meaning.source.column,
        "Species": meaning.source.species,
        "Identifiers": identifiers,
        "Effect column": roles.effect and roles.effect.name,
        "P-value column": roles.p and roles.p.name,
        "Adjusted p-value column": roles.padj and roles.padj.name,
        "Statistic column": roles.statistic and roles.statistic.name,
        "P-value scale": values.p_scale,
        "Effect scale": values.effect_scale,
        "Direction column": signs.name if signs and signs not in (roles.effect, roles.statistic) else None,
        "Hit column": values.hit_column and values.hit_column.name,
        "Background": background,
        "Up means": _meaning_of_up(meaning, options),
    }
    return {label: str(value) for label, value in facts.items() if value}


def _meaning_of_up(meaning: Meaning, options: Options) -> str | None:
    roles, values, flip = meaning.roles, meaning.values, bool(options.flip)
    if (column := values.sign_column) is None:
        return None
    if conditions := find_conditions(meaning, options):
        return f"higher in {conditions[0]} than in {conditions[1]}"
    if column not in (roles.effect, roles.statistic):
        return f'{"down" if flip else "up"} in "{column.name}"'
    scale = values.effect_scale if column is roles.effect else "auc" if roles.is_auc else None
    if scale in _UP_OF_A_RANK:
        return f'{_UP_OF_A_RANK[scale][flip]} of "{column.name}"'
    neutral = {"ratio": 1, "auc": 0.5}.get(scale or "", 0)
    return f'"{column.name}" {"below" if flip else "above"} {neutral}'


def contrast_names(sheet: str | None, meaning: Meaning) -> tuple[list[str], list[str]]:
    """The sheet, group and column that tell this contrast from the others: as written, and in short."""
    rows, roles = meaning.rows, meaning.roles
    parts = [part for part in (sheet, rows.group) if part and part != ALL_ROWS]
    if roles.leader and len(roles.leaders) > 1:
        name = roles.leader.name
        return [*parts, name], [*parts, _without_role(name, roles.leader.header.label.split())]
    if len(rows.sources) > 1 and not roles.columns:
        parts.append(meaning.source.column)
    return parts, parts


def _without_role(name: str, label: list[str]) -> str:
    """ "logFC.KOvsWT" becomes "KOvsWT": the shortest stretch of the name that holds all of its label."""
    words = r".*?".join(map(re.escape, label))
    whole_first_word = rf"(?={re.escape(label[0])}(?![^\W_]))" if label else ""
    for start in (whole_first_word, ""):
        if words and (found := re.search(rf"(?<![^\W_]){start}{words}\+?", name, re.IGNORECASE)):
            return found[0] if found[0].count("(") == found[0].count(")") else name
    return name

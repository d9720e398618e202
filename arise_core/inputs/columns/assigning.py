"""Which columns hold the effect, the test statistic and the p-values."""

from dataclasses import replace
from typing import Any

import numpy as np

from arise_core.errors import ChoiceNeeded, InputError
from arise_core.inputs.columns import shapes
from arise_core.inputs.columns.comparisons import (
    choose_leader,
    find_leaders,
    likeness,
    own_columns,
    partner_by_place,
)
from arise_core.inputs.columns.flags import is_named_for_hits, mark_columns, stated_directions
from arise_core.inputs.columns.groups import ALL_ROWS
from arise_core.inputs.columns.inference import (
    doubt_lone_score,
    size_of,
    with_auc,
    with_effect,
    with_p_values,
    with_posterior,
)
from arise_core.inputs.columns.names import fits
from arise_core.inputs.columns.roles import Roles
from arise_core.inputs.columns.unexplained import is_unreadable, refuse_matrix, settle_unexplained
from arise_core.inputs.files.table import Column, Table
from arise_core.inputs.options import NO_COLUMN, Options, is_none, listed

_ROLES = ("effect", "statistic", "p", "padj")
# For each role that the user has spoken on: its column, or None for none.
Given = dict[str, Any]


def find_roles(table: Table, measures: list[Column], options: Options) -> Roles:
    """By the user's word first, then by the columns' names, and last by their values."""
    given = _given(table, options)
    if not given:
        refuse_matrix(table, measures)
    free = [column for column in measures if column not in given.values()]
    is_mark_chosen = options.contrast and options.contrast in (
        ALL_ROWS,
        *(c.name for c in mark_columns(table)),
    )
    roles = _by_name(table, measures, free, given, None if is_mark_chosen else options.contrast)
    roles = _by_value(table, roles, free, given)
    if "padj" not in given and _rates_identification(table, roles):
        free = [column for column in free if column not in roles.columns]
        roles = replace(roles, padj=None) if roles.effect else Roles()
    if not roles.columns and "effect" not in given:
        turned_off = ("p", "padj") if given else ()
        left = [column for column in free if column.header.role not in turned_off]
        roles = Roles(effect=settle_unexplained(table, left))
    if not roles.columns:
        roles = _with_marks(table, options.contrast)
    unread = [
        f'"{column.name}" was not used, because its cells are not plain numbers.'
        for column in table.columns
        if is_unreadable(column) and not (getattr(roles, column.header.role) or column.header.role in given)
    ]
    return replace(roles, notes=(*roles.notes, *unread))


def _given(table: Table, options: Options) -> Given:
    wanted = {"effect": options.effect_column, "p": options.p_column, "padj": options.padj_column}
    if options.effect_scale == NO_COLUMN:
        wanted["effect"] = NO_COLUMN
    given: Given = {}
    for role, name in wanted.items():
        if name is not None:
            given[role] = column = None if is_none(name, table.names) else table.column(name)
            if column and np.isnan(column.numbers).all():
                raise InputError(f'The column "{column.name}" holds no numbers. Choose another one.')
    return given


def _by_name(
    table: Table, measures: list[Column], free: list[Column], given: Given, contrast: str | None
) -> Roles:
    leaders = find_leaders(measures)
    if leaders and leaders[0].header.role != "effect" and given:
        # The user's column stands for its comparison, if there is one to stand for.
        spoken = [column for column in given.values() if column]
        leaders = leaders if spoken and len(leaders) > 1 else []
        own = [c for c in leaders if c in spoken or own_columns(spoken, c, leaders)]
        contrast = own[0].name if own else contrast if leaders else None
    named = next((column for column in measures if column.name == contrast), None)
    leader = given.get("effect") or choose_leader(table.source, leaders, contrast, named)
    if given.get("effect") and leaders and leaders[0].header.role != "effect":
        leader = choose_leader(table.source, leaders, contrast, named) if contrast else leader
    found = dict(given)
    for column in (named, leader):
        if column in free and column and fits(column, role := column.header.role) and role in _ROLES:
            found.setdefault(role, column)
    roles = Roles(**found, leaders=tuple(leaders), leader=leader)
    for role in ("p", "padj", "statistic"):
        if role not in found:
            roles = _with_partner(table, roles, role, [column for column in free if fits(column, role)])
    return roles


def _by_value(table: Table, named: Roles, free: list[Column], given: Given) -> Roles:
    unknown = [column for column in free if column.header.role == "unknown" and column not in named.columns]
    if len(named.leaders) > 1:
        assert named.leader
        unknown = _unknown_of(unknown, named.leader, list(named.leaders))
    roles = with_auc(named, free)
    if not given:
        doubt_lone_score(roles)
    unknown = [] if roles.is_auc and roles.effect else unknown[:100]
    may_find_p = not ({"p", "padj"} & given.keys() or roles.is_auc)
    if may_find_p:
        roles = with_p_values(roles, unknown)
    if "effect" not in given and roles.effect is None:
        # "rank" and "b" are often just what a signed score is called.
        spare = [c for c in free if c.header.words in ("rank", "b") and shapes.is_signed(c.numbers)]
        roles = with_effect(table, roles, [c for c in unknown if c not in roles.columns] or spare)
    if may_find_p:
        roles = with_posterior(roles, unknown)
    guessed = [
        c.name
        for c in roles.columns
        if c not in named.columns and not (roles.is_auc and c is roles.statistic)
    ]
    note = f"The meaning of {listed(guessed)} was worked out from the values, not from a name. Check it."
    return replace(roles, notes=(*roles.notes, note)) if guessed else roles


def _unknown_of(unknown: list[Column], leader: Column, leaders: list[Column]) -> list[Column]:
    """A comparison's columns by their names or, if there is one signed column for each, by their order."""
    if own := own_columns(unknown, leader, leaders):
        return own
    signed = [] if leader.header.role == "effect" else [c for c in unknown if shapes.is_signed(c.numbers)]
    return [signed[leaders.index(leader)]] if len(signed) == len(leaders) and leader in leaders else []


def _with_marks(table: Table, wanted: str | None) -> Roles:
    """For a table with no statistics: the column that marks its hits, if any."""
    if wanted == ALL_ROWS or not (marks := mark_columns(table)):
        return Roles()
    # "Significant" beside "Direction" is one comparison, but "KO" beside "OE" are two.
    named = [column for column in marks if is_named_for_hits(column)]
    if wanted is None and len(named) == 1:
        return Roles(marks=named[0])
    if wanted is None and len(marks) == 1:
        if stated_directions(marks[0]) is not None:
            return Roles(marks=marks[0])
        question = f'"{marks[0].name}" marks some genes of {table.source}. Are those the hits, or all rows?'
        raise ChoiceNeeded(question, option="contrast", choices=[marks[0].name, ALL_ROWS])
    chosen = choose_leader(table.source, marks, wanted, None)
    return Roles(marks=chosen, leaders=tuple(marks), leader=chosen)


def _rates_identification(table: Table, roles: Roles) -> bool:
    """A search engine's q-value says how surely a protein was identified, not whether it changed."""
    if roles.p or not (roles.padj and roles.padj.header.says(r"\bq")):
        return False
    if roles.effect:
        # A test's q-value is large wherever the change is slight.
        sizes, q = shapes.present(size_of(roles.effect)), shapes.present(roles.padj.numbers)
        if roles.padj.header.label or (sizes < 0.1).mean() < 0.1 or (q > 0.1).mean() > 0.02:
            return False
    return any(column.header.says("intensity|peptides|abundance|quantity") for column in table.columns)


def _with_partner(table: Table, roles: Roles, role: str, columns: list[Column]) -> Roles:
    """With the column of this role that belongs to the leader's comparison."""
    leader, several = roles.leader, len(roles.leaders) > 1
    if role == "padj" and roles.p:
        columns = [column for column in columns if not _is_unrelated(roles.p, column)]
        leader = roles.p if (roles.p.header.label or roles.p.header.variant) and not several else leader
    if role == "statistic" and roles.effect:
        columns = [column for column in columns if not _scores_something_else(roles.effect, column)]
    if not columns:
        return roles
    if several and leader and (placed := partner_by_place(columns, leader, roles.leaders, table)):
        return replace(roles, **Given({role: placed}))
    scores = [likeness(column, leader) if leader else 0.0 for column in columns]
    best = [column for column, score in zip(columns, scores, strict=True) if score == max(scores)]
    variant = roles.p.header.variant if roles.p else ""
    # "padj" is surer than "pvalue adj", whose "adj" may be the adjacent tissue.
    best.sort(
        key=lambda c: (
            c.header.is_log,
            c.header.says("bonf|holm|fwer"),
            not c.header.says("padj|fdr"),
            role == "padj" and c.header.variant != variant,
        )
    )
    if several:
        rivals = max(likeness(best[0], other) for other in roles.leaders if other is not leader)
        shared = len({column.header.label for column in columns}) == 1
        if rivals > max(scores) and not (shared and not best[0].header.label):
            return roles
        if shared and rivals >= max(scores) and role != "statistic" and not (role == "padj" and roles.p):
            roles = replace(roles, is_p_shared=True)
    is_tied = len({column.header.label for column in best}) > 1
    if is_tied and (role == "p" or (role == "padj" and several and not max(scores))):
        question = f"Several columns hold {'adjusted ' * (role == 'padj')}p-values. Which one should be used?"
        raise ChoiceNeeded(question, option=f"{role}_column", choices=[column.name for column in best])
    return replace(roles, **Given({role: best[0]}))


def _scores_something_else(effect: Column, score: Column) -> bool:
    """In proteomics, "Score" is how surely the protein was identified."""
    if not score.header.says("^score$") or shapes.is_signed(score.numbers):
        return False
    return shapes.correlation(np.abs(effect.numbers), score.numbers) < 0.5


def _is_unrelated(p: Column, padj: Column) -> bool:
    """A proteomics table also has a q-value for how surely each protein was identified."""
    if shapes.is_log_of_p(padj) or not padj.header.says(r"\bq"):
        return False
    raw = 10 ** -np.abs(p.numbers) if shapes.is_log_of_p(p) else p.numbers
    return (padj.numbers < raw).mean() > 0.5 and shapes.correlation(raw, padj.numbers) < 0.5

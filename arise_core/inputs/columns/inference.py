"""Filling the roles that no column's name claims, from how the values behave."""

from dataclasses import replace

import numpy as np

from arise_core.errors import ChoiceNeeded
from arise_core.inputs.columns import shapes
from arise_core.inputs.columns.roles import Roles
from arise_core.inputs.files.table import Column, Table

_SCORE_NAME = r"score|importance|loading|degree|centrality|percentile|\b(?:vip|bf|abs)\b|^column \d+$"


def with_auc(roles: Roles, free: list[Column]) -> Roles:
    """A ROC test has no p-values. Its markers are the stronger, the further their area lies from 0.5."""
    if roles.p or roles.padj or roles.statistic:
        return roles
    areas = [
        c for c in free if c.header.says(r"^(?:my ?|roc |mean )?au(?:ro)?c$") and shapes.is_probability(c)
    ]
    return replace(roles, statistic=areas[0], is_auc=True) if areas else roles


def doubt_lone_score(roles: Roles) -> None:
    """Rank aggregation calls its p-values "Score". Taken as scores, the weakest genes would come first."""
    score = roles.statistic
    if score and roles.columns == [score] and shapes.is_probability(score) and _has_tiny_values(score):
        raise _p_or_score(score)


def _p_or_score(column: Column) -> ChoiceNeeded:
    return ChoiceNeeded(
        f'"{column.name}" runs from 0 to 1. Does it hold p-values? If it is a score, with the strongest '
        "genes highest, name it as the effect column instead.",
        option="p_column",
        choices=[column.name],
    )


def with_p_values(roles: Roles, unknown: list[Column]) -> Roles:
    if (roles.p and roles.padj) or not unknown:
        return roles
    effects = [column for column in (roles.effect, roles.statistic) if column]
    effects = effects or [column for column in unknown if shapes.is_signed(column.numbers)]
    known = [column for column in (roles.p, roles.padj) if column]
    pairs = shapes.p_value_pairs(known + unknown)
    if not known and roles.effect:
        # Power, or the share of cells that express a gene, rises with the effect. A p-value falls.
        size = size_of(roles.effect)
        pairs = [(p, padj) for p, padj in pairs if shapes.correlation(size, p.numbers) < 0.3]
    pairs = [(p, padj) for p, padj in pairs if roles.p in (None, p) and roles.padj in (None, padj)]
    if len(pairs) > 1 and not known:
        question = "Several columns look like p-values. Which one should be used?"
        raise ChoiceNeeded(question, option="p_column", choices=[p.name for p, _ in pairs])
    if pairs:
        return replace(roles, p=pairs[0][0], padj=pairs[0][1])
    if known:
        return roles
    likely = [
        column
        for column in unknown
        if shapes.is_probability(column)
        and any(
            shapes.follows_p(effect.numbers, column.numbers) > (-0.1 if _has_tiny_values(column) else 0.3)
            for effect in effects[:5]
        )
    ]
    if len(likely) > 1:
        question = "Several columns look like p-values. Which one should be used?"
        raise ChoiceNeeded(question, option="p_column", choices=[column.name for column in likely])
    return replace(roles, p=likely[0]) if likely else roles


def with_posterior(roles: Roles, unknown: list[Column]) -> Roles:
    """NOISeq and EBSeq give the probability that a gene changed, which rises with the effect."""
    if roles.p or roles.padj or not roles.effect:
        return roles
    for column in unknown:
        if column.header.says(r"^(?:prob(?:ability)?|ppde)$") and shapes.is_probability(column):
            rises = shapes.correlation(size_of(roles.effect), column.numbers) > 0
            if rises and np.nanmedian(column.numbers) > 0.01:
                return replace(roles, padj=column, is_posterior=True)
    return roles


def size_of(effect: Column) -> np.ndarray:
    values = effect.numbers
    return np.abs(values if (values < 0).any() or effect.header.is_log else np.log(values))


def _has_tiny_values(column: Column) -> bool:
    return bool(((column.numbers > 0) & (column.numbers < 1e-6)).any())


def _may_be_a_score(column: Column) -> bool:
    """For a column with no sign. One sample's levels, or places in a ranking, are no score."""
    if column.header.says(r"(?<!^column )(?<!\d)\d+$|\b(?:wt|ko|ctrl|control|sample|rep|expr\w*)\b"):
        return False
    is_named = column.header.says(_SCORE_NAME) or shapes.centres_on_one(column.numbers)
    if len(column.cells) > shapes.LONG and not (is_named or shapes.is_probability(column)):
        return False
    return not (column.is_whole or shapes.looks_counted(column.numbers) or shapes.holds_positions(column))


def with_effect(table: Table, roles: Roles, unknown: list[Column]) -> Roles:
    tested = roles.p or roles.padj
    signed = [column for column in unknown if shapes.is_signed(column.numbers)]
    if {"m", "d"} <= {column.header.words for column in unknown} and table.named("prob"):
        signed = [column for column in unknown if column.header.words == "m"]  # NOISeq's log2 ratio
    elif tested:
        p = 10 ** -np.abs(tested.numbers) if shapes.is_log_of_p(tested) else tested.numbers
        fit = {column: shapes.follows_p(column.numbers, p) for column in signed}
        # Among hits alone the link to p is weak, and a lone signed column needs no proof.
        needs_no_proof = len(signed) == 1 and (p > 0.2).sum() < 50
        signed = [column for column in signed if fit[column] > (-0.2 if needs_no_proof else 0.1)]
        if len(signed) == 2 and shapes.agree_in_sign(signed[0].numbers, signed[1].numbers):
            effect, statistic = sorted(signed, key=lambda column: fit[column])
            signed, roles = [effect], replace(roles, statistic=roles.statistic or statistic)
        if not signed:
            ratios = [
                c for c in unknown if (shapes.present(c.numbers) > 0).all() and (c.numbers < 1).sum() >= 20
            ]
            signed = [
                c
                for c in ratios
                if (c.numbers > 1).sum() >= 20 and shapes.follows_p(np.log(c.numbers), p) > 0.3
            ]
    elif ratios := [c for c in unknown if "/" in c.name and shapes.centres_on_one(c.numbers)]:
        signed = signed or ratios
    elif roles.statistic or shapes.is_expression_matrix(unknown):
        return roles
    elif not signed:
        signed = [column for column in unknown if _may_be_a_score(column)]
        if len(signed) == 1 and shapes.is_probability(signed[0]):
            raise _p_or_score(signed[0])
    if len(signed) > 1:
        question = f"Several columns of {table.source} could be the change to rank genes by. Which one is it?"
        raise ChoiceNeeded(question, option="effect_column", choices=[column.name for column in signed])
    return replace(roles, effect=signed[0]) if signed else roles

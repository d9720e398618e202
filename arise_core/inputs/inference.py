"""Filling the roles that no column's name claims, from how the values behave."""

from dataclasses import dataclass

import numpy as np

from arise_core.errors import ChoiceNeeded, InputError
from arise_core.inputs import shapes
from arise_core.inputs.options import listed
from arise_core.inputs.table import Column, Table


@dataclass
class Roles:
    effect: Column | None = None
    statistic: Column | None = None
    p: Column | None = None
    padj: Column | None = None
    # Whether `padj` holds the probability of a change, which is one minus a false discovery rate.
    is_posterior: bool = False

    @property
    def columns(self) -> list[Column]:
        return [column for column in (self.effect, self.statistic, self.p, self.padj) if column]


def infer_p_values(roles: Roles, unknown: list[Column], given: set[str]) -> None:
    if (roles.p and roles.padj) or {"p", "padj"} & given:
        return
    known = [column for column in (roles.p, roles.padj) if column]
    pairs = shapes.p_value_pairs(known + unknown) if unknown else []
    pairs = [(p, padj) for p, padj in pairs if roles.p in (None, p) and roles.padj in (None, padj)]
    if len(pairs) > 1 and not known:
        question = "Several columns look like p-values. Which one should be used?"
        raise ChoiceNeeded(question, option="p_column", choices=[p.name for p, _ in pairs])
    if pairs:
        roles.p, roles.padj = pairs[0]
    if pairs or known:
        return
    effects = [column for column in (roles.effect, roles.statistic) if column]
    effects = effects or [column for column in unknown if shapes.is_signed(column.numbers)]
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
    roles.p = likely[0] if likely else None


def infer_posterior(roles: Roles, unknown: list[Column]) -> None:
    """NOISeq and EBSeq give the probability that a gene changed, which rises with the effect."""
    if roles.p or roles.padj or not roles.effect:
        return
    effect = roles.effect.numbers
    size = np.abs(effect if (effect < 0).any() or roles.effect.header.is_log else np.log(effect))
    for column in unknown:
        named = column.header.says(r"^(?:prob(?:ability)?|ppde)$") and shapes.is_probability(column)
        if named and shapes.correlation(size, column.numbers) > 0 and np.nanmedian(column.numbers) > 0.01:
            roles.padj, roles.is_posterior = column, True
            return


def _has_tiny_values(column: Column) -> bool:
    return bool(((column.numbers > 0) & (column.numbers < 1e-6)).any())


def infer_effect(table: Table, roles: Roles, unknown: list[Column]) -> None:
    tested = roles.p or roles.padj
    signed = [column for column in unknown if shapes.is_signed(column.numbers)]
    if {"m", "d"} <= {column.header.words for column in unknown} and table.named("prob"):
        signed = [column for column in unknown if column.header.words == "m"]  # NOISeq's log2 ratio
    elif tested:
        p = -np.abs(tested.numbers) if shapes.is_log_of_p(tested) else tested.numbers
        fit = {column: shapes.follows_p(column.numbers, p) for column in signed}
        # Among hits alone the link to p is weak, and a lone signed column needs no proof.
        signed = [c for c in signed if fit[c] > 0.1 or (len(signed) == 1 and fit[c] > -0.2)]
        if len(signed) == 2 and shapes.agree_in_sign(signed[0].numbers, signed[1].numbers):
            effect, statistic = sorted(signed, key=lambda column: fit[column])
            signed, roles.statistic = [effect], roles.statistic or statistic
        if not signed:
            ratios = [
                c for c in unknown if (shapes.present(c.numbers) > 0).all() and (c.numbers < 1).sum() >= 20
            ]
            signed = [
                c
                for c in ratios
                if (c.numbers > 1).sum() >= 20 and shapes.follows_p(np.log(c.numbers), p) > 0.3
            ]
    elif roles.statistic or shapes.is_expression_matrix(unknown):
        return
    elif not signed:
        signed = [column for column in unknown if not column.is_whole]
        if len(signed) == 1 and shapes.is_probability(signed[0]):
            raise ChoiceNeeded(
                f'"{signed[0].name}" runs from 0 to 1. Does it hold p-values? If it is a score, with the '
                "strongest genes highest, name it as the effect column instead.",
                option="p_column",
                choices=[signed[0].name],
            )
    if len(signed) > 1:
        question = f"Several columns of {table.source} could be the change to rank genes by. Which one is it?"
        raise ChoiceNeeded(question, option="effect_column", choices=[column.name for column in signed])
    roles.effect = signed[0] if signed else None


def refuse_matrix(table: Table, numeric: list[Column]) -> None:
    levels = r"count|cpm|tpm|[fr]pkm|intensity|reads"
    samples = [c for c in numeric if c.header.role not in ("other", "gene") or c.header.says(levels)]
    one_sample = len(samples) == 1 and len(table) > 3000 and not (samples[0].numbers < 0).any()
    if one_sample or shapes.is_expression_matrix(samples):
        raise InputError(
            f"{table.source} looks like a count matrix or expression matrix "
            f"({listed([column.name for column in samples], 3)}): it has no fold change or p-value. Compare "
            "the samples first, with DESeq2, edgeR or limma, and give that result. If a column is a score to "
            "rank by, name it (--effect-column)."
        )

"""Which columns hold the effect, the test statistic and the p-values."""

from dataclasses import dataclass
from difflib import SequenceMatcher

import numpy as np

from arise_core.errors import ChoiceNeeded, InputError
from arise_core.inputs import shapes
from arise_core.inputs.headers import read_header
from arise_core.inputs.options import NO_COLUMN, Findings, Options, listed, pick
from arise_core.inputs.table import Column, Table


@dataclass
class Roles:
    effect: Column | None = None
    statistic: Column | None = None
    p: Column | None = None
    padj: Column | None = None


def find_roles(
    table: Table, id_names: set[str], contrast: str | None, options: Options, findings: Findings
) -> Roles:
    """By the user's word first, then by the columns' names, and last by their values."""
    numeric = [column for column in table.columns if column.is_numeric and column.name not in id_names]
    given = {
        role: _given(table, wanted)
        for role in ("effect", "p", "padj")
        if (wanted := getattr(options, f"{role}_column")) is not None
    }
    free = [column for column in numeric if column not in given.values()]
    named = {role: [c for c in free if _fits(c, role)] for role in ("effect", "statistic", "p", "padj")}

    roles = Roles(**given)
    leaders = _comparisons([c for c in numeric if _fits(c, "effect")])
    if not leaders and not given:
        leaders = next(
            (found for role in ("p", "padj", "statistic") if (found := _comparisons(named[role]))), []
        )
    leader = given.get("effect") or _choose_comparison(table, leaders, contrast, findings)
    if leader and len(leaders) > 1:
        findings.offers["contrast"] = tuple(column.name for column in leaders)
    if leader and "effect" not in given:
        setattr(roles, leader.header.role, leader)
    for role in ("p", "padj", "statistic"):
        if role not in given and getattr(roles, role) is None:
            guide = (
                roles.p
                if role == "padj" and roles.p and roles.p.header.label and len(leaders) < 2
                else leader
            )
            setattr(roles, role, _partner(named[role], role, guide, leaders, roles, findings))

    unknown = [c for c in free if c.header.role == "unknown" and c not in vars(roles).values()][:100]
    if len(leaders) < 2:
        before = set(vars(roles).values())
        _p_by_values(roles, unknown, set(given))
        if "effect" not in given and roles.effect is None:
            _effect_by_values(table, roles, [c for c in unknown if c not in vars(roles).values()])
        if guessed := [column.name for column in vars(roles).values() if column and column not in before]:
            findings.notes.append(
                f"The meaning of {listed(guessed)} was worked out from the values, not from a name. Check it."
            )
    if not any(vars(roles).values()) and not given:
        _refuse_matrix(table, free)
    return roles


def _given(table: Table, wanted: str) -> Column | None:
    if str(wanted).lower() == NO_COLUMN and wanted not in table.names:
        return None
    column = table.column(wanted)
    if np.isnan(column.numbers).all():
        raise InputError(f'The column "{column.name}" holds no numbers. Choose another one.')
    return column


def _fits(column: Column, role: str) -> bool:
    """Whether the name claims the role and the values allow it. "P 1" and "T 2" may be samples."""
    header = column.header
    if header.role != role:
        return False
    if role == "statistic":
        return not (
            header.label and (column.is_whole or (header.says("^[tz] |[tz]$") and (column.numbers >= 0).all()))
        )
    if role == "effect":
        return not (
            header.label and column.is_whole and header.says(r"\bfc\b") and np.nanmax(column.numbers) > 100
        )
    return header.says("log|lg|val|adj|fdr") or shapes.is_probability(column)


def _is_log(column: Column) -> bool:
    return column.header.says(r"log|\blg|\bln|\bl2?fc")


def _comparisons(columns: list[Column]) -> list[Column]:
    """One column for each comparison. A fold change and its logarithm are the same comparison."""
    by_label: dict[str, Column] = {}
    is_effect = bool(columns) and columns[0].header.role == "effect"
    for column in sorted(columns, key=lambda c: (c.header.says(r"\babs"), _is_log(c) != is_effect)):
        by_label.setdefault(column.header.label, column)
    kept = list(by_label.values())
    if is_effect and 1 < len(kept) <= 6:
        logs = [column for column in kept if _is_log(column)]
        if logs and not any(column.header.label for column in logs):
            # Beside a plain log fold change, "GC ratio" or "difference" is an annotation.
            kept = [column for column in kept if column in logs or column.header.says(r"fold|\bfc")]
        kept = [
            c
            for c in kept
            if c in logs or all(shapes.correlation(c.numbers, x.numbers) < 0.999 for x in logs)
        ]
    return [column for column in columns if column in kept]


def _choose_comparison(
    table: Table, leaders: list[Column], wanted: str | None, findings: Findings
) -> Column | None:
    names = [column.name for column in leaders]
    if len(leaders) > 1:
        findings.offers["contrast"] = tuple(names)
    if wanted is None:
        if len(leaders) > 1:
            question = (
                f"{table.source} holds {len(names)} comparisons side by side. Which one should be analysed?"
            )
            raise ChoiceNeeded(question, option="contrast", choices=names)
        return leaders[0] if leaders else None
    label = read_header(str(wanted)).words
    same = [column for column in leaders if column.header.label == label and str(wanted) not in names]
    chosen = same[0] if len(same) == 1 else leaders[names.index(pick(wanted, names, "comparison"))]
    findings.settle("contrast", "Comparison", chosen.name)
    return chosen


def likeness(a: Column, b: Column) -> float:
    """How alike two columns' labels are, from 0 to 1."""
    return SequenceMatcher(None, a.header.label.split(), b.header.label.split()).ratio()


def _partner(
    columns: list[Column],
    role: str,
    leader: Column | None,
    leaders: list[Column],
    roles: Roles,
    findings: Findings,
) -> Column | None:
    """The column of this role that belongs to the leader's comparison."""
    if role == "padj" and roles.p:
        columns = [column for column in columns if not _is_unrelated(roles.p, column)]
    if not columns:
        return None
    scores = [likeness(column, leader) if leader else 0.0 for column in columns]
    best = [column for column, score in zip(columns, scores, strict=True) if score == max(scores)]
    best.sort(key=lambda column: (_is_log(column), column.header.says("bonf|holm|fwer")))
    if len(leaders) > 1:
        rivals = max(likeness(best[0], other) for other in leaders if other is not leader)
        shared = len({column.header.label for column in columns}) == 1
        if rivals > max(scores) and not (shared and not best[0].header.label):
            return None
        if shared and rivals >= max(scores) and role != "statistic" and not (role == "padj" and roles.p):
            findings.notes.append(
                f'All comparisons share the column "{best[0].name}". If it tests them together, a gene may be '
                "significant because of another comparison: a minimum fold change helps."
            )
    if role == "p" and len({column.header.label for column in best}) > 1:
        question = "Several columns hold p-values. Which one should be used?"
        raise ChoiceNeeded(question, option="p_column", choices=[column.name for column in best])
    return best[0]


def _is_unrelated(p: Column, padj: Column) -> bool:
    """A proteomics table also has a q-value for how surely each protein was identified."""
    if _is_log(padj) or not padj.header.says(r"\bq"):
        return False
    raw = 10 ** -np.abs(p.numbers) if _is_log(p) else p.numbers
    return (padj.numbers < raw).mean() > 0.5 and shapes.correlation(raw, padj.numbers) < 0.5


def _p_by_values(roles: Roles, unknown: list[Column], given: set[str]) -> None:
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
            shapes.follows_p(effect.numbers, column.numbers) > 0.3 or 0 < np.nanmin(column.numbers) < 1e-6
            for effect in effects[:5]
        )
    ]
    if len(likely) > 1:
        question = "Several columns look like p-values. Which one should be used?"
        raise ChoiceNeeded(question, option="p_column", choices=[column.name for column in likely])
    roles.p = likely[0] if likely else None


def _effect_by_values(table: Table, roles: Roles, unknown: list[Column]) -> None:
    tested = roles.p or roles.padj
    signed = [column for column in unknown if shapes.is_signed(column.numbers)]
    if tested:
        p = -np.abs(tested.numbers) if _is_log(tested) else tested.numbers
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
                f'"{signed[0].name}" runs from 0 to 1. Does it hold p-values? If it is a score, with the strongest '
                "genes highest, name it as the effect column instead.",
                option="p_column",
                choices=[signed[0].name],
            )
    if len(signed) > 1:
        question = f"Several columns of {table.source} could be the change to rank genes by. Which one is it?"
        raise ChoiceNeeded(question, option="effect_column", choices=[column.name for column in signed])
    roles.effect = signed[0] if signed else None


def _refuse_matrix(table: Table, numeric: list[Column]) -> None:
    levels = r"count|cpm|tpm|[fr]pkm|intensity|reads"
    samples = [c for c in numeric if c.header.role not in ("other", "gene") or c.header.says(levels)]
    one_sample = len(samples) == 1 and len(table) > 5000 and (samples[0].numbers == 0).any()
    if one_sample or shapes.is_expression_matrix(samples):
        raise InputError(
            f"{table.source} looks like a count matrix or expression matrix ({listed([c.name for c in samples], 3)}), "
            "not a differential-expression result: it has no fold change or p-value. Compare the samples first, "
            "with DESeq2, edgeR or limma, and give that result."
        )

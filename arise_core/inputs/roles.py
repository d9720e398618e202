"""Which columns hold the effect, the test statistic and the p-values."""

from difflib import SequenceMatcher

import numpy as np

from arise_core.errors import ChoiceNeeded, InputError
from arise_core.inputs import shapes
from arise_core.inputs.flags import is_flag
from arise_core.inputs.headers import read_header
from arise_core.inputs.inference import Roles, infer_effect, infer_p_values, infer_posterior, refuse_matrix
from arise_core.inputs.options import NO_COLUMN, Findings, Options, listed, pick
from arise_core.inputs.table import Column, Table


def find_roles(
    table: Table, id_names: set[str], contrast: str | None, options: Options, findings: Findings
) -> Roles:
    """By the user's word first, then by the columns' names, and last by their values."""
    numeric = [column for column in table.columns if column.is_numeric and column.name not in id_names]
    numeric = [column for column in _without_bounds(numeric) if not is_flag(column)]
    given = {
        role: _given(table, wanted)
        for role in ("effect", "p", "padj")
        if (wanted := getattr(options, f"{role}_column")) is not None
    }
    free = [column for column in numeric if column not in given.values()]
    named = {role: [c for c in free if _fits(c, role)] for role in ("effect", "statistic", "p", "padj")}

    roles = Roles(effect=given.get("effect"), p=given.get("p"), padj=given.get("padj"))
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

    unknown = [c for c in free if c.header.role == "unknown" and c not in roles.columns][:100]
    if len(leaders) < 2:
        before = roles.columns
        infer_p_values(roles, unknown, set(given))
        if "effect" not in given and roles.effect is None:
            # "rank" and "b" are often just what a signed score is called.
            spare = [c for c in free if c.header.words in ("rank", "b") and shapes.is_signed(c.numbers)]
            infer_effect(table, roles, [c for c in unknown if c not in roles.columns] or spare)
        if not {"p", "padj"} & set(given):
            infer_posterior(roles, unknown)
        if guessed := [column.name for column in roles.columns if column not in before]:
            findings.notes.append(
                f"The meaning of {listed(guessed)} was worked out from the values, not from a name. Check it."
            )
    if not given and _is_protein_report(table, roles):
        free, roles = [column for column in free if column not in roles.columns], Roles()
    if not roles.columns and not given:
        refuse_matrix(table, free)
    for column in table.columns:
        role = column.header.role
        is_unfilled = role in ("effect", "p", "padj") and not (getattr(roles, role) or role in given)
        if is_unfilled and not column.is_numeric and any(cell[:1].isdigit() for cell in column.sample):
            findings.notes.append(f'"{column.name}" was not used, because its cells are not plain numbers.')
    return roles


def _given(table: Table, wanted: str) -> Column | None:
    if str(wanted).lower() == NO_COLUMN and wanted not in table.names:
        return None
    column = table.column(wanted)
    if np.isnan(column.numbers).all():
        raise InputError(f'The column "{column.name}" holds no numbers. Choose another one.')
    return column


def _fits(column: Column, role: str) -> bool:
    """Whether the name claims the role and the values allow it. "P 1", "T 2" and "FC 3" may be samples."""
    header = column.header
    if header.role != role:
        return False
    if role in ("p", "padj"):
        is_sure = header.says("log|lg|ln|val|adj|fdr") and not header.qualified
        return is_sure or shapes.is_probability(column) or (header.is_log and not column.is_whole)
    if header.qualified:
        is_ratio = role == "effect" and not header.is_log and 0.8 < np.nanmedian(column.numbers) < 1.25
        return bool(is_ratio) or shapes.is_signed(column.numbers)
    if role == "statistic":
        is_letter = header.says(r"\b[tz]\b|^f$")
        return not (is_letter and (column.is_whole or (header.label and (column.numbers < 0).mean() < 0.15)))
    if header.label and not header.is_log and header.says(r"\b(?:fc|diff)\b"):
        return not (column.is_whole or shapes.holds_levels(column.numbers))
    return True


def _without_bounds(columns: list[Column]) -> list[Column]:
    """Beside "logFC", "logFC lower" is the end of its confidence interval."""
    plain = {(c.header.role, c.header.label): c for c in columns if not c.header.qualified}

    def is_bound(column: Column) -> bool:
        twin = column.header.qualified and plain.get((column.header.role, column.header.unqualified_label))
        return bool(twin and shapes.correlation(column.numbers, twin.numbers) > 0.3)

    return [column for column in columns if not is_bound(column)]


def _is_protein_report(table: Table, roles: Roles) -> bool:
    """A search engine's q-value says how surely a protein was identified, not whether it changed."""
    if roles.effect or roles.p or not (roles.padj and roles.padj.header.says(r"\bq")):
        return False
    return any(column.header.says("intensity|peptides|abundance|quantity") for column in table.columns)


def _comparisons(columns: list[Column]) -> list[Column]:
    """One column for each comparison. A fold change and its logarithm are the same comparison."""
    by_label: dict[str, Column] = {}
    is_effect = bool(columns) and columns[0].header.role == "effect"

    def preference(column: Column) -> tuple[bool, ...]:
        header = column.header
        return header.says(r"\babs"), header.is_log != is_effect, not header.says("normali[sz]ed")

    for column in sorted(columns, key=preference):
        by_label.setdefault(column.header.label, column)
    kept = list(by_label.values())
    kept += [column for column in columns if is_effect and _differs(column, by_label[column.header.label])]
    if is_effect and 1 < len(kept) <= 6:
        logs = [column for column in kept if column.header.is_log]
        if logs and not any(column.header.label for column in logs):
            # Beside a plain log fold change, "GC ratio" or "difference" is an annotation.
            kept = [column for column in kept if column in logs or column.header.says(r"fold|\bfc")]
        kept = [
            c
            for c in kept
            if c in logs or all(shapes.correlation(c.numbers, x.numbers) < 0.999 for x in logs)
        ]
    return [column for column in columns if column in kept]


def _differs(column: Column, other: Column) -> bool:
    """Whether "RAW logFC" is another comparison than "MAP logFC", rather than another estimate of it."""
    a, b = column.header, other.header
    if a.variant == b.variant or not (a.is_log and b.is_log) or a.says(r"\babs"):
        return False
    return abs(shapes.correlation(column.numbers, other.numbers)) < 0.7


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


def _likeness(a: Column, b: Column) -> float:
    """How alike two columns' labels are, from 0 to about 1."""
    likeness = SequenceMatcher(None, a.header.label.split(), b.header.label.split()).ratio()
    return likeness + 0.01 * (a.header.variant == b.header.variant != "")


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
    if role == "statistic" and roles.effect:
        columns = [column for column in columns if not _scores_something_else(roles.effect, column)]
    if not columns:
        return None
    scores = [_likeness(column, leader) if leader else 0.0 for column in columns]
    best = [column for column, score in zip(columns, scores, strict=True) if score == max(scores)]
    # "padj" is surer than "pvalue adj", whose "adj" may be the adjacent tissue.
    best.sort(key=lambda c: (c.header.is_log, c.header.says("bonf|holm|fwer"), not c.header.says("padj|fdr")))
    if len(leaders) > 1:
        rivals = max(_likeness(best[0], other) for other in leaders if other is not leader)
        shared = len({column.header.label for column in columns}) == 1
        if rivals > max(scores) and not (shared and not best[0].header.label):
            return None
        if shared and rivals >= max(scores) and role != "statistic" and not (role == "padj" and roles.p):
            findings.notes.append(
                f'All comparisons share the column "{best[0].name}". If it tests them together, a gene may '
                "be significant because of another comparison: a minimum fold change helps."
            )
    if role == "p" and len({column.header.label for column in best}) > 1:
        question = "Several columns hold p-values. Which one should be used?"
        raise ChoiceNeeded(question, option="p_column", choices=[column.name for column in best])
    return best[0]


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

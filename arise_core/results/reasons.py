"""Each pathway's status in a sentence. It quotes the very count that the q-value is about."""

from typing import Any

from arise_core.genes.families import main_family
from arise_core.loop.tally import Tally
from arise_core.stats.p_text import equals_p

_SIDES = {"up": "Your up genes include", "down": "Your down genes include"}
_NOT_SIGNIFICANT = {
    "chance": "which a random list could match",
    "many_tests": "which is not enough once the many tests are corrected for",
    "coexpression": "which is not enough once co-expression is allowed for: its genes tend to move together",
    "weak_genes": "which a random list could match once gene ranks and directions count",
}


def reason(row: Any, tally: Tally, finished: bool) -> str:
    """`row` is one of the results, whose index is the pathway's position in the family."""
    study, settings = tally.study, tally.study.settings
    part = study.part_of(row.Index)
    genes = "genes" if part == "library" else "unseen genes"
    if row.status == "untested":
        return {
            "unknown_name": "The oracle knows no measured genes for this name, so it was not tested.",
            "genes_not_asked": "The oracle has not been asked for its genes, so it is not tested.",
            "no_genes_given": "The question for its genes got no usable answer, so it was not tested.",
        }.get(row.cause, f"Fewer than {settings.min_set_size} of its {genes} were measured, too few to test.")

    q = equals_p("q", row.q_list, study.level(part))
    held = f"{_SIDES.get(row.side, 'Your list has')} {row.side_overlap} of its {row.set_size} {genes}"
    held += f" (chance gives {row.side_expected:.{2 if row.side_expected < 10 else 3}g})"
    if row.status == "not_enriched":
        return f"{held}, {_not_significant(row, tally)} ({q})."
    if settings.list_check:
        held += f", {q}" if row.fold_enrichment >= 1.2 else f", and they rank unusually high, {q}"
    return f"{held}. {_verdict(row, tally, finished)} {row.note}".strip()


def _not_significant(row: Any, tally: Tally) -> str:
    if row.cause != "common_genes":
        return _NOT_SIGNIFICANT[row.cause]
    has_expression = "expression" in tally.study.genes.table
    alike = "genes that change as often" + " and are as well expressed" * has_expression
    if row.p_list <= tally.study.settings.alpha:
        return f"but among {alike}, that is not enough once the many tests are corrected for"
    return f"but it does not stand out among {alike}"


def _verdict(row: Any, tally: Tally, finished: bool) -> str:
    left = equals_p("p", row.p_added)
    if row.status == "covered":
        cover, taken = (
            tally.study.family.names[tally.covered_by[row.Index]],
            row.side_overlap - len(row.genes_added),
        )
        if row.cause == "alternative":
            return f"It fits nearly as well as {cover}, and the data cannot tell the two apart."
        return f"The calls, led by {cover}, hold {taken} of those genes. Without them, {left}."
    if row.cause == "too_weak":
        return f"That is too weak for a call of its own: given the calls, {left}."
    if row.status == "open":
        if row.cause == "no_answer":
            return "The oracle gave no usable answer to its queries."
        if finished:
            return "The run ended before it was decided."
        return (
            "It is not yet decided."
            if row.cause == "undecided"
            else "It shares genes with a pathway that is not yet decided."
        )
    if row.cause == "list_alone":
        return (
            "It is called on that alone: the offline lookup reads the same gene sets, and cannot refuse it."
        )
    times = {1: "once", 2: "twice"}.get(row.times_named, f"{row.times_named} times")
    named = f"named it {times}" if row.times_named else "never named it"
    chance = f"a random list would give {tally.chances(row.Index).sum():.2g}"
    return {
        "backed": f"The oracle {named}, where {chance}.",
        "not_named": f"The oracle did not back it: it {named}, where {chance}.",
        "named_for_anything": f"The oracle {named}, but it often does so for random genes too.",
        "answers_failed": f"The oracle {named}, but too few of those answers held up when they were checked.",
    }[row.cause]


def family_note(genes: list[str]) -> str:
    """For a call whose genes on its side are mostly of one family."""
    if (found := main_family(genes)) is None:
        return ""
    family, members = found
    return (
        f"It rests on one gene family: {len(members)} of its {len(genes)} genes here are {family} genes. "
        "A family often moves as one, whatever the pathway does."
    )


def versus_classical(row: Any, level: float) -> str:
    """What ARISE kept, dropped or added, beside a hypergeometric test of the pooled list, and why."""
    passes = row.q_list <= level
    if row.q_classical <= level:
        if row.status == "not_enriched":
            return {
                "common_genes": "Dropped: its genes change in most experiments",
                "coexpression": "Dropped: its genes tend to move together",
            }.get(row.cause, "Dropped: not significant once gene ranks, directions and kinds count")
        if row.status == "unconfirmed":
            return "Dropped: " + (
                "too weak for a call of its own" if row.cause == "too_weak" else "the oracle did not back it"
            )
        return {"enriched": "Both call it", "covered": "Folded into a call that shares its genes"}.get(
            row.status, "Significant for both; not yet decided"
        )
    if row.status != "enriched":
        return "Significant only in ARISE's list test" if passes else "Neither calls it"
    if not passes:
        return "Added: on the oracle's word alone"
    if row.q_library > level:
        return "Added: the oracle supplied genes that the library lacks"
    if row.side in ("up", "down"):
        return f"Added: it stands out among the {row.side} genes"
    return "Added: it stands out once gene ranks and kinds count"

"""One pathway's evidence in words: its verdict, and each test with its numbers."""

from typing import Any, Literal, NamedTuple

from arise_core.inputs.options import counted
from arise_core.results.explanation import Explanation
from arise_core.results.run import Run
from arise_core.results.verdicts import other_calls
from arise_core.stats.p_text import equals_p
from arise_core.text import classical, findings, guide
from arise_core.text.labels import direction_label
from arise_core.text.shares import expected_count, percent, percents_apart

_VERDICTS = {
    "enriched": "{name} is enriched{way}.",
    "covered": "{name} is significant{way}, and covered by a call.",
    "unconfirmed": "{name}{way} was not called.",
    "open": "{name}{way} is undecided.",
    "not_enriched": "{name} is not enriched.",
    "untested": "{name} could not be tested.",
}
_CAUSES = {
    "backed": "Selected, and the oracle backs it",
    "list_alone": "Selected on the list test alone",
    "too_weak": "Too weak for a call of its own",
    "not_named": "The oracle did not back it",
    "named_for_anything": "The oracle names it for random genes too",
    "answers_failed": "The oracle's answers did not hold up",
    "undecided": "Waits for the oracle",
    "waits_for_another": "Waits for a call that may cover it",
    "no_answer": "The oracle gave no usable answer",
    "chance": "Within chance",
    "many_tests": "Not enough after correcting for many tests",
    "coexpression": "Its genes tend to move together",
    "weak_genes": "Within chance once ranks and directions count",
    "too_few_genes": "Too few of its genes were measured",
    "unknown_name": "The oracle does not know this name",
    "genes_not_asked": "The oracle has not been asked for its genes",
    "no_genes_given": "The question for its genes got no usable answer",
}
_CONSISTENCY = "It is looked at every round, so it shows consistency and is not an error rate."

Outcome = Literal["Holds", "Does not hold", "Not asked", "Not needed", "Not yet", ""]


class Finding(NamedTuple):
    title: str
    outcome: Outcome
    figure: str
    words: str
    help: str


def why_in_brief(run: Run, row: Any) -> str:
    family = run.study.family
    if row.status == "covered":
        cover = family.names[family.index[row.covered_by]]
        return f"{'An alternative to' if row.cause == 'alternative' else 'Covered by'} {cover}"
    return f"Its genes {classical.why_common(run)}" if row.cause == "common_genes" else _CAUSES[row.cause]


def level_of(run: Run, pathway: str) -> float:
    study = run.study
    return study.level(study.part_of(study.family.index[pathway]))


def on_side(side: str) -> str:
    return f"among your {side} genes" if side in ("up", "down") else "in your list"


def verdict(run: Run, explanation: Explanation) -> str:
    row = explanation.row
    way = direction_label(row["direction"], run.study.genes.conditions) if explanation.checks[2] else ""
    return _VERDICTS[row["status"]].format(name=row["name"], way=way and f" ({way})")


def evidence(run: Run, explanation: Explanation) -> list[Finding]:
    """The oracle's two tests are left out for a pathway that it had no part in."""
    row = explanation.row
    if row["status"] == "untested":
        return []
    found = [
        list_test(run, explanation),
        given_the_calls(run, explanation),
        beside_classical(run, explanation),
    ]
    if row["status"] != "not_enriched" or row["plays"] or row["times_named"]:
        found += oracle_tests(run, explanation)
    return [finding for finding in found if finding]


def list_test(run: Run, explanation: Explanation) -> Finding:
    row, settings = explanation.row, run.study.settings
    count, level = row["side_overlap"], level_of(run, row["pathway"])
    genes = "unseen genes" if row["library"] == "themes" else "genes"
    words = (
        f"{count} of its {row['set_size']} {genes} {'is' if count == 1 else 'are'} {on_side(row['side'])}, "
        f"where chance gives {expected_count(row['side_expected'])}."
    )
    if explanation.checks[2] and explanation.list_null.weighted and row["fold_enrichment"] < 1.2:
        words += " It passes on their ranks: the strongest genes count most."
    words += f" It needs q ≤ {level:g}." if settings.list_check else " This run does not require it."
    if row["oracle_genes"]:
        words += f" Without the genes that the oracle supplied, {equals_p('q', row['q_library'], level)}."
    return Finding(
        "The list test, alone" if explanation.checks[2] else "The list test",
        "Holds" if explanation.checks[2] else "Does not hold",
        equals_p("q", row["q_list"], level),
        words,
        f"Before the correction for many tests, {equals_p('p', row['p_list'], level)}.\n\n"
        + "\n\n".join(guide.promises(run)),
    )


def given_the_calls(run: Run, explanation: Explanation) -> Finding | None:
    row = explanation.row
    if not explanation.checks[2]:
        return None
    is_call, count, left = row["status"] == "enriched", row["side_overlap"], len(row["genes_added"])
    others = other_calls(run.tally, run.study.family.index[row["pathway"]])
    calls = "other calls" if is_call else "calls"
    if not others:
        side = " on its side" * findings.has_directions(run)
        words = f"There are no {calls}{side}, so nothing is taken from its {counted(count, 'gene')}."
    elif left == count:
        words = f"The {calls} hold none of those {counted(count, 'gene')}."
    else:
        rest = f"It adds the other {left}" if is_call else f"That leaves {left}"
        words = f"The {calls} hold {count - left} of those {count} genes. {rest if left else 'None is left'}."
    return Finding(
        f"Given the {calls}",
        "",
        equals_p("p", row["p_added"]),
        words,
        f"The list test again, with every gene of the {calls} on its side taken out of the list and the "
        "background. This p-value is chosen after looking, and is not corrected for many tests: report q.",
    )


def beside_classical(run: Run, explanation: Explanation) -> Finding | None:
    """For a pathway that other tools would list."""
    row, study = explanation.row, run.study
    number, level = study.family.index[row["pathway"]], level_of(run, row["pathway"])
    if explanation.checks[2] or not row["q_classical"] <= level or row["library"] == "themes":
        return None
    members, whole = study.family.members[number], study.sides[-1]
    words = (
        f"It counts {(whole.gene_weights[members] > 0).sum()} of its genes in your whole list, and expects "
        f"{expected_count(len(members) * len(whole.genes) / whole.background)} from genes drawn at random."
    )
    if row["cause"] == "common_genes":
        alike = study.list_test.chances(len(study.sides) - 1)[members].sum()
        words += (
            f" But its genes {classical.why_common(run)}. From genes that "
            f"{findings.listed(classical.matched_on(run))}, chance alone gives {expected_count(alike)}."
        )
    elif row["cause"] == "coexpression":
        words += " It takes them for independent, but they tend to move together, even when nothing happens."
    else:
        words += " ARISE also weighs genes by rank, tests up and down apart, and pays for those tests."
    figure = equals_p("q", row["q_classical"], level)
    return Finding("Why a classical test lists it", "", figure, words, guide.COLUMNS["q_classical"])


def oracle_tests(run: Run, explanation: Explanation) -> list[Finding]:
    row, (named, clears, _) = explanation.row, explanation.checks
    alpha, counting = run.study.settings.alpha, set(explanation.history["round"])
    drawn = sum(played.arm == row["pathway"] and played.number in counting for played in explanation.rounds)
    queries = "1 query" if row["trials"] == 1 else f"{row['trials']} queries"
    low, base_rate = percents_apart(row["ci_low"], row["base_rate"])
    tests = [
        Finding(
            "The naming test",
            _outcome(run, row, named),
            equals_p("p", row["p_answers"], alpha),
            f"The oracle named it in {row['times_named']} of {queries} ({drawn} drawn for it), where "
            f"chance gives {expected_count(explanation.history['chance'].sum())}. It needs p < {alpha:g}.",
            f"{guide.ORACLE} This is a one-tailed Poisson-binomial test, against the same queries drawn from "
            f"random lists. Counting stops once this and the interval both hold. {_CONSISTENCY}",
        ),
        Finding(
            "The interval",
            _outcome(run, row, clears),
            f"{low} to {percent(row['ci_high'])}",
            "The share of queries that name it, with doubtful answers counting less. It must lie above "
            f"{base_rate}, the rate for random genes.",
            f"The interval bounds how often the pathway was named, and is not an effect size. {_CONSISTENCY}",
        ),
    ]
    if row["plays"] or row["times_named"]:
        return tests
    why_not = {
        "covered": "A call accounts for it, so no query was drawn for it.",
        "unconfirmed": "It was not selected, so no query was drawn for it.",
    }.get(row["status"], "No usable query has been drawn for it.")
    return [Finding("The oracle", "Not asked", "", why_not, guide.ORACLE)]


def _outcome(run: Run, row: Any, holds: bool) -> Outcome:
    if holds:
        return "Holds"
    if row["status"] == "covered" or row["cause"] in ("list_alone", "too_weak"):
        return "Not needed"
    return "Not yet" if row["status"] == "open" and not run.finished else "Does not hold"


def survival(run: Run, explanation: Explanation) -> str:
    steps = explanation.without_strongest
    if not explanation.checks[2] or steps.empty:
        return "It is not significant with all its genes, so there is nothing to lose."
    kind = "strongest" if findings.has_ranking(run) else "first listed"
    if steps["holds"].all():
        return f"It stays significant without its {counted(len(steps), f'{kind} gene')}."
    lost = steps[~steps["holds"]].iloc[0]
    if lost["removed"] == 1:
        return f"It hangs on one gene: without {lost['gene']} it is no longer significant."
    return (
        f"It survives losing its {counted(lost['removed'] - 1, f'{kind} gene')}, and is no longer "
        f"significant once {lost['gene']} goes too."
    )

"""The regulators of a run, in words."""

from arise_core.enrichment.regulator_result import Regulator, Regulators
from arise_core.inputs.options import counted
from arise_core.stats.p_text import equals_p

ABOUT = (
    "A regulator, such as a transcription factor, is activated when the genes that it turns on went up and "
    "those that it turns off went down, and inhibited when the reverse holds. This is inferred from its "
    "targets, not measured: confirm it by experiment."
)
SCORES = (
    "The score says how far the targets moved as the network expects, in standard deviations of chance. "
    "A solid bar is a call. A pale one is significant mostly through targets that it shares with the calls, "
    "chiefly the one above it, and may still play a part. A grey one is not called."
)
TARGETS = (
    "Each dot is a target, in the row of what the regulator does to it. The shaded side is where it should "
    "have moved. Grey targets are not in your list, and count for little."
)
HEAT_MAP = (
    "Every regulator that any contrast calls, with its score in each. A call in one contrast and not in "
    "another is no test of a difference between them."
)
STATUSES = {
    "enriched": "Called",
    "covered": "Shares a call's targets",
    "unconfirmed": "Adds little to the calls",
    "not_enriched": "Not significant",
}
COLUMNS = {
    "regulator": "Its name in the network.",
    "activity": "Activated or inhibited. Empty when the genes have no directions.",
    "score": "How far its targets moved as the network expects, in standard deviations of chance.",
    "q": "The p-value, corrected for all the regulators tested (Benjamini-Hochberg).",
    "status": "enriched: called. covered: significant, mostly through the calls' targets. unconfirmed: "
    "significant alone, but not once the calls' targets are set aside. not_enriched: not significant.",
    "covered_by": "The call whose targets give it most of its score.",
    "p": "The p-value of the score.",
    "p_added": "A call's p-value without the other calls' targets. Chosen after looking: report q.",
    "targets": "Its targets among the background genes.",
    "agreeing": "Targets in the list that moved as its activity predicts, or all there if unsigned.",
    "opposing": "Targets in the list that moved the other way.",
    "own_log2fc": "The log2 fold change of its own gene.",
    "genes": "Up to ten agreeing targets, strongest first. Given for significant and leading regulators.",
    "test": "signed, or unsigned when the genes have no directions.",
}


def headline(found: Regulators) -> str:
    calls, among = found.calls, f"{counted(len(found.tested), 'regulator')} tested from {found.network}"
    if not calls:
        best = found.tested[0]
        q = equals_p("q", best.q, found.alpha)
        return f"Of {among}, none is significant. The nearest is {best.name} ({q})."
    named = [
        f"{call.name} ({', '.join(filter(None, [found.activity(call), equals_p('q', call.q, found.alpha)]))})"
        for call in calls
    ]
    subject = named[0] if len(named) == 1 else f"{', '.join(named[:-1])} and {named[-1]}"
    verb = "explains" if len(calls) == 1 else "explain"
    return f"Of {among}, {subject} best {verb} the {'changes' if found.signed else 'list'}."


def title(found: Regulators, regulator: Regulator) -> str:
    activity = found.activity(regulator) if regulator.status != "not_enriched" else "not significant"
    facts = [
        activity,
        f"score {regulator.score:.1f}".replace("-", "−"),
        equals_p("q", regulator.q, found.alpha),
    ]
    return f"{regulator.name}: {', '.join(filter(None, facts))}"


def target_counts(found: Regulators, regulator: Regulator) -> str:
    moved = regulator.agreeing + regulator.opposing
    text = f"Of its {counted(regulator.size, 'target')} in the background, {moved:,} "
    text += f"{'is' if moved == 1 else 'are'} in your list"
    if not (found.signed and moved):
        return f"{text}."
    activity = "activation" if regulator.score >= 0 else "inhibition"
    agreeing = f"{regulator.agreeing:,} moved as its {activity} predicts"
    return f"{text}: {agreeing}, and {regulator.opposing:,} the other way."


def own_change(regulator: Regulator) -> str:
    if regulator.own_log2fc is None:
        return ""
    text = f"Its own gene has a log₂ fold change of {regulator.own_log2fc:+.2f}".replace(" -", " −")
    if regulator.own_log2fc * regulator.score > 0:
        return f"{text}."
    return f"{text}, which need not follow its activity: many regulators are switched as proteins."


def standing(found: Regulators, regulator: Regulator) -> str:
    """Why it has its status."""
    if regulator.status == "enriched":
        folded = [other.name for other in found.folded_under(regulator)]
        return f"Significant mostly through the same targets: {', '.join(folded)}." if folded else ""
    return {
        "covered": f"It is significant mostly through the calls' targets, chiefly {regulator.covered_by}'s.",
        "unconfirmed": "It is significant alone, but not once the calls' targets are set aside.",
        "not_enriched": "It is not significant, and random data has a best regulator too.",
    }[regulator.status]


def account(found: Regulators, regulator: Regulator) -> str:
    parts = [target_counts(found, regulator), own_change(regulator), standing(found, regulator)]
    return " ".join(filter(None, parts))


def methods(found: Regulators) -> str:
    ranks = "" if found.allows_coexpression else " and in fold change, as far as the table gave them"
    statistic = (
        f"Genes were scored by their rank in significance{ranks}, and signed by direction. "
        "A regulator's statistic was the weighted sum over its targets"
    )
    if not found.signed:
        statistic = "With no directions, a regulator's statistic was an unsigned sum over its listed targets"
    among = "among genes matched on how often they change" if found.matched else "among all genes"
    allowance = ", with an allowance for co-expression" * found.allows_coexpression
    return (
        f"Regulators were inferred with the network {found.network}, for those with at least "
        f"{found.min_targets} targets in the background. {statistic}, tested against permutations "
        f"{among} (saddlepoint approximation{allowance}) and corrected by the Benjamini-Hochberg method. "
        f"Among those with q < {found.alpha:g}, calls were chosen stepwise, setting each one's targets aside."
    )

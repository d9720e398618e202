"""What the numbers and figures mean: the help text of the pages, the report and the workbook."""

from arise_core.results.run import Run
from arise_core.text.findings import is_ordered_by_score
from arise_core.text.labels import STATUS_MEANINGS

ORACLE = "The oracle is whatever answers the question “which pathways do these genes point to?”."

HOW_CALLS_ARE_MADE = (
    "The list test asks whether your list holds more of a pathway than a random list of similar genes does. "
    "Among the pathways that pass, ARISE selects the few that together explain the list: each must still "
    "stand out once the genes of the others are set aside. The oracle is then asked about each. It backs a "
    "pathway by naming it more often than chance (the naming test), with an interval above its base rate."
)
EXPLAINED = "A gene counts as explained when any call holds it, whichever way the gene changed."
PARAGRAPH = "Written from this run's numbers. Copy it into a manuscript, and add what the biology means."

COLUMNS = {
    "pathway": "The pathway's name in its library.",
    "name": "Its readable name.",
    "status": "enriched, covered, unconfirmed, open (undecided), not_enriched or untested.",
    "reason": "Why it has that status.",
    "direction": "Up or down. It is mixed (both ways) when both sides select it, or when only the pooled "
    "list shows it.",
    "overlap": "How many of its genes are in your list, whichever way they changed.",
    "n_up": "How many of those are up.",
    "n_down": "How many of those are down.",
    "set_size": "How many of its genes are in your background.",
    "fold_enrichment": "Its genes on the side tested, over the number that chance gives.",
    "p_list": "The list test: the chance that a random list of similar genes holds this much of it.",
    "q_list": "The figure to report: the list test's p-value, corrected over all tested pathways "
    "(Benjamini-Hochberg).",
    "q_library": "The q-value from the library's genes alone, without any that the oracle supplied.",
    "p_answers": "The naming test: the chance of being named this often for a random list. No error rate.",
    "ci_low": "The interval: the lower bound on how often the pathway was named. Not an effect size.",
    "ci_high": "The upper bound of that interval.",
    "base_rate": "How often the pathway is named for random genes.",
    "genes": "Its genes in your list, strongest first.",
    "direction_in_words": "The direction, with your conditions where you named them.",
    "genes_up": "Its genes that are up.",
    "genes_down": "Its genes that are down.",
    "input_ids": "Its genes in your list, as you wrote them.",
    "input_ids_up": "Its genes that are up, as you wrote them.",
    "input_ids_down": "Its genes that are down, as you wrote them.",
    "genes_from_oracle": "Those of its genes in your list that the oracle supplied and the library lacks.",
    "covered_by": "The call that takes the largest part of its evidence.",
    "times_named": "In how many of the counted queries the oracle named it.",
    "trials": "How many queries count in the naming test and the interval. Counting stops once both hold.",
    "plays": "How many queries were drawn for it.",
    "oracle_genes": "How many background genes the oracle added to its set.",
    "p_classical": "The p-value of a classical over-representation test.",
    "q_classical": "The q-value of a classical over-representation test: hypergeometric, on one pooled list, "
    "with every gene alike.",
    "versus_classical": "What ARISE kept, dropped or added beside that test, and why.",
    "rank_score": "How high its genes stand in your whole table. It is no test. It orders the results "
    "where it is given: for a fully ranked table and a compact library. Elsewhere p_list does.",
    "url": "The pathway's page at its source.",
    "library": "The library that it comes from.",
    "side": "The part of your list on which it was tested: up, down, both, or all of a plain list.",
    "side_overlap": "Its genes on the side tested: the count that q_list is about.",
    "side_expected": "How many a random list of similar genes would hold.",
    "p_added": "Its p-value once the other calls' genes are set aside. It is chosen after looking.",
    "genes_added": "Its genes on the side tested that no other call there holds.",
    "alternatives": "Pathways that fit nearly as well in this call's place.",
    "enrichment_score": "The largest swing of its running sum, as in GSEA: near 1 when its genes lead the "
    "ranking, near -1 when they end it. It is a description, not a test.",
    "cause": "The reason, as a code.",
    "note": "A caution, for a call that rests on one gene family.",
    "exploratory": "True when the genes were not chosen by significance.",
    "oracle": "What answered the queries.",
    "method": "arise, or paper for the method as published.",
    "finished": "False when these are the results so far.",
    "warnings": "What must be said wherever these results appear.",
}

FIGURES = {
    "explanation": "Each column is a gene of your list, and each row a call. A mark means that the call "
    "holds the gene, and it is pale when another row holds it too. The last row is what no call holds.",
    "dots": "Each dot is a pathway. The further right, the more of its genes your list holds on the side "
    "tested, beyond chance (the dotted line). Larger dots have more of those genes.",
    "network": "Each dot is a called pathway, sized by its genes in your list. A line joins two that share "
    "many of those genes, and each keeps only its strongest lines. Distance means nothing.",
    "map": "A filled cell means that the gene is in the pathway and in your list. Each pathway brings its "
    "strongest genes. A column with several cells is a gene that pathways share.",
    "classical": "Each dot is a pathway, and the dotted lines are the significance level. Above the "
    "diagonal, ARISE finds more evidence than the classical test. They differ because ARISE compares a "
    "pathway with similar genes, weighs genes by rank, and tests up and down apart.",
    "genes": "The pathway's genes in your list, strongest first. A hatched bar is a gene that the oracle "
    "supplied.",
    "running_sum": "All genes lie along the axis in the order of your table, and each tick is a gene of this "
    "pathway. The curve rises at each tick and falls between them, as in GSEA. Its largest swing is the "
    "enrichment score. It is a description, not a test.",
    "ranking": "Your list's genes lie along the axis, strongest first, and each tick is a gene of this "
    "pathway. Ticks that crowd to the left mean that it is among the strongest changes.",
    "shared_genes": "Each column is one of its genes on the side tested. A mark means that the call holds "
    "the gene too. The last row is what is left to this pathway.",
    "p_history": "The naming test after each query. Smaller p-values are higher up, so the line climbs when "
    "the oracle names the pathway. It is looked at every round, so it is no error rate.",
    "interval_history": "The band bounds how often the pathway was named, with doubtful answers counting "
    "less. It must clear the base rate. It is not an effect size.",
    "answer_null": "How often the oracle would name the pathway if your list were random (a Poisson-binomial "
    "distribution), and how often it did. The coloured bars add up to the naming test's p-value.",
    "list_null": "How much of the pathway a random list would hold, and how much yours does. Stronger genes "
    "count for more, as the methods say. In a plain list each counts 1.",
    "robustness": "The list test again, as the pathway's strongest genes are taken out one after another. A "
    "result that stays above the line does not hang on a few genes.",
}


def status_meanings(run: Run) -> dict[str, str]:
    """Without the list test, a status says nothing about significance."""
    if run.study.settings.list_check:
        return STATUS_MEANINGS
    return STATUS_MEANINGS | {
        "enriched": "The oracle backs it. This run does not require the list test.",
        "unconfirmed": "The oracle did not back it.",
        "open": "The run has not decided it.",
    }


def ordering(run: Run) -> str:
    """How the results are ordered, which depends on the table and the library."""
    within = "rank score" if is_ordered_by_score(run) else "q-value"
    return f"Calls are listed first, then other significant pathways, each in order of {within}."


def promises(run: Run) -> list[str]:
    """What this run's numbers do and do not guarantee."""
    study = run.study
    first = (
        f"On a random gene list, the chance of any call at all is about {100 * study.settings.alpha:g}% at "
        "most, whatever the oracle does and whenever the run stops. That comes from the list test."
    )
    if not study.settings.list_check:
        first = (
            "This run does not require the list test, so nothing limits its false calls. Only the q-values "
            "carry a guarantee."
        )
    said = [
        first,
        "The q-value is the figure to report. It describes all the pathways that pass the list test, not the "
        "calls alone. A covered pathway is significant too: it is not refuted.",
        "A call is the best fit among overlapping pathways, and its name may not be the cause. Read its "
        "genes and its alternatives. Its p-value given the other calls is chosen after looking.",
        "The naming test and the interval are looked at every round, so they show consistency and are not "
        "error rates. The interval bounds how often a pathway was named, and is not an effect size.",
    ]
    if study.oracle.name in ("offline", "simulated") and not study.oracle.extends_sets:
        said.append(
            f"The {study.oracle.name} oracle reads the same gene sets as the list test, so it adds no "
            "independent evidence."
        )
    independence = (
        "Like any gene-sampling test, the list test treats genes as independent. Genes that are expressed "
        "together make it optimistic."
    )
    if study.allowed_correlations.any():
        independence += " This run allows for part of that, as seen in published signatures."
    if run.exploratory:
        said.insert(1, "These genes were not chosen by significance, so that guarantee may not hold here.")
    return [*said, independence, "Pathway names chosen after seeing the list are exploratory."]

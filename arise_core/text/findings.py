"""A run's rows and its headline, the same on the page, in the report and in the terminal."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import pandas as pd

from arise_core.inputs.options import counted
from arise_core.results.run import Run
from arise_core.text.shares import whole_percent

_NEAREST_MISSES = 10
# Of the list, and of its strongest genes.
_LITTLE = 0.25
_results: WeakKeyDictionary[Run, pd.DataFrame] = WeakKeyDictionary()


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def has_directions(run: Run) -> bool:
    return any(side.name in ("up", "down") for side in run.study.sides)


def has_ranking(run: Run) -> bool:
    """Whether the list's genes stand in an order of strength. A plain list's do not."""
    return bool(run.study.genes.chosen["rank"].nunique() > 1)


def all_rows(run: Run) -> pd.DataFrame:
    """One copy of the results for all views, which only read it."""
    if run not in _results:
        _results[run] = run.results
    return _results[run]


def results(run: Run) -> pd.DataFrame:
    """The library's rows and the user's hypotheses. Themes are a family of their own."""
    rows = all_rows(run)
    return rows[rows["library"] != "themes"] if run.study.themes else rows


def calls(run: Run) -> pd.DataFrame:
    rows = results(run)
    return rows[rows["status"] == "enriched"]


def held_themes(run: Run) -> pd.DataFrame:
    rows = all_rows(run)
    return rows[(rows["status"] == "enriched") & (rows["library"] == "themes")]


def hypotheses(run: Run) -> pd.DataFrame:
    rows = results(run)
    return rows[rows["library"] == "hypotheses"]


def significant(run: Run) -> pd.DataFrame:
    """The calls, and whatever else passes the list test."""
    rows = results(run)
    return rows[(rows["status"] == "enriched") | (rows["q_list"] <= run.study.settings.alpha)]


def nearest_misses(run: Run) -> pd.DataFrame:
    rows = results(run)
    missed = rows[~rows["status"].isin(["enriched", "untested"]) & (rows["side_overlap"] > 0)]
    return missed.sort_values(["p_list", "fold_enrichment"], ascending=[True, False]).head(_NEAREST_MISSES)


def tested(run: Run) -> int:
    return int((results(run)["status"] != "untested").sum())


def is_ordered_by_score(run: Run) -> bool:
    return bool(results(run)["rank_score"].notna().any())


def explains_little(run: Run) -> bool:
    strongest = run.explained.strongest
    return max(run.explained.share, strongest.share if strongest else 0) < _LITTLE


def has_failures(run: Run) -> bool:
    """Whether a question went unanswered, which may be why something was not called."""
    proposal = run.study.themes and run.study.themes.proposal
    unanswered = any(played.failed for played in run.rounds) or run.tally.failed_reverse
    return bool(unanswered or (proposal and proposal.faults))


def summary(run: Run) -> str:
    """The result in one sentence."""
    found = {"pathway": len(calls(run)), "theme": len(held_themes(run))}
    if not any(found.values()):
        return _without_calls(run)
    subject = listed([counted(count, kind) for kind, count in found.items() if count])
    ending, explained = "s" * (sum(found.values()) == 1), run.explained
    share = f"{whole_percent(explained.share)} of your {counted(explained.of, 'gene')}"
    if explained.strongest:
        share += f", and {explained.strongest.genes} of the strongest {explained.strongest.of}"
    if not run.finished:
        return f"So far, {subject} explain{ending} {share}."
    if not explains_little(run):
        return f"{subject} explain{ending} {share}."
    if found["theme"]:
        return f"Little of this list is explained: {subject} hold{ending} {share}."
    who = "The libraries explain" if len(run.study.library.parts) > 1 else "The library explains"
    return f"{who} little of this list: {subject} hold{ending} {share}."


def _without_calls(run: Run) -> str:
    if passing := len(significant(run)):
        subject = f"{counted(passing, 'pathway')} {'is' if passing == 1 else 'are'} significant in your list"
        if not run.finished:
            return f"{subject}, and none is called yet."
        return f"{subject}, but none was called" + (
            ": some questions got no usable answer." if has_failures(run) else "."
        )
    if not run.finished:
        return "No result yet: the run is unfinished."
    if has_failures(run):
        return "This result is incomplete: nothing was called, and some questions got no usable answer."
    if run.study.themes and not run.study.library_size:
        return "No theme was called." if run.study.themes.ids else "No theme was proposed."
    if not (count := tested(run)):
        return "No pathway could be tested."
    if count == 1:
        return "Nothing is enriched: the one pathway tested is not significant in your list."
    return f"Nothing is enriched: none of the {count:,} pathways tested is significant in your list."


def progress_note(run: Run) -> str:
    """Empty for a finished run."""
    if run.finished:
        return ""
    return (
        f"This run is unfinished: these are the results so far, after {counted(len(run.rounds), 'round')}. "
        "Statuses can still change."
    )


def cautions(run: Run) -> list[str]:
    return [*run.warnings, *filter(None, [progress_note(run)])]


def figure_stamp(run: Run) -> str:
    """The cautions in brief, for a figure that may travel without its page."""
    settings = run.study.settings
    marks = {
        "Exploratory: genes not chosen by significance": run.exploratory,
        "Method as published: do not report": settings.method == "paper" or not settings.list_check,
        "Simulated oracle": run.study.oracle.name == "simulated",
        f"Unfinished: round {len(run.rounds)}": not run.finished,
    }
    return " · ".join(mark for mark, applies in marks.items() if applies)


def next_steps(run: Run) -> list[str]:
    """What is worth trying when nothing is called."""
    study = run.study
    genes, steps = study.genes, []
    if has_failures(run):
        return ["See the warning above for what failed, mend its cause, and run again."]
    if len(significant(run)):
        steps.append(
            "The significant pathways stand on their q-values, which do not need the oracle's backing. "
            "You can report them as significant in your list."
        )
        if run.stop_reason == "budget":
            steps.append("Allow more rounds: some pathways were still undecided.")
        if not study.offline:
            steps.append("Run again with the offline oracle, to see which of them explain the list.")
        return steps
    if study.allowed_correlations.any() and (results(run)["cause"] == "coexpression").any():
        steps.append(
            "Use genes that pass a significance threshold, if you can get more samples. Among top genes that "
            "fail their own test, a pathway whose genes move together may be noise, so it needs more proof."
        )
    if len(genes.unmapped) > 0.2 * (len(genes.table) + len(genes.unmapped)):
        steps.append(
            f"Check the species and the gene column: {counted(len(genes.unmapped), 'id')} matched no gene."
        )
    if (size := len(study.sides[-1].genes)) < 100:
        steps.append(
            f"Use more genes. A list of {size} reveals only strong enrichment, and a whole results table "
            "lets you loosen the threshold."
        )
    elif size > len(genes.table) / 4:
        steps.append("Use a stricter threshold or a wider background: your list is over a quarter of it.")
    steps.append(
        "Try a finer library, such as Reactome or GO Biological Process."
        if study.library.key == "hallmark"
        else "Try Hallmark alone: its few broad pathways pay a smaller price for multiple testing."
    )
    steps.append("Check that the comparison and the background are the ones you meant.")
    steps.append(
        "Accept it. No enrichment is a result, and each further try makes a chance finding likelier."
    )
    return steps

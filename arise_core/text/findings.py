"""A run's results in words and in reading order, the same on the page and in the report."""

from collections.abc import Sequence

import pandas as pd

from arise_core.inputs.options import counted
from arise_core.plot.layout import shorten
from arise_core.plot.style import direction_label
from arise_core.results.run import Run

_NAMED_IN_SUMMARY = 3
_NEAREST_MISSES = 10


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def has_directions(run: Run) -> bool:
    return any(side.name in ("up", "down") for side in run.study.sides)


def calls(run: Run) -> pd.DataFrame:
    return run.results[run.results["status"] == "enriched"]


def significant(run: Run) -> pd.DataFrame:
    """The calls, and whatever else passes check 3."""
    results = run.results
    return results[(results["status"] == "enriched") | (results["q_list"] <= run.study.settings.alpha)]


def nearest_misses(run: Run) -> pd.DataFrame:
    results = run.results
    missed = results[~results["status"].isin(["enriched", "untested"]) & (results["overlap"] > 0)]
    return missed.sort_values(["p_list", "fold_enrichment"], ascending=[True, False]).head(_NEAREST_MISSES)


def grouped(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows with each covered pathway moved under its call, and `nested` set where that call is there."""
    place = pd.Series(range(len(rows)), index=rows["pathway"])
    cover = rows["covered_by"].map(place)
    keys = pd.DataFrame({"group": cover.fillna(rows["pathway"].map(place)), "nested": cover.notna()})
    return rows.assign(nested=keys["nested"]).loc[keys.sort_values(["group", "nested"], kind="stable").index]


def summary(run: Run) -> str:
    """The result in one sentence."""
    called, tested = calls(run), int((run.results["status"] != "untested").sum())
    if called.empty:
        passing = len(significant(run))
        if not passing:
            why = f"none of the {tested:,} pathways tested stands out from chance in your list"
            if tested < 2:
                why = "the one pathway tested is within chance" if tested else "no pathway could be tested"
            return f"Nothing is enriched{'' if run.finished else ' so far'}: {why}."
        subject = f"{counted(passing, 'pathway')} {'is' if passing == 1 else 'are'} significant in your list"
        return f"{subject}, but the oracle {'confirmed none' if run.finished else 'has confirmed none yet'}."
    leaders: dict[str, list[str]] = {}
    for row in _leaders(called).itertuples():
        way = direction_label(row.direction, run.study.genes.conditions)
        leaders.setdefault(way, []).append(f"“{shorten(row.name, 70)}”")
    groups = [
        listed(group) + (f" ({'each ' * (len(group) > 1)}{way})" if way else "")
        for way, group in leaders.items()
    ]
    names = ", and ".join(groups) if len(groups) == 2 else listed(groups)
    verb = ("is" if len(called) == 1 else "are") + " enriched" + ("" if run.finished else " so far")
    lead = ", led by" if len(called) > _NAMED_IN_SUMMARY else ":"
    return f"{len(called):,} of {counted(tested, 'pathway')} {verb}{lead} {names}."


def _leaders(called: pd.DataFrame) -> pd.DataFrame:
    """The first calls. The first up and the first down are always among them, so that neither side hides."""
    opens_side = ~called["direction"].duplicated() & called["direction"].isin(["up", "down"])
    return called[opens_side | ((~opens_side).cumsum() <= _NAMED_IN_SUMMARY - opens_side.sum())]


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
    if len(significant(run)):
        steps.append(
            "The significant pathways stand on their q-values, which do not need the oracle's backing. "
            "You can report them as significant in your list."
        )
        if run.stop_reason == "budget":
            steps.append("Allow more rounds: some pathways were still undecided.")
        if not study.offline:
            steps.append("Run again with the offline oracle, to see which of them are distinct.")
        return steps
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
        else "Try Hallmark: its few broad pathways pay a smaller price for multiple testing."
    )
    steps.append("Check that the comparison and the background are the ones you meant.")
    steps.append(
        "Accept it. No enrichment is a result, and each further try makes a chance finding likelier."
    )
    return steps

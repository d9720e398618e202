"""The results paragraph of a paper, written from a run's numbers."""

from arise_core.inputs.options import counted
from arise_core.results.run import Run
from arise_core.stats.p_text import equals_p
from arise_core.text import findings, regulators
from arise_core.text.calls import Call, Group, by_direction
from arise_core.text.findings import listed
from arise_core.text.shares import whole_percent

_CALLS_NAMED, _CALLS_WITH_GENES, _GENES_NAMED, _UNEXPLAINED_NAMED = 4, 2, 3, 5


def results_paragraph(run: Run) -> str:
    sentences = [*_cautions(run), _list(run), _tested(run)]
    if len(findings.calls(run)):
        sentences += [_direction(run, group) for group in by_direction(run)]
    sentences += [_families(run), _themes(run), _explained(run)]
    if found := run.study.regulators:
        sentences.append(regulators.headline(found))
    return " ".join(filter(None, sentences))


def _cautions(run: Run) -> list[str]:
    settings = run.study.settings
    said = {
        "These results are provisional: the run is unfinished.": not run.finished,
        "This analysis is exploratory: the genes were not chosen by significance.": run.exploratory,
        "These calls come from the method as published, and should not be reported.": (
            settings.method == "paper" or not settings.list_check
        ),
        "The oracle was a simulation.": run.study.oracle.name == "simulated",
        "Some questions to the oracle got no usable answer, so calls may be missing.": (
            findings.has_failures(run)
        ),
        "The run reached its limit of rounds, so calls may be missing.": run.stop_reason == "budget",
    }
    return [sentence for sentence, applies in said.items() if applies]


def _list(run: Run) -> str:
    genes = run.study.genes
    text = f"We analysed {counted(len(genes.chosen), 'gene')}"
    if findings.has_ranking(run) or findings.has_directions(run):
        text += f" ({genes.selection})"
    up, down = len(genes.up), len(genes.down)
    if not findings.has_directions(run):
        return f"{text}."
    if not (up and down) and up + down == len(genes.chosen):
        return f"{text}, all {_changed(run, 'up' if up else 'down')}."
    if not genes.conditions:
        return f"{text}, {up:,} up and {down:,} down."
    return f"{text}, {up:,} higher and {down:,} lower in {' versus '.join(genes.conditions)}."


def _changed(run: Run, direction: str) -> str:
    if conditions := run.study.genes.conditions:
        return f"{'higher' if direction == 'up' else 'lower'} in {conditions[0]}"
    return f"{direction}regulated"


def _tested(run: Run) -> str:
    if not (tested := findings.tested(run)):
        return "No pathway could be tested." if run.study.library_size and run.finished else ""
    rows, alpha = findings.results(run), run.study.settings.alpha
    passing, called = int((rows["q_list"] <= alpha).sum()), len(findings.calls(run))
    verb = f"{passing:,} were" if passing > 1 else "one was" if passing else "none was"
    text = f"Of {counted(tested, 'pathway')} tested, {verb} significant (q ≤ {alpha:g})"
    if not called:
        return f"{text}, but none was called." if passing else f"{text}."
    covered = int((rows["status"] == "covered").sum())
    more = (
        f"; {'it accounts' if called == 1 else 'these account'} for {covered:,} of the others"
        if covered
        else ""
    )
    return f"{text}. ARISE selected {called:,} to explain the list{more}."


def _direction(run: Run, group: Group) -> str:
    genes = "genes"
    if group.direction in ("up", "down"):
        changed = _changed(run, group.direction)
        genes = f"genes {changed}" if run.study.genes.conditions else f"{changed} genes"
    if not group.calls:
        alone = " alone" * bool((findings.calls(run)["direction"] == "mixed").any())
        return f"No pathway was called for the {genes}{alone}."
    named = [_call(run, call, place) for place, call in enumerate(_named(group))]
    if rest := len(group.calls) - len(named):
        named.append(counted(rest, "more pathway"))
    if group.direction == "mixed":
        return f"Changes in both directions were enriched for {listed(named)}."
    return f"The {genes} were enriched for {listed(named)}."


def _named(group: Group) -> list[Call]:
    """To say "and 1 more pathway" would be no shorter than to name it."""
    return group.calls if len(group.calls) <= _CALLS_NAMED + 1 else group.calls[:_CALLS_NAMED]


def _call(run: Run, call: Call, place: int) -> str:
    row = call.row
    count = f"{row.side_overlap} of {row.set_size} genes"
    if row.direction == "mixed" and row.side != "both":
        count += f" {row.side}"
    if place < _CALLS_WITH_GENES and call.genes:
        count += (
            f"{', including' if len(call.genes) > _GENES_NAMED else ':'} {listed(call.genes[:_GENES_NAMED])}"
        )
    return f"“{row.name}” ({count}; {equals_p('q', row.q_list, run.study.settings.alpha)})"


def _families(run: Run) -> str:
    """Only of the calls that the paragraph names."""
    named = [call.row for group in by_direction(run) for call in _named(group)]
    names = [f"“{row.name}”" for row in named if row.note]
    if not names:
        return ""
    return f"{listed(names)} {'rests' if len(names) == 1 else 'each rest'} mostly on one gene family."


def _themes(run: Run) -> str:
    themes = run.study.themes
    if not themes or not themes.ids:
        return ""
    level = run.study.level("themes")
    held = [
        f"“{row.name}” ({row.side_overlap} of {row.set_size} genes; {equals_p('q', row.q_list, level)})"
        for row in findings.held_themes(run).itertuples()
    ]
    proposed = counted(len(themes.ids), "theme")
    outcome = f"{len(held)} {'was' if len(held) == 1 else 'were'} called: {listed(held)}"
    return (
        f"Of {proposed} proposed from part of the list and tested on the rest, "
        f"{outcome if held else 'none was called'}."
    )


def _explained(run: Run) -> str:
    explained = run.explained
    if not explained.genes:
        return ""
    only = "only " * (run.finished and findings.explains_little(run))
    subject = "The selected set" + "s" * (len(run.tally.having("enriched")) > 1)
    if len(run.study.sides) > 1:
        subject = f"Counting both directions, {subject.lower()}"
    text = f"{subject} contained {only}{explained.genes:,} of the {explained.of:,} genes"
    text += f" ({whole_percent(explained.share)})"
    if explained.strongest:
        text += f", and {explained.strongest.genes} of the strongest {explained.strongest.of}"
    left = run.unexplained["gene"].head(_UNEXPLAINED_NAMED).tolist()
    if left and findings.has_ranking(run):
        text += f". The strongest {'unexplained genes were' if len(left) > 1 else 'unexplained gene was'}"
        text += f" {listed(left)}"
    return f"{text}."

"""What must be said wherever a run's results appear."""

from collections.abc import Sequence

from arise_core.inputs.options import listed
from arise_core.loop.record import Round, StopReason
from arise_core.loop.tally import Tally
from arise_core.results.decoys import Habits


def cautions(
    tally: Tally, rounds: Sequence[Round], habits: Habits, stop_reason: StopReason | None
) -> list[str]:
    study, settings, found = tally.study, tally.study.settings, []
    if study.genes.exploratory:
        found.append(
            "Exploratory: these genes were not chosen by significance, so the q-values do not carry "
            "their usual guarantee. Treat the calls as leads to follow up."
        )
    if settings.method == "paper" or not settings.list_check:
        found.append(
            "This run follows the method as published, for teaching and comparison. It can miss real "
            "pathways and report an oracle's habits as biology. Do not report its calls."
        )
    if study.library.left_out:
        found.append(study.library.left_out)
    if habits.no_better_than_decoys:
        found.append(
            f"The oracle does no better on your genes than on random ones. {habits.summary} "
            "Its answers add little: rely on the q-values, or choose a stronger model."
        )
    if failed := sum(played.failed for played in rounds):
        found.append(f"{failed} of {len(rounds)} rounds got no usable answer and count in no check.")
    if unanswered := [study.family.names[p] for p in tally.failed_reverse if not tally.sizes[p]]:
        found.append(
            f"Not tested, because the question for their genes got no usable answer: {listed(unanswered)}."
        )
    if study.themes and study.themes.proposal and (faults := study.themes.proposal.faults):
        found.append(f"Themes may be missing. {' '.join(faults)}")
    if stop_reason == "budget" and (left := len(tally.having("open"))):
        found.append(
            f"The run used all {settings.rounds} rounds with {left} of its candidate pathways still "
            "undecided. Allow more rounds to settle them."
        )
    return found

"""What the dashboard, the report and the terminal say about themes."""

from collections.abc import Sequence

from arise_core.enrichment.split import FEWEST_GENES, MOST_SHOWN, STRONGEST
from arise_core.inputs.options import counted
from arise_core.loop.study import Study
from arise_core.oracles.proposals import Proposal
from arise_core.results.run import Run
from arise_core.results.themes import Theme, themes_of
from arise_core.stats.p_text import equals_p
from arise_core.text.labels import direction_label
from arise_core.text.shares import expected_count

ABOUT = (
    "A theme is a gene set that no library has to list. A language model sees a random part of your list and "
    "names what those genes have in common. Genes are then predicted from that name alone, and tested on the "
    "rest of your list, which the model never saw."
)
TOO_SHORT = (
    f"Themes need at least {FEWEST_GENES} genes that go the same way: half suggest a theme and the other "
    "half test it, and fewer can do neither."
)
NO_RESULTS = (
    "Say what was compared, in which cells or tissue. Leave out all results: a gene or a pathway that you "
    "saw in your list would spoil the test."
)
FRESH_CHAT = (
    "Use a new chat for each prompt, with its memory turned off. The test is valid only if the replies come "
    "from a chat that has not seen your list or its results."
)
TRYING_AGAIN = (
    "Every try is another chance of a false call. The earlier themes stay, and the q-values count them too, "
    "but trying until something holds still flatters the result. The report says how often you tried."
)
_NAME_CAUTION = "The test confirms that a theme’s genes moved, not the cause that its name gives."
_MEMORY_CAUTION = "A model may also remember a well-known public data set, unseen genes and all."
_AUTHORS = {"model": "the model", "pasted": "the chat assistant", "given": "the user"}
_MARKS = {"model": "The model’s theme", "pasted": "Chat assistant’s theme", "given": "Your theme"}
_OUTCOMES = {
    "enriched": "Held",
    "covered": "Held, within another",
    "unconfirmed": "Not confirmed",
    "open": "Undecided",
    "not_enriched": "Failed",
    "untested": "Not tested",
}
_ASIDES = {
    "covered": "of them within another",
    "open": "undecided",
    "unconfirmed": "significant but not confirmed",
    "untested": "not tested",
}
_CLOSEST_STATUSES = {
    "enriched": "is called too",
    "not_enriched": "is not enriched",
    "untested": "is untested",
}


def proposal_of(study: Study) -> Proposal | None:
    """None until the themes have joined."""
    return study.themes.proposal if study.themes and study.themes.joined else None


def mark(study: Study) -> str:
    """Whose theme it is, to stand beside its name."""
    return _MARKS[_source(study)]


def author(study: Study) -> str:
    return _AUTHORS[_source(study)]


def outcome(theme: Theme) -> str:
    return _OUTCOMES[theme.status]


def direction(study: Study, theme: Theme) -> str:
    return direction_label(
        {"both": "mixed", "all": "none"}.get(theme.side, theme.side), study.genes.conditions
    )


def q_value(study: Study, theme: Theme) -> str:
    return "" if theme.status == "untested" else equals_p("q", theme.q, study.level("themes"))


def headline(run: Run) -> str:
    """Empty for a run without themes."""
    if run.study.themes is None:
        return ""
    if (proposal := proposal_of(run.study)) is None:
        return "The themes are tested once the library’s pathways are decided."
    if not proposal.themes and proposal.faults:
        return (
            "No themes could be obtained, which does not mean that there are none. "
            f"{' '.join(proposal.faults)}"
        )
    if not proposal.themes:
        seen = (
            f"{author(run.study).capitalize()} saw no theme in the {_shown(run.study)} genes that it was "
            "shown."
        )
        return "No themes were given." if proposal.source == "given" else seen
    statuses = run.tally.status[run.study.pathways("themes")].tolist()
    total, whose = len(statuses), {"given": "your"}.get(proposal.source, f"{author(run.study)}’s")
    if statuses.count("untested") == total:
        return f"Nothing could be tested: too few genes were listed for {whose} {counted(total, 'theme')}."
    held = statuses.count("enriched") + statuses.count("covered")
    others = "; ".join(f"{statuses.count(key)} {words}" for key, words in _ASIDES.items() if key in statuses)
    text = f"{held or 'None'} of {whose} {counted(total, 'theme')} held on the unseen genes"
    if total == 1:
        verb = "held" if held else "is significant" if others else "did not hold"
        text = f"{whose.capitalize()} one theme {verb} on the unseen genes"
    return text + (f" ({others})." if others else ".")


def summary_lines(run: Run) -> list[str]:
    """The headline and a line for each theme, for a terminal."""
    lines = [
        f"  {outcome(theme)}: {theme.name}. {evidence(run.study, theme)}" for theme in themes_of(run.tally)
    ]
    return [*filter(None, [headline(run)]), *lines, *[" ".join(cautions(run.study))] * bool(lines)]


def evidence(study: Study, theme: Theme) -> str:
    """The very count that the q-value is about."""
    if theme.proposed.failure:
        return f"No genes were listed for it: {theme.proposed.failure}."
    if theme.status == "untested":
        return (
            f"The test needs {study.settings.min_set_size} genes that were measured and not shown. It has "
            f"{len(theme.unseen)}, of {len(theme.proposed.genes)} listed."
        )
    return f"{count(theme)} ({q_value(study, theme)})."


def count(theme: Theme) -> str:
    where = f"among your {theme.side} genes" if theme.side in ("up", "down") else "in your list"
    return (
        f"{len(theme.found)} of its {len(theme.unseen)} unseen genes "
        f"{'is' if len(theme.found) == 1 else 'are'} {where}, where chance gives "
        f"{expected_count(theme.expected)}"
    )


def verdict(study: Study, theme: Theme) -> str:
    """What the evidence leaves unsaid about a theme that was not called."""
    return {
        "covered": f"“{theme.covered_by}” accounts for those genes.",
        "unconfirmed": "That is significant, but the theme was not confirmed as a call of its own.",
        "open": "That is significant, and the run has not decided it.",
        "not_enriched": f"A theme needs q ≤ {study.level('themes'):g}.",
    }.get(theme.status, "")


def closest(study: Study, theme: Theme) -> str:
    if not study.library_size or theme.status == "untested":
        return ""
    if (near := theme.closest) is None:
        return "No library pathway is close to it."
    status = _CLOSEST_STATUSES.get(near.status, "is significant, but no call")
    measured = len(theme.shown) + len(theme.unseen)
    return (
        f"The closest library pathway, {near.name}, holds {near.shared} of its {measured} genes, and "
        f"{status}."
    )


def addition(study: Study, theme: Theme) -> str:
    """What a significant theme adds to the library's calls."""
    if not study.library_size or theme.status in ("not_enriched", "untested"):
        return ""
    if len(theme.added) == len(theme.found):
        return f"None of those {len(theme.found)} genes is in a library call."
    if not theme.added:
        return "It adds nothing to the library’s calls, which hold all those genes."
    alone = equals_p("p", theme.p_beyond_library, study.level("themes"))
    if theme.p_beyond_library > study.level("themes"):
        return (
            f"It adds little: the library’s calls hold all but {len(theme.added)}, and without them {alone}."
        )
    return f"It adds {len(theme.added)} of them to the library’s calls, and holds on those alone ({alone})."


def cautions(study: Study) -> list[str]:
    found = [_NAME_CAUTION, _MEMORY_CAUTION]
    if (proposal := proposal_of(study)) and proposal.source != "model":
        found.append("ARISE cannot check that the themes were made without sight of the unseen genes.")
    if proposal and proposal.tries > 1:
        found.append(
            f"Themes were tried {proposal.tries} times on the same genes. The q-values count every theme, "
            "but not the decision to try again, so treat a narrow pass as a lead."
        )
    return found


def origin(study: Study) -> str:
    """How the themes were obtained."""
    if (proposal := proposal_of(study)) is None or study.themes is None:
        return ""
    if proposal.source == "given":
        return "The themes and their genes were supplied by the user, who was to see the shown genes only."
    experiment = study.themes.request.experiment
    seen = "the shown genes" + (f" and the description “{experiment}”" if experiment else "")
    if proposal.source == "model":
        name = study.oracle_settings.get("model") or study.oracle.label
        return (
            f"The language model {name} proposed themes from {seen}. A separate request, which held a "
            "theme’s name and none of the list, gave its genes."
        )
    named = f" ({proposal.assistant})" if proposal.assistant else ""
    return (
        f"A chat assistant{named} proposed themes from {seen}, and listed their genes from their names. The "
        "user carried the prompts and replies by hand, and was told to use a new chat for each."
    )


def methods(run: Run) -> str:
    """For the methods paragraph. Empty for a run without themes."""
    study = run.study
    if (proposal := proposal_of(study)) is None:
        return ""
    split = (
        f"To look for themes, {_shown(study)} genes of the list were drawn at random to be shown (seed "
        f"{study.settings.seed}; on each side up to {MOST_SHOWN} of the strongest {STRONGEST}, and at most "
        "half)."
    )
    if not proposal.themes:
        return f"{split} {headline(run)}"
    test = (
        "Each theme was put to the list test with the shown genes removed from both the list and the "
        f"background. The themes ({len(proposal.themes)}) were corrected as a family of their own "
        f"(Benjamini-Hochberg, q ≤ {study.level('themes'):g}), and then selected and checked like pathways."
    )
    return " ".join([split, origin(study), test, *cautions(study)])


def gene_run(genes: Sequence[str], most: int) -> str:
    return ", ".join(genes[:most]) + (f" and {len(genes) - most} more" if len(genes) > most else "")


def _source(study: Study) -> str:
    return study.themes.proposal.source if study.themes and study.themes.proposal else "model"


def _shown(study: Study) -> int:
    return sum(map(len, study.themes.request.shown.values())) if study.themes else 0

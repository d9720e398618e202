"""A round told in plain words. All of it is plain text: whoever shows it must escape it."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from arise_core.inputs.options import counted
from arise_core.loop.record import Round
from arise_core.loop.study import Study
from arise_core.plot.live_figure import percent
from arise_core.plot.style import direction_label
from arise_core.plot.weights import EXPERT_NAMES
from arise_core.results.run import Run
from arise_core.stats.p_text import equals_p
from arise_core.text.atom_notes import AtomNote, atom_notes

# More pathways than this with the same news are counted and not listed.
_LISTED = 3


class Mention(NamedTuple):
    pathway: str
    name: str


class Counsel(NamedTuple):
    """One expert's say in the choice, and its favourites with their chances, likeliest first."""

    expert: str
    title: str
    say: float
    picks: list[tuple[Mention, float]]


class Finding(NamedTuple):
    """A pathway in the answer. For a decoy there are no atoms, and no confidence."""

    mention: Mention
    genes: tuple[str, ...]
    confidence: float | None
    atoms: list[AtomNote]


class News(NamedTuple):
    """Reads as the pathways, then `text`. With no pathways, `text` is a whole sentence."""

    text: str
    pathways: tuple[Mention, ...] = ()
    others: int = 0
    status: str | None = None


@dataclass(frozen=True)
class Story:
    headline: str
    advice: list[Counsel]
    choice: str
    arm: Mention | None
    sent: str
    # Each gene sent, and whether the answer cited it.
    genes: dict[str, bool]
    answer: str
    findings: list[Finding]
    follow_up: str
    news: list[News]


def tell(run: Run) -> Story:
    """The run's last round. For an earlier one, pass `run.at(number)`."""
    study, played = run.study, run.rounds[-1]
    cited = {gene for named in played.answer.named for gene in named.genes}
    hits = {hit.pathway: hit for hit in played.hits}
    return Story(
        headline=_headline(study, played),
        advice=_advice(study, played),
        choice=_choice(study, played),
        arm=None if played.arm is None else _mention(study, played.arm),
        sent=_sent(study, played),
        genes={gene: gene in cited for gene in played.genes},
        answer=_answer(played),
        findings=[
            Finding(_mention(study, named.pathway), named.genes, None, [])
            if (hit := hits.get(named.pathway)) is None
            else Finding(
                _mention(study, hit.pathway), named.genes, hit.confidence, atom_notes(study, played, hit)
            )
            for named in played.answer.named
        ],
        follow_up=_follow_up(played),
        news=[*_status_news(study, played), *_other_news(run)],
    )


def _mention(study: Study, pathway: str) -> Mention:
    return Mention(pathway, study.family.names[study.family.index[pathway]])


def _headline(study: Study, played: Round) -> str:
    named = [found.pathway for found in played.answer.named]
    if played.failed:
        return "No usable answer came back, so this round counts in no check."
    if played.arm is None:
        asked = "A control with random genes" if played.kind == "decoy" else "An open question on your list"
        return f"{asked}: the oracle named {counted(len(named), 'pathway') if named else 'nothing'}."
    outcome = "named it" if played.arm in named else "named something else" if named else "named nothing"
    if any(change.pathway == played.arm and change.status == "enriched" for change in played.changes):
        outcome += ", and it is now enriched"
    return f"Asked about {_mention(study, played.arm).name}: the oracle {outcome}."


def _advice(study: Study, played: Round) -> list[Counsel]:
    if (advice := played.advice) is None or study.settings.policy in ("uniform", "strongest"):
        return []
    experts = ("graph", 1 - advice.noise_weight, advice.graph), ("noise", advice.noise_weight, advice.noise)
    return [
        Counsel(
            expert, EXPERT_NAMES[expert], say, [(_mention(study, p), chance) for p, chance in picks.items()]
        )
        for expert, say, picks in experts
    ]


def _choice(study: Study, played: Round) -> str:
    if played.kind == "decoy":
        return "No pathway was chosen. A control shows what the oracle names when there is nothing to find."
    if played.advice is None:
        return "No pathway was chosen. An open question can find what the library does not point to."
    among = counted(played.advice.candidates, "candidate")
    if played.advice.candidates == 1:
        return "The only candidate left."
    return {
        "uniform": f"Drawn at random from {among}: this run does not follow the experts.",
        "strongest": f"The strongest of {among}: this run does not follow the experts.",
    }.get(study.settings.policy, f"Drawn from {among}, with a chance of {percent(played.advice.arm_chance)}.")


def _sent(study: Study, played: Round) -> str:
    if played.kind == "decoy":
        return f"{counted(len(played.genes), 'random gene')} from the background."
    way = direction_label(played.side, study.genes.conditions) if played.side in ("up", "down") else ""
    source = f"{len(played.genes)} of your genes" + (f" that are {way}" if way else "")
    if played.side is not None and len(played.genes) == len(study.sides[study.side_index[played.side]].genes):
        return f"All {source}."
    if played.arm is None:
        return f"{source}, leaning toward no pathway."
    return f"{source}, leaning toward this pathway. The oracle is not told which pathway was chosen."


def _answer(played: Round) -> str:
    answer = played.answer
    if answer.failure is not None:
        return f"No usable answer: {answer.failure.rstrip('.')}."
    said = "" if answer.named else "The oracle saw no pathway in these genes."
    faults = {
        "unknown pathway": answer.dropped.unknown_pathways,
        "repeat": answer.dropped.duplicates,
        "unsent gene": answer.dropped.foreign_genes,
    }
    dropped = ", ".join(counted(number, fault) for fault, number in faults.items() if number)
    return f"{said} Dropped from the reply: {dropped}.".strip() if dropped else said


def _follow_up(played: Round) -> str:
    asked = []
    if played.counterfactuals:
        asked.append(f"{counted(len(played.counterfactuals), 'more time')} with some genes swapped")
    if played.reverse:
        asked.append(f"for the genes of {counted(len(played.reverse), 'pathway')}")
    return f"As a check, the oracle was asked {', and '.join(asked)}." if asked else ""


def _status_news(study: Study, played: Round) -> list[News]:
    groups: defaultdict[tuple[str, str | None], list[Mention]] = defaultdict(list)
    for change in sorted(played.changes, key=lambda change: change.status != "enriched"):
        groups[change.status, change.covered_by].append(_mention(study, change.pathway))
    news = []
    for (status, cover), mentions in groups.items():
        text = {
            "enriched": "now enriched."
            if not study.settings.list_check
            else "now enriched. All three checks hold.",
            "covered": f"now covered by {_mention(study, cover).name if cover else 'a call'}.",
            "unconfirmed": "set aside as unconfirmed. Over all rounds, the oracle's backing was too weak.",
            "open": "now undecided, and worth asking about.",
        }.get(status, "not significant in your list.")
        news.append(News(text, tuple(mentions[:_LISTED]), max(len(mentions) - _LISTED, 0), status))
    return news


def _why_undecided(run: Run, pathway: int) -> str:
    tally = run.tally
    if not (times := int(tally.times_named[pathway])):
        return "still undecided, and not named yet."
    text = f"still undecided. Named in {counted(times, 'round')}"
    if (p := tally.p_answers(pathway)) >= run.study.settings.alpha:
        return f"{text}, which chance could match ({equals_p('p', p)})."
    if tally.intervals([pathway])[0][0] <= tally.base_rates[pathway]:
        return f"{text}, but its interval does not clear the base rate."
    return f"{text}."


def _other_news(run: Run) -> list[News]:
    study, tally, played = run.study, run.tally, run.rounds[-1]
    news = []
    if played.arm is not None and not played.failed:
        arm = study.family.index[played.arm]
        if tally.status[arm] == "open":
            news.append(News(_why_undecided(run, arm), (_mention(study, played.arm),), status="open"))
    if played.kind == "decoy" and played.answer.named:
        named = tuple(_mention(study, found.pathway) for found in played.answer.named)
        news.append(News("named for random genes, which raises the base rate to beat.", named))
    if played.doubted:
        doubted = tuple(_mention(study, pathway) for pathway in played.doubted)
        news.append(News("the interval no longer clears the base rate.", doubted))
    extended = [study.family.index[new.pathway] for new in played.reverse if new.extension is not None]
    grown = [_mention(study, study.family.ids[p]) for p in extended if tally.sizes[p] > study.family.sizes[p]]
    if grown:
        text = "the oracle supplied genes that the library lacks."
        news.append(News(text, tuple(grown[:_LISTED]), max(len(grown) - _LISTED, 0)))
    if played.advice is not None and abs(shift := played.noise_weight - played.advice.noise_weight) >= 0.01:
        expert, say = ("noise", played.noise_weight) if shift > 0 else ("graph", 1 - played.noise_weight)
        news.append(News(f"The {expert} expert’s advice did better: its say rose to {say:.0%}."))
    closing = {
        "settled": "Nothing is left to ask, so the run ends here.",
        "budget": f"That was the last of the {counted(study.settings.rounds, 'round')} allowed.",
        None: f"{counted(played.candidates_left, 'candidate')} left.",
    }[played.stop_reason]
    return [*news, News(closing if played.changes else f"No status changed. {closing}")]

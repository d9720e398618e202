"""A round told in plain words. All of it is plain text: whoever shows it must escape it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from arise_core.inputs.options import counted
from arise_core.loop.record import Round
from arise_core.loop.study import Study
from arise_core.results.run import Run
from arise_core.text.atom_notes import AtomNote, atom_notes
from arise_core.text.experts import EXPERT_NAMES
from arise_core.text.labels import direction_label
from arise_core.text.round_news import Mention, News, mention_of, round_news
from arise_core.text.shares import percent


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
        arm=None if played.arm is None else mention_of(study, played.arm),
        sent=_sent(run),
        genes={gene: gene in cited for gene in played.genes},
        answer=_answer(played),
        findings=[
            Finding(mention_of(study, named.pathway), named.genes, None, [])
            if (hit := hits.get(named.pathway)) is None
            else Finding(
                mention_of(study, hit.pathway), named.genes, hit.confidence, atom_notes(study, played, hit)
            )
            for named in played.answer.named
        ],
        follow_up=_follow_up(played),
        news=round_news(run),
    )


def _headline(study: Study, played: Round) -> str:
    named = [found.pathway for found in played.answer.named]
    if played.failed:
        return "No usable answer came back, so this round counts in no test."
    if played.arm is None:
        asked = "A control with random genes" if played.kind == "decoy" else "An open question on your list"
        return f"{asked}: the oracle named {counted(len(named), 'pathway') if named else 'nothing'}."
    outcome = "named it" if played.arm in named else "named something else" if named else "named nothing"
    if any(change.pathway == played.arm and change.status == "enriched" for change in played.changes):
        outcome += ", and it is now enriched"
    return f"Asked about {mention_of(study, played.arm).name}: the oracle {outcome}."


def _advice(study: Study, played: Round) -> list[Counsel]:
    if (advice := played.advice) is None or study.settings.policy in ("uniform", "strongest"):
        return []
    experts = ("graph", 1 - advice.noise_weight, advice.graph), ("noise", advice.noise_weight, advice.noise)
    return [
        Counsel(
            expert, EXPERT_NAMES[expert], say, [(mention_of(study, p), chance) for p, chance in picks.items()]
        )
        for expert, say, picks in experts
    ]


def _choice(study: Study, played: Round) -> str:
    if played.kind == "decoy":
        return "No pathway was chosen. A control shows what the oracle names when there is nothing to find."
    if played.advice is None:
        return "No pathway was chosen. An open question can find what the library does not point to."
    among = counted(played.advice.candidates, "candidate")
    drawn = {
        "uniform": f"Drawn at random from {among}: this run does not follow the experts.",
        "strongest": f"The strongest of {among}: this run does not follow the experts.",
    }.get(study.settings.policy, f"Drawn from {among}, with a chance of {percent(played.advice.arm_chance)}.")
    if played.advice.candidates == 1:
        drawn = "It was the only candidate."
    if played.batch < played.number:
        drawn += f" Questions go out in batches, so this was settled before round {played.batch}."
    return drawn


def _sent(run: Run) -> str:
    study, played = run.study, run.rounds[-1]
    if played.side is None:
        return f"{counted(len(played.genes), 'random gene')} from the background."
    side = study.side_index[played.side]
    way = direction_label(played.side, study.genes.conditions) if played.side in ("up", "down") else ""
    source = f"{len(played.genes)} of your genes" + (f" that are {way}" if way else "")
    if len(played.genes) == len(study.sides[side].genes):
        return f"All {source}."
    parts = [f"{source}, leaning toward {'no' if played.arm is None else 'this'} pathway."]
    if aside := _set_aside(run, side):
        parts.append(f"Left out: {counted(aside, 'gene')} that earlier calls explain.")
    if played.part == "themes":
        parts.append("The genes that suggested the themes are never sent.")
    if played.arm is not None:
        parts.append("The oracle is not told which pathway was chosen.")
    return " ".join(parts)


def _set_aside(run: Run, side: int) -> int:
    """The side's genes that were in a call when the round was drawn, at the start of its batch."""
    played, genes = run.rounds[-1], run.study.sides[side].genes
    has_changed = any(each.changes or each.selection for each in run.rounds[played.batch - 1 :])
    before = (run.at(played.batch - 1) if has_changed else run).tally
    if not run.study.settings.list_check or played.part not in before.selection:
        return 0
    held = [before.members[call] for call in before.calls_on(side, played.part)]
    aside = genes[np.isin(genes, np.concatenate(held))] if held else genes[:0]
    # When the calls explain a whole side, the query is drawn from all of it.
    return 0 if set(run.study.family.symbols(aside)).intersection(played.genes) else len(aside)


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

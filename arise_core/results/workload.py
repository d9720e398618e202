"""The questions that a run still has to ask, foreseen from its present selection.

The rates are those of a capable model. `benchmarks/model_cost.py` measures how well they hold.
"""

import math

import numpy as np

from arise_core.loop.agenda import Agenda
from arise_core.loop.record import Part
from arise_core.loop.shortlist import OFFERED_WHOLE
from arise_core.oracles.language.estimate import TOKENS_PER_GENE, Prompts, Queries, Workload
from arise_core.oracles.language.prompts import reverse_prompt
from arise_core.oracles.protocol import MAX_NAMED, Pathway, Query
from arise_core.oracles.themes.prompts import (
    FIRST_THEMES,
    THEME_GENES,
    definition_prompt,
    proposal_prompt,
)
from arise_core.results.run import Run

_PLAYS_PER_PICK = 5.0
# A doubtful pathway takes small batches of its own at the end.
_LATE_BATCHES_PER_PICK = 0.2
_PLAYS_PER_ALTERNATIVE = 1.0
# Three open a run, and every tenth round is one.
_FIRST_DECOYS, _DECOY_SHARE = 3, 0.1
# Of the bare names, and of the proposed themes: the part that the list bears out.
_NAMES_THAT_HOLD, _THEMES_THAT_HOLD = 0.25, 0.4
# By whether the library is offered whole. A shortlist is made of pathways that fit, so more get named.
_REPLY_TOKENS = {False: 75, True: 30}
# Of the genes that a reverse pass asks for, however small the library's set.
_LEAST_LISTED = 0.6
_REPLY_TOKENS_PER_NAME = 4
_TOKENS_PER_THEME = 90


def workload(run: Run) -> Workload:
    study = run.study
    found: Workload = []
    for part in study.parts:
        if len(study.pathways(part)) and run.part_in_play:
            found += _rounds_of(run, part)
    if (themes := study.themes) and not themes.joined:
        count = len(themes.proposed) if themes.proposal else FIRST_THEMES
        if themes.proposal is None:
            found += [
                Prompts(proposal_prompt(themes.request), 1, 2, _TOKENS_PER_THEME * count),
                Prompts(definition_prompt("A theme's name"), count, count, THEME_GENES * TOKENS_PER_GENE),
            ]
        names = [f"A theme's name, number {number}" for number in range(count)]
        picks = count * _THEMES_THAT_HOLD
        found += _queries(run, names, picks, picks * _PLAYS_PER_PICK, study.settings.rounds)
        found += [_reverse(run, picks, count, study.settings.reverse_size)]
    return found


def _rounds_of(run: Run, part: Part) -> Workload:
    study, settings, agenda = run.study, run.study.settings, Agenda(run.tally, part)
    pathways, left = study.pathways(part), settings.rounds - run.tally.rounds_in[part]
    if agenda.stop_reason():
        return []
    asked, alternatives = agenda.genes_to_ask_for(), len(agenda.alternatives())
    picks = len(agenda.undecided()) + _NAMES_THAT_HOLD * np.count_nonzero(study.family.sizes[asked] == 0)
    # Without the warm start, pathways that fail the list test get their plays too.
    others = max(len(agenda.candidates()) - len(agenda.undecided()) - alternatives, 0)
    plays = picks * _PLAYS_PER_PICK + alternatives * _PLAYS_PER_ALTERNATIVE + others * settings.patience
    names = [study.family.names[pathway] for pathway in pathways]
    passes: float = len(asked) + min(len(agenda.undecided()) + alternatives + others, left)
    # Near misses that the model names get a pass too. A shortlist offers it more of them.
    passes += min(len(asked), settings.near_misses) * (0.25 if len(names) <= OFFERED_WHOLE else 0.75)
    sizes = study.family.sizes[[*asked, *agenda.undecided()]]
    genes = np.clip(sizes, settings.reverse_size * _LEAST_LISTED, settings.reverse_size)
    return [
        *_queries(run, names, picks, plays + agenda.untilted_rounds_due(), left),
        _reverse(
            run, passes, min(len(pathways), len(asked) + left * MAX_NAMED), genes.mean() if len(genes) else 0
        ),
    ]


def _queries(run: Run, names: list[str], picks: float, plays: float, most_rounds: int) -> Workload:
    study, settings = run.study, run.study.settings
    is_whole = len(names) <= OFFERED_WHOLE
    offered = (
        names
        if is_whole
        else names[:: max(len(names) // settings.shortlist_size, 1)][: settings.shortlist_size]
    )
    query = Query(study.family.genes[: study.query_size], tuple(Pathway(name, name) for name in offered), "")
    rounds = min(plays / (1 - _DECOY_SHARE) + _FIRST_DECOYS, most_rounds)
    batches = math.ceil(rounds / (settings.batch_size or 1)) + min(picks * _LATE_BATCHES_PER_PICK, 1)
    copies = settings.counterfactuals * bool(settings.atom_weights[0])
    reply = min(_REPLY_TOKENS[is_whole], _REPLY_TOKENS_PER_NAME * len(offered))
    return [
        Queries(query, is_whole, rounds, most_rounds, reply, batches),
        # Near copies never share a request.
        Queries(
            query,
            is_whole,
            copies * min(picks, rounds),
            copies * most_rounds,
            reply,
            copies * min(picks, max(batches // 2, 1)),
        ),
    ]


def _reverse(run: Run, likely: float, most: int, genes: float) -> Prompts:
    prompt = reverse_prompt(Pathway("", "A pathway's name"), run.study.settings.reverse_size)
    return Prompts(prompt, likely, most, genes * TOKENS_PER_GENE)

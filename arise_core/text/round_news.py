"""What a round changed, in plain words. All of it is plain text: whoever shows it must escape it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from arise_core.inputs.options import counted
from arise_core.loop.agenda import Agenda
from arise_core.loop.study import Study
from arise_core.results.run import Run
from arise_core.stats.p_text import equals_p
from arise_core.text.experts import payoffs, say_history
from arise_core.text.shares import percent

# More pathways than this with the same news are counted and not listed.
_LISTED = 2
_STATUS_ORDER = ("enriched", "unconfirmed", "covered", "open", "not_enriched", "untested")


class Mention(NamedTuple):
    pathway: str
    name: str


class News(NamedTuple):
    """Reads as the pathways, then `text`. With no pathways, `text` is a whole sentence."""

    text: str
    pathways: tuple[Mention, ...] = ()
    others: int = 0
    status: str | None = None


def round_news(run: Run) -> list[News]:
    """Of the run's last round."""
    parts = (_statuses, _selection, _explained, _still_undecided, _evidence, _experts, _what_is_left)
    return [news for part in parts for news in part(run)]


def mention_of(study: Study, pathway: str) -> Mention:
    return Mention(pathway, study.family.names[study.family.index[pathway]])


def _about(run: Run, pathways: Sequence[str], text: str, status: str | None = None) -> Iterator[News]:
    """Nothing for no pathways. The strongest are named."""
    if pathways:
        p, index = run.tally.p_list, run.study.family.index
        named = sorted(pathways, key=lambda pathway: p[index[pathway]])[:_LISTED]
        mentions = tuple(mention_of(run.study, pathway) for pathway in named)
        yield News(text, mentions, len(pathways) - len(named), status)


def _statuses(run: Run) -> Iterator[News]:
    study, tally, played = run.study, run.tally, run.rounds[-1]
    # A run that was saved before selections were made set a pathway aside only when it was refused.
    refused = Agenda(tally, played.part).refused | (played.part not in tally.selection)
    groups = defaultdict(list)
    for change in played.changes:
        pathway = study.family.index[change.pathway]
        if change.status == "enriched":
            text = "now enriched. The naming test and the interval hold."
            if pathway not in tally.confirmed_after:
                text = "now enriched, on the list test alone: a lookup cannot refuse its own gene sets."
            elif study.settings.list_check:
                text = "now enriched. The list test, the naming test and the interval all hold."
        elif change.status == "covered" and change.covered_by:
            text = f"now covered by {mention_of(study, change.covered_by).name}."
        elif change.status == "unconfirmed" and refused[pathway]:
            text = "unconfirmed. Over all rounds, the oracle’s backing was too weak."
        elif change.status == "unconfirmed":
            text = "unconfirmed. Significant, but too weak for a call of its own."
        else:
            text = "now undecided." if change.status == "open" else "not significant in your list."
        groups[change.status, text].append(change.pathway)
    for (status, text), pathways in sorted(groups.items(), key=lambda item: _STATUS_ORDER.index(item[0][0])):
        yield from _about(run, pathways, text, status)


def _selection(run: Run) -> Iterator[News]:
    *earlier, played = run.rounds
    recorded = [each.selection for each in earlier if each.part == played.part and each.selection is not None]
    if played.selection is None or (not recorded and played.number > 1):
        return
    before = [chosen.pathway for chosen in (recorded[-1] if recorded else run.at(0).selection)]
    now = [chosen.pathway for chosen in played.selection]
    if set(before) != set(now):
        yield News("The selection was made again.")
        yield from _about(run, [pathway for pathway in before if pathway not in now], "no longer selected.")
        yield from _about(run, [pathway for pathway in now if pathway not in before], "now selected.")


def _explained(run: Run) -> Iterator[News]:
    if not run.rounds[-1].changes:
        return
    now, before = run.explained, [0.0, *run.explained_by_round][-2]
    if gain := now.genes - round(before * now.of):
        yield News(
            f"The calls now explain {now.genes:,} of your {counted(now.of, 'gene')} ({percent(now.share)}): "
            f"{abs(gain):,} {'more' if gain > 0 else 'fewer'}."
        )


def _still_undecided(run: Run) -> Iterator[News]:
    study, tally, played = run.study, run.tally, run.rounds[-1]
    if played.arm is None or played.failed or tally.status[arm := study.family.index[played.arm]] != "open":
        return
    text = f"still undecided. Named in {counted(int(tally.times_named[arm]), 'round')}"
    if not tally.times_named[arm]:
        text = "still undecided, and not named yet"
    elif arm in tally.confirmed_after:
        text = "backed by the oracle, but a pathway that shares its genes is decided first"
    elif (p := tally.p_answers(arm)) >= study.settings.alpha:
        text += f", which chance could match ({equals_p('p', p, study.settings.alpha)})"
    elif tally.intervals([arm])[0][0] <= tally.base_rates[arm]:
        text += ", but its interval does not clear the base rate"
    yield from _about(run, [played.arm], f"{text}.", "open")


def _evidence(run: Run) -> Iterator[News]:
    study, tally, played = run.study, run.tally, run.rounds[-1]
    if played.kind == "decoy":
        named = [found.pathway for found in played.answer.named]
        yield from _about(run, named, "named for random genes. A habit of that raises the base rate to beat.")
    yield from _about(run, played.doubted, "the interval no longer clears the base rate.")
    extended = {new.pathway: study.family.index[new.pathway] for new in played.reverse if new.extension}
    grown = [pathway for pathway, p in extended.items() if tally.sizes[p] > study.family.sizes[p]]
    yield from _about(run, grown, "the oracle supplied genes that the library lacks.")


def _experts(run: Run) -> Iterator[News]:
    """The say is compared with the round before, as in the chart. A model's advice is a few rounds older."""
    if run.study.settings.policy != "duets" or not (paid := payoffs(run.rounds[-1])):
        return
    better, worse = sorted(paid, key=paid.__getitem__, reverse=True)
    high, low = f"{paid[better]:.2f}", f"{paid[worse]:.2f}"
    if high == low:
        yield News(f"The two experts’ advice paid alike ({high}).")
        return
    before, after = say_history(run)[better][-2:]
    move = f"{'rose' if after > before else 'still fell'} from {before:.1%} to {after:.1%}"
    if f"{before:.1%}" == f"{after:.1%}":
        move = f"stays at {after:.1%}"
    elif after < before:
        move += ", since a lead fades a little in every round"
    yield News(f"The {better} expert’s advice paid more ({high} against {low}). Its say {move}.")


def _what_is_left(run: Run) -> Iterator[News]:
    played, themes = run.rounds[-1], run.study.themes
    if played.stop_reason is None:
        text = f"{counted(played.candidates_left, 'candidate')} left to ask about."
    elif played.stop_reason == "budget":
        text = f"That was the last of the {counted(run.study.settings.rounds, 'round')} allowed."
    elif themes and played.part == "library" and not run.finished:
        text = "Nothing is left to ask about the library. The themes come next."
    else:
        text = "Nothing is left to ask, so the run ends here."
    yield News(text if played.changes else f"No status changed. {text}")

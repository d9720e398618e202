"""Every sentence of every round of real runs, against the charts and the results table of that moment."""

import re
from collections import Counter
from functools import cache
from itertools import pairwise

import pytest

from arise_core.plot.live_weights import weights_chart
from arise_core.text.narration import tell
from tests.plot.live_runs import real_run

pytestmark = pytest.mark.parametrize("kind", ["offline", "noisy", "paper"])


@cache
def rounds(kind):
    """For each round: its story, and the run before and after it."""
    run = real_run(kind)
    states = [run.at(number) for number in range(len(run.rounds) + 1)]
    return [(tell(after), before, after) for before, after in pairwise(states)]


@cache
def table(run):
    return run.results.set_index("pathway")


def called_genes(run, side=None):
    calls = table(run).query("status == 'enriched'")
    return {gene for genes in calls["genes"][(calls["side"] == side) | (side is None)] for gene in genes}


def said(story, pattern):
    return re.search(pattern, " ".join(news.text for news in story.news).replace(",", ""))


def test_an_experts_say_moves_as_the_chart_does(kind):
    moves = Counter()
    for story, _, run in rounds(kind):
        if found := said(
            story, r"The (\w+) expert’s advice paid more \((\S+) against (\S+)\)\. Its say (\w+)"
        ):
            lines = {trace["name"]: trace["y"] for trace in weights_chart(run)["data"]}
            name, move = f"{found[1].title()} expert", found[4]
            before, after = lines[name][-2:]
            assert {"rose": after > before, "still": after < before, "stays": abs(after - before) < 1e-3}[
                move
            ]
            assert said(story, rf"(to|at) {after:.1%}")
            assert float(found[2]) == pytest.approx(lines[f"{name}’s advice"][-1], abs=0.0051)
            assert float(found[2]) > float(found[3])
            moves[move] += 1
    assert moves["rose"] or kind != "noisy"


def test_every_change_of_status_is_told_once_and_rightly(kind):
    for story, before, after in rounds(kind):
        old, new = (table(run)[["status", "covered_by"]].fillna("").sort_index() for run in (before, after))
        told = [news for news in story.news if news.status and not re.match("still|backed", news.text)]
        counts = Counter()
        for news in told:
            counts[news.status] += len(news.pathways) + news.others
            for row in (table(after).loc[mention.pathway] for mention in news.pathways):
                assert row["status"] == news.status
                assert ("too weak for a call" in news.text) == (row["cause"] == "too_weak")
                if news.status == "covered":
                    assert news.text == f"now covered by {table(after).loc[row['covered_by'], 'name']}."
        assert counts == Counter(new["status"][(old != new).any(axis=1)])


def test_the_genes_explained_and_left_out_are_those_of_the_calls(kind):
    for story, before, after in rounds(kind):
        gain, played = len(called_genes(after)) - len(called_genes(before)), after.rounds[-1]
        found = said(story, r"explain (\d+) of your (\d+) genes .*?: (\d+) (more|fewer)")
        counts = str(len(called_genes(after))), str(len(after.study.genes.genes)), str(abs(gain))
        assert (found and found.groups()) == ((*counts, "more" if gain > 0 else "fewer") if gain else None)
        if found := re.search(r"Left out: (\d+)", story.sent):
            genes = after.study.genes.table.set_index("gene")["direction"]
            aside = called_genes(after.at(played.batch - 1), None if played.side == "both" else played.side)
            assert int(found[1]) == sum(played.side in (genes[gene], "both") for gene in aside)
            assert not aside.intersection(story.genes)
    assert any("Left out" in story.sent for story, *_ in rounds(kind)) == (kind != "paper")


def test_a_new_selection_is_told_when_there_is_one(kind):
    for story, before, after in rounds(kind):
        joined = set(after.selected) - set(before.selected)
        told = [news for news in story.news if news.text == "now selected."]
        assert sum(len(news.pathways) + news.others for news in told) == len(joined)
        assert all(mention.pathway in joined for news in told for mention in news.pathways)
        assert bool(said(story, "made again")) == (set(after.selected) != set(before.selected))
    assert any(said(story, "made again") for story, *_ in rounds(kind)) == (kind == "noisy")


def test_what_an_undecided_pathway_lacks_is_what_the_table_shows(kind):
    for story, _, run in rounds(kind):
        if found := said(story, r"Named in (\d+) rounds? (which chance|but its interval)"):
            row = table(run).loc[story.arm.pathway]
            assert (row["status"], row["times_named"]) == ("open", int(found[1]))
            assert (row["p_answers"] >= 0.05) == (found[2] == "which chance")
            assert found[2] == "which chance" or row["ci_low"] <= row["base_rate"]

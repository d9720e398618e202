"""Every sentence is true of the numbers beside it. They are read back from the text, and counted afresh."""

import re
from html import unescape

import numpy as np
import pytest

from arise_core import analyze, read_genes
from arise_core.exports.panels import Panels, usual_order
from arise_core.inputs.examples import EXAMPLES
from arise_core.text import classical, evidence, findings
from arise_core.text.paragraph import results_paragraph

AIRWAY, FLU, TUMOUR = (
    next(e.path for e in EXAMPLES if e.key.startswith(k)) for k in ("airway", "flu", "tcga")
)
RUNS = {
    "tumour": lambda: analyze(TUMOUR, "gobp"),
    "airway": lambda: analyze(AIRWAY),
    "exploratory": lambda: analyze(read_genes(FLU, top=1500), "wikipathways", alpha=0.01),
    "plain": lambda: analyze(read_genes(FLU).genes[:150], "wikipathways"),
    "noisy oracle": lambda: analyze(FLU, oracle="simulated", rounds=25),
}
NUMBER = r"(\d[\d,]*(?:\.\d+)?(?:e-\d+)?)"


def numbers(pattern, text):
    """`#` in the pattern stands for a number."""
    found = re.search(pattern.replace("#", NUMBER), text)
    assert found, (pattern, text)
    return [float(number.replace(",", "")) for number in found.groups()]


class Truth:
    """Plain sets of symbols."""

    def __init__(self, run):
        genes, family = run.study.genes, run.study.family
        self.run, self.rows, self.alpha = (
            run,
            run.results.set_index("pathway", drop=False),
            run.study.settings.alpha,
        )
        self.listed = set(genes.genes)
        self.sides = {"up": set(genes.up), "down": set(genes.down), "both": self.listed, "all": self.listed}
        self.sets = {
            key: set(family.symbols(own)) for key, own in zip(family.ids, run.tally.members, strict=True)
        }
        self.explained = set().union(*map(self.sets.get, run.calls["pathway"])) & self.listed

    def on_side(self, row):
        return self.sets[row.pathway] & self.sides[row.side]


@pytest.fixture(scope="module", params=RUNS)
def truth(request):
    return Truth(RUNS[request.param]())


def test_each_reason_quotes_the_count_that_its_q_is_about_and_the_real_cause(truth):
    for row in truth.rows[truth.rows["status"] != "untested"].itertuples():
        count, size, chance = numbers(r"# of its # genes \(chance gives #", row.reason)
        assert (count, size) == (len(truth.on_side(row)), len(truth.sets[row.pathway]))
        assert (row.side in ("up", "down")) == row.reason.startswith(f"Your {row.side} genes")
        assert row.fold_enrichment == pytest.approx(count / chance, rel=0.06)
        (q,) = numbers("q [=≤] #", row.reason)
        assert (q <= truth.alpha) == (row.status != "not_enriched")
        if q <= truth.alpha and count <= chance:
            assert "rank unusually high" in row.reason
        if "a random list could match" in row.reason:
            assert row.p_list > truth.alpha
        if "many tests" in row.reason:
            assert row.p_list <= truth.alpha
        if "co-expression" in row.reason:
            assert truth.run.exploratory


def test_the_evidence_of_each_kind_of_pathway_is_true(truth):
    rows, run = truth.rows[truth.rows["status"] != "untested"], truth.run
    closest = rows.iloc[np.argsort(np.abs(rows["q_list"] - truth.alpha).to_numpy())[:2]]
    for row in (*rows.groupby(["cause", "side"]).head(1).itertuples(), *closest.itertuples()):
        explanation, genes = run.explain(row.pathway), truth.on_side(row)
        for finding in evidence.evidence(run, explanation):
            holds, words = finding.outcome == "Holds", finding.words
            if finding.title.startswith("The list test"):
                assert numbers("^# of its #", words) == [len(genes), len(truth.sets[row.pathway])]
                assert holds == (numbers("#", finding.figure) <= numbers("needs q ≤ #", words))
            elif finding.title.startswith("Given"):
                taken = genes & set().union(*map(truth.sets.get, explanation.taken_by["pathway"]))
                assert set(row.genes_added) == genes - taken
                if taken:
                    assert numbers("hold # of those #", words) == [len(taken), len(genes)]
                if row.cause == "shares_genes":
                    assert numbers("hold # of those", row.reason) == [len(taken)]
                    assert genes & truth.sets[row.covered_by]
            elif finding.title == "The naming test":
                assert holds == (numbers("#", finding.figure) < numbers("needs p < #", words))
            elif finding.title == "The interval":
                assert holds == (numbers("#%", finding.figure) > numbers("above #%", words))
            elif finding.title.startswith("Why a classical"):
                assert numbers("#", finding.figure)[0] <= truth.alpha
                if "most experiments" in words and row.side in ("both", "all"):
                    assert numbers("alone gives #", words) > numbers("expects #", words)


def test_the_headline_and_the_paragraph_count_the_genes_and_keep_the_order(truth):
    run, rows, text = truth.run, truth.rows, results_paragraph(truth.run)
    called = rows[rows["status"] == "enriched"]
    assert numbers("Of # pathways tested, # were", text) == [
        (rows["status"] != "untested").sum(),
        (rows["q_list"] <= truth.alpha).sum(),
    ]
    assert numbers("selected # to", text) == numbers("# pathway", findings.summary(run)) == [len(called)]
    assert numbers("contained (?:only )?# of the #", text) == [len(truth.explained), len(truth.listed)]
    share = 100 * len(truth.explained) / len(truth.listed)
    assert numbers("#% of your", findings.summary(run)) == pytest.approx([share], abs=0.5)
    if "strongest 100" in text:
        assert numbers("# of the strongest", text) == [
            len(truth.explained & set(run.study.genes.genes[:100]))
        ]
        assert re.search(r"unexplained genes were (\S+),", text)[1] == next(
            gene for gene in run.study.genes.genes if gene not in truth.explained
        )
    for _, side in called.groupby("direction"):
        named = [row for row in side.itertuples() if f"“{row.name}” (" in text]
        assert [row.pathway for row in named] == side["pathway"].tolist()[: max(len(named), 1)]
        for row in named:
            said = text.partition(f"“{row.name}” (")[2].partition(")")[0]
            assert numbers("# of #", said) == [len(truth.on_side(row)), len(truth.sets[row.pathway])]
            assert numbers("q = #", said) == pytest.approx([row.q_list], rel=0.05, abs=0)
            assert set(re.findall(r"\b[A-Z][\w-]+", said)) <= truth.on_side(row)


def test_the_calls_follow_the_marked_column_in_one_number_format(truth):
    order, page = usual_order(truth.run), unescape(Panels(truth.run, links=False).calls())
    cell = r"q </span><b>([^<]+)" if order.ascending else r"rank score </span>([^<]+)"
    assert ("q-value ▲" if order.ascending else "Rank score ▼") in page
    for side in page.split("<section")[1:]:
        values = list(map(float, re.findall(cell, side)))
        assert values == sorted(values, reverse=not order.ascending)
    assert not re.search(r"q (</span><b>)?0\.000", page)


def test_the_paragraph_of_a_one_way_list_speaks_of_that_way_only():
    run = analyze(read_genes(FLU, direction="up", conditions=("flu", "health")))
    text = results_paragraph(run)
    assert f"{len(run.study.genes.genes)} genes (adjusted p < 0.05, up only), all higher in flu." in text
    assert not re.search("lower|down|both", text)


def test_what_only_the_classical_test_lists_is_counted(truth):
    rows = truth.rows
    only = rows[(rows["q_classical"] <= truth.alpha) & (rows["q_list"] > truth.alpha)]
    said = classical.classical_only_summary(truth.run)
    assert (numbers("lists #", said) if said else [0]) == [len(only)]
    assert ("most experiments" in said) == only["reason"].str.contains("most experiments|as often").any()

import numpy as np
import pytest

from arise_core.genesets.family import stack_rows
from arise_core.loop.graph import Graph, GraphPrior

MEMBERS = stack_rows([np.arange(10), np.arange(5, 25), np.arange(30, 40)], 40)


def graph(*tables_of_each, tables=0, **options):
    rows = [np.array(row, dtype=np.intp) for row in tables_of_each or [[], [], []]]
    return Graph(GraphPrior(MEMBERS, stack_rows(rows, tables), **options))


def test_with_no_counts_an_edge_is_the_share_of_genes_in_common():
    expected = [[1, 0.5, 0.01], [0.25, 1, 0.01], [0.01, 0.01, 1]]
    assert graph().edge_chances([0, 1, 2]) == pytest.approx(np.array(expected))


def test_the_posterior_by_hand():
    alphas, betas = graph([0, 1, 2, 3], [0, 1, 2], [], tables=4).parameters([0, 1])
    assert (alphas[0, 1], betas[0, 1]) == pytest.approx((1 + 3, 1 + 1))
    assert (alphas[1, 0], betas[1, 0]) == pytest.approx((0.5 + 3, 1.5 + 0))


def test_tables_seen_one_by_one_equal_the_corpus_seen_at_once():
    stepwise = graph()
    for present in ([0, 1], [0], [0, 1, 2], [2]):
        stepwise.observe(present, present)
    at_once = graph([0, 1, 2], [0, 2], [2, 3], tables=4)
    assert stepwise.edge_chances([2, 0, 1]) == pytest.approx(at_once.edge_chances([2, 0, 1]))


def test_a_huge_corpus_keeps_its_rate_and_leaves_room_to_learn():
    large = graph(range(1000), range(500), [], tables=1000, corpus_limit=20)
    assert large.edge_chances([0, 1])[0, 1] == pytest.approx(0.5)
    large.observe([0], [0, 1], weight=22)
    assert large.edge_chances([0, 1])[0, 1] == pytest.approx(0.75)


def test_neighbours_follow_what_is_learned():
    learning = graph()
    assert learning.neighbours(0, 1) == [1]
    learning.observe([0], [0, 2], weight=3)
    assert learning.neighbours(0, 2) == [2, 1]

import pytest

from arise_core.genesets.library import load_library
from arise_core.lessons import world


def test_the_toy_pathways_are_small_parts_of_their_hallmark_sets():
    hallmark = {gene_set.url: set(gene_set.genes) for gene_set in load_library("hallmark").sets}
    assert len(world.library().sets) == 12
    for gene_set in world.library().sets:
        assert 20 <= len(gene_set.genes) <= 45
        assert set(gene_set.genes) < hallmark[gene_set.url]


@pytest.mark.parametrize("length", [60, 500])
def test_a_list_holds_exactly_what_was_planted(length):
    genes = world.planted_list(world.SIGNAL, length, seed=3)
    assert len(set(genes.genes)) == length
    assert len(set(genes.background)) == world.BACKGROUND
    for pathway, count in world.SIGNAL.items():
        assert len(set(genes.genes) & set(world.members(pathway))) == count


def test_a_list_depends_on_its_seed_alone():
    first, again, other = (world.planted_list({}, 100, seed).genes for seed in (0, 0, 1))
    assert first == again != other

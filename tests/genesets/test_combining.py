from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from arise_core.errors import InputError
from arise_core.genesets.coexpression import learn_correlations, library_correlations
from arise_core.genesets.family import Family, size_limit_note
from arise_core.genesets.library import PATHWAY_LIBRARIES, load_library, resolve_library
from arise_core.genesets.priors import default_priors
from arise_core.genesets.signatures import signature_counts
from arise_core.inputs import Upload

P53 = ["TP53", "MDM2", "CDKN1A"]
HYPOXIA = ["VEGFA", "CA9", "SLC2A1"]


def test_the_four_libraries_become_one_in_any_order_and_a_repeat_counts_once():
    library = resolve_library(list(PATHWAY_LIBRARIES))
    assert len({s.id for s in library.sets}) == len({s.name.casefold() for s in library.sets}) == 10305
    assert library.title == "Hallmark, Reactome, WikiPathways and GO Biological Process"
    assert [(part.key, part.own) for part in library.parts] == [(key, False) for key in PATHWAY_LIBRARIES]
    by_id = {s.id: (s.name, s.library) for s in library.sets}
    assert by_id["REACTOME_APOPTOSIS"] == ("Apoptosis (Reactome)", "reactome")
    assert by_id["HALLMARK_E2F_TARGETS"] == ("E2F targets", "hallmark")
    assert resolve_library(["gobp", "Reactome", "wikipathways", "hallmark", "gobp"]).sets == library.sets
    assert resolve_library(["hallmark", None, "HALLMARK"]) is load_library("hallmark")


def test_a_combined_library_can_be_combined_again():
    two = resolve_library(["hallmark", "wikipathways"])
    assert resolve_library([two, "hallmark"]).sets == two.sets


def test_own_sets_that_share_an_id_stay_apart_in_any_order():
    sources = [
        {"mine": P53},
        {"mine": HYPOXIA},
        {"mine": P53[::-1]},
        Upload("a.gmt", b"mine\tna\tIL6\tTNF\n"),
    ]
    library = resolve_library(sources)
    assert [(s.id, s.library) for s in library.sets] == [
        ("mine", "a.gmt"),
        ("mine (custom)", "custom"),
        ("mine (custom 2)", "custom 2"),
    ]
    assert len({s.name for s in library.sets}) == 3
    assert resolve_library(sources[::-1]).sets == library.sets


@pytest.mark.parametrize("columns", [("source", "target"), ("term", "gene")])
def test_a_table_gives_the_same_sets_as_a_dict(columns):
    table = pd.DataFrame([("p53", g) for g in P53] + [("hypoxia", g) for g in HYPOXIA], columns=columns)
    assert resolve_library(table).sets == resolve_library({"p53": P53, "hypoxia": HYPOXIA}).sets


def test_what_is_no_library_is_refused():
    with pytest.raises(InputError, match="not a library"):
        resolve_library(["hallmark", 3])
    with pytest.raises(InputError, match="nothing to test"):
        resolve_library([])


def test_each_pathway_of_a_family_names_its_library():
    library = resolve_library([{"mine": P53}, "hallmark"], ["ferroptosis"])
    family = Family.cut(library, P53, smallest=0, largest=9)
    assert family.libraries == ("hallmark",) * 50 + ("custom", "hypotheses")
    assert set(family.symbols(family.members[50])) == set(P53)


def test_the_note_names_own_sets_outside_the_size_limits():
    library = resolve_library(["hallmark", {"tiny": P53[:1], "fits": P53, "huge": P53 + HYPOXIA}], ["bare"])
    note = size_limit_note(library, P53 + HYPOXIA[:2], smallest=2, largest=4)
    assert "fewer than 2 genes in the background: tiny." in note
    assert "more than 4 genes in the background: huge." in note
    assert size_limit_note(library, P53, smallest=1, largest=3) == ""


def test_default_priors_of_several_libraries_hold_each_ones():
    both = default_priors(resolve_library(["hallmark", "reactome", {"mine": P53}]).key)
    for key in ("hallmark", "reactome"):
        assert default_priors(key).tables == both.tables
        assert default_priors(key).occurrences.items() <= both.occurrences.items()


def test_stored_correlations_are_those_of_the_genes_and_an_altered_set_is_learned_anew():
    hallmark = load_library("hallmark")
    altered = replace(hallmark.sets[0], genes=hallmark.sets[0].genes[:40])
    library = replace(hallmark, sets=(altered, *hallmark.sets[1:]))
    assert np.allclose(list(library_correlations(library).values()), learn_correlations(library.sets))


def test_signature_counts_match_a_count_by_hand():
    short = [s.genes for s in load_library("signatures").sets if len(s.genes) <= 500]
    genes = ["CDKN1A", "OR4F5", "not a gene", "ACTB"]
    assert signature_counts(genes).tolist() == [sum(gene in held for held in short) for gene in genes]

import json
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arise_core.genesets.library import load_library
from arise_core.oracles.language.matching import match_pathway
from arise_core.oracles.language.replies import read_forward, read_reverse, split_forward
from arise_core.oracles.protocol import Dropped, Named, Pathway, Query

HALLMARK = tuple(Pathway(gene_set.id, gene_set.name) for gene_set in load_library("hallmark").sets)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("HALLMARK_HYPOXIA", "HYPOXIA"),
        (" hypoxia. ", "HYPOXIA"),
        ("Hallmark: G2-M checkpoint", "G2M_CHECKPOINT"),
        ("TNF-α signalling via NF-κB", "TNFA_SIGNALING_VIA_NFKB"),
        ("Interferon-γ response", "INTERFERON_GAMMA_RESPONSE"),
        ("Early oestrogen response", "ESTROGEN_RESPONSE_EARLY"),
        ("Notch signaling pathway", "NOTCH_SIGNALING"),
        ("E2F target genes", "E2F_TARGETS"),
        ("Oxidative phosphorlation", "OXIDATIVE_PHOSPHORYLATION"),
        ("KRAS signaling DN", "KRAS_SIGNALING_DN"),
        ("3. Apoptosis", "APOPTOSIS"),
    ],
)
def test_names_are_matched_tolerantly(written, meant):
    assert match_pathway(written, HALLMARK) == f"HALLMARK_{meant}"


@pytest.mark.parametrize(
    "written",
    [
        "Interferon beta response",
        "MYC targets",
        "MYC targets V3",
        "KRAS signaling",
        "Hyperoxia",
        "pathway",
        "",
    ],
)
def test_a_different_or_ambiguous_name_is_not_guessed(written):
    assert match_pathway(written, HALLMARK) is None


@pytest.mark.parametrize(
    ("written", "offered"),
    [
        ("Golgi to ER transport", "ER to Golgi transport"),
        ("Sulfite transport", "Sulfate transport"),
        ("Type II interferon signaling", "Type I interferon signaling"),
        ("CD4- T cells", "CD4+ T cells"),
    ],
)
def test_a_near_name_with_another_meaning_is_unknown(written, offered):
    assert match_pathway(written, [Pathway("id", offered)]) is None


def test_a_name_without_its_library_counts_unless_two_are_offered():
    twins = [Pathway("a", "Apoptosis (Reactome)"), Pathway("b", "Apoptosis (Hallmark)")]
    assert [match_pathway("Apoptosis", offered) for offered in (twins[:1], twins)] == ["a", None]


def test_what_is_invalid_is_dropped_and_counted():
    query = Query(("VEGFA", "CA9", "C1orf43"), HALLMARK, "key")
    claims = [
        {"pathway": "Hypoxia", "genes": ["vegfa", "CA9, C1ORF43", "CA9", "TP53"]},
        {"pathway": "HALLMARK_HYPOXIA", "genes": ["CA9"]},
        {"pathway": "Ferroptosis", "genes": ["CA9"]},
    ]
    named, dropped = read_forward(json.dumps(claims), query)
    assert named == (Named(pathway="HALLMARK_HYPOXIA", genes=("VEGFA", "CA9", "C1orf43")),)
    assert dropped == Dropped(unknown_pathways=1, duplicates=2, foreign_genes=1)


def test_only_the_first_five_pathways_count():
    claims = [{"pathway": pathway.name, "genes": []} for pathway in HALLMARK]
    named, _ = read_forward(json.dumps(claims), Query(("CA9",), HALLMARK, "key"))
    assert [entry.pathway for entry in named] == [pathway.id for pathway in HALLMARK[:5]]


def test_a_missing_or_malformed_part_is_not_an_empty_answer():
    text = '<think>{maybe}</think>```json\n{"q1": [], "q2": null, "q3": [7]}\n```'
    assert split_forward(text, 4) == ["[]", None, None, None]


def test_reverse_answer_is_cut_to_size_after_duplicates():
    assert read_reverse({"genes": ["A1", "a1", " B2; C3", "", "D4"]}, 3) == ("A1", "B2", "C3")


printable = st.text(string.printable + "αİß")


@given(printable, st.lists(printable))
def test_any_text_yields_only_offered_pathways_and_asked_genes(name, genes):
    query = Query(("CA9", "0"), HALLMARK[:5], "key")
    for text in (
        name,
        json.dumps({"q1": [{"pathway": name, "genes": genes}, {"pathway": "Angiogenesis", "genes": genes}]}),
    ):
        named, _ = read_forward(split_forward(text, 1)[0] or "[]", query)
        assert {entry.pathway for entry in named} <= {pathway.id for pathway in query.choices}
        assert {gene for entry in named for gene in entry.genes} <= set(query.genes)

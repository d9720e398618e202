"""The known orthologs here are textbook ones."""

import pytest

from arise_core.errors import ChoiceNeeded, InputError
from arise_core.genes.identifiers import GeneIndex, gene_index, protein_coding
from arise_core.genes.registry import SPECIES
from arise_core.inputs import read_genes
from arise_core.inputs.examples import EXAMPLES
from arise_core.inputs.gmt import read_gmt
from tests.inputs.planted import noted, text

FISH = {"tp53": "TP53", "egfra": "EGFR", "myca": "MYC", "sox9a": "SOX9", "baxa": "BAX", "mdm2": "MDM2"}


@pytest.mark.parametrize(
    ("species", "ids", "genes"),
    [
        ("zebrafish", ["ENSDARG00000035559.4", "ENSDARG00000013847"], ["TP53", "EGFR"]),
        ("zebrafish", list(FISH), list(FISH.values())),
        ("fly", ["FBgn0000117", "FBgn0284084"], ["CTNNB1", "WNT1"]),
        ("fly", ["wg", "hh", "arm", "ptc", "Myc", "dsh"], ["WNT1", "SHH", "CTNNB1"]),
        ("worm", ["WBGene00000913", "WBGene00004310"], ["PTEN"]),
        ("worm", ["daf-18", "ced-4", "pcn-1", "brc-1"], ["PTEN"]),
        ("yeast", ["YER095W", "YBR088C"], ["RAD51", "PCNA"]),
        ("yeast", ["RAD51", "POL30", "ERG9", "TDH3", "CDC21"], ["RAD51", "PCNA", "FDFT1", "GAPDH", "TYMS"]),
        ("yeast", ["856831", "852385", "856597", "854513", "850941"], ["RAD51", "PCNA", "FDFT1"]),
        ("pig", ["ENSSSCG00000017950", "ENSSSCG00000022126"], ["TP53", "EGFR"]),
        ("pig", ["SLA-DRA", "SLA-DOA", "TP53", "CCN2"], ["HLA-DRA", "HLA-DOA", "TP53", "CCN2"]),
        ("cow", ["TP53", "C28H10orf105", "C25H16orf54"], ["TP53", "C10orf105", "C16orf54"]),
        ("cow", ["ENSBTAG00000001069", "ENSBTAG00000007636"], ["TP53", "IRAK3"]),
        ("chicken", ["ENSGALG00010013450", "ENSGALG00000006600"], ["CD74", "A4GNT"]),
        ("dog", ["ENSCAFG00845029001", "ENSCAFG00000002424"], ["A2ML1", "BZW2"]),
        ("macaque", ["ENSMMUG00000020538", "ENSMMUG00000038999"], ["FIG4", "A4GNT"]),
    ],
)
def test_species_are_detected_and_mapped(species, ids, genes):
    found = read_genes(ids)
    assert (found.species, found.genes[: len(genes)]) == (species, genes)
    assert noted(found, "only processes") == SPECIES[species].is_distant
    assert len(found.background) < len(protein_coding()) or SPECIES[species].symbols == "human"


def test_yeast_names_never_pass_for_human_aliases():
    genes = read_genes(
        text("HSP104 HSP82 SSA1 SSA4 HSP26 HSP42 HSP12 CTT1 TPS1 TPS2 GPD1 SSE2 STI1 SIS1 BTN2")
    )
    assert (genes.species, {"TRIM21", "TPSAB1"} & set(genes.genes)) == ("yeast", set())
    assert noted(genes, f"Of the 15 listed genes, {15 - len(genes.unmapped)} (")


@pytest.mark.parametrize(
    ("species", "ids"),
    [
        ("yeast", "CDC6 CDC20 CDC45 MCM2 MCM3 MCM4 MCM5 MCM6 MCM7 RAD51 MSH2 MSH6 SMC3 POL30 RFA1 RNR1"),
        ("fly", "RpL3 RpL4 RpL5 RpL7 RpL8 RpS3 RpS6 RpS2 RpL10 RpL11 Act5C Gapdh1"),
        ("zebrafish", "tp53 mdm2 cdkn1a ccng1 casp8 bbc3 sesn3 rps27l phlda3 gadd45aa"),
        ("human", "tp53 mdm2 cdkn1a bax bbc3 sesn1 ccng1 ddb2 xpc fas gadd45a"),
    ],
)
def test_a_few_names_give_away_a_list_of_conserved_genes(species, ids):
    assert read_genes(ids.split()).species == species


def test_genes_with_no_ortholog_are_told_so():
    with pytest.raises(InputError, match=r"worm genes .* too few have a human ortholog"):
        read_genes(["irg-1", "irg-2", "lys-1", "lys-7", "spp-1", "nlp-29"])


def test_greek_letters():
    assert read_genes(["IL-1β", "IFN-γ", "TGF-β1"]).genes == ["IL1B", "IFNG", "TGFB1"]


def test_fly_symbols_differ_by_case():
    """dl is dorsal, a Rel protein, and Dl is Delta. A long symbol may have lost its case."""
    assert read_genes(["dl", "PTEN"], species="fly").genes == ["REL", "PTEN"]
    assert "REL" not in read_genes(["Dl", "Pten"], species="fly").genes


@pytest.mark.parametrize(
    "ids",
    [["p53", "HER2", "PD-L1", "CD20", "MYC"], ["TP53", "EGFR", "MYC", *(f"NOVEL{n}" for n in range(7))]],
    ids=["by alias", "poorly"],
)
def test_a_doubtful_list_gets_a_question(ids):
    with pytest.raises(ChoiceNeeded) as asked:
        read_genes(ids)
    assert (asked.value.option, asked.value.choices[0]) == ("species", "human")
    assert read_genes(ids, species="human").genes[0] == "TP53"


def test_merged_paralogues_are_named():
    assert noted(read_genes([*FISH, "mycb"]), "MYC (myca, mycb)")


def test_gene_sets_in_the_species_own_ids_are_used_as_written():
    own = {"FIN": [*FISH, "and1", "and2"], "EYE": ["rx1", "rx3"]}
    genes = read_genes([*FISH, "and1"], library=own)
    assert (genes.species, genes.genes) == ("other", [*FISH, "and1"])
    assert read_genes(list(FISH), library={"SET": list(FISH.values())}).species == "zebrafish"
    assert read_gmt({"SET": list(FISH)}).sets[0].genes == tuple(FISH.values())


def test_a_human_table_needs_no_other_species(monkeypatch):
    used, look_up = set(), GeneIndex.map
    monkeypatch.setattr(GeneIndex, "map", lambda index, ids: used.add(index) or look_up(index, ids))
    read_genes(EXAMPLES[1].path), read_genes(EXAMPLES[3].path)
    assert used == {gene_index("human")}

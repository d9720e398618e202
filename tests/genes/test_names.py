import pytest

from arise_core.genes.families import main_family
from arise_core.genes.names import gene_names


def test_genes_have_their_full_names():
    assert gene_names(["TP53", "nothing", "ALB"]) == ["tumor protein p53", "", "albumin"]
    assert gene_names([]) == []


@pytest.mark.parametrize(
    ("family", "genes"),
    [
        ("histone", "H1-2 H2AC4 H2BC5 H3C1 H4C3 H3-3A H2AX"),
        ("ribosomal protein", "RPL3 RPS6 RPL13A RPS27"),
        ("keratin", "KRT5 KRT14 KRT6A"),
        ("olfactory receptor", "OR4F5 OR2T1 OR51E2"),
        ("major histocompatibility complex", "HLA-A HLA-DRB1 HLA-DQA1"),
        ("protocadherin", "PCDHGA1 PCDHB2 PCDHA3"),
        ("immunoglobulin", "IGHV1-2 IGKC IGLV2-14 IGHG1"),
        ("metallothionein", "MT1A MT2A MT1X"),
        ("zinc finger protein", "ZNF12 ZNF600 ZNF91"),
        ("homeobox", "HOXA1 HOXB13 HOXD4"),
        ("mitochondrially encoded", "MT-ND1 MT-CO1 MT-ATP6"),
    ],
)
def test_a_family_is_found_among_other_genes(family, genes):
    assert main_family(["HDAC1", *genes.split(), "TP53"]) == (family, genes.split())


@pytest.mark.parametrize(
    "genes", ["", "KRT5 KRT14", "CDK1 PLK1 AURKA CHEK1", "C1orf43 C1orf21 C1orf35", "KRT5 KRT14 KRT1 A B C D"]
)
def test_unrelated_genes_or_a_minority_are_no_family(genes):
    assert main_family(genes.split()) is None

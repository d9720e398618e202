import numpy as np
import pandas as pd
import pytest

from arise_core.errors import ChoiceNeeded, InputError
from arise_core.genes.identifiers import current_symbols, protein_coding
from arise_core.inputs import read_genes
from tests.inputs.planted import GENES, MOUSE, assert_planted, csv, deseq2, noted, text


@pytest.mark.parametrize(
    "written",
    [
        "TP53",
        " tp53 ",
        "p53",
        "7157",
        "7157.0",
        "7,157",
        "ENSG00000141510",
        "ENSG00000141510.18",
        "ENSG00000141510_TP53",
        "HGNC:11998",
        "P04637",
        "P04637-2",
        "sp|P04637|P53_HUMAN",
        "TP53|7157",
        "?|7157",
        "NOVEL1 /// TP53 /// EGFR",
        "TP53;EGFR",
        "TP53 (7157)",
        "NM_000546 // TP53 // tumor protein p53 // 17p13.1 // 7157",
        "ENST00000269305.9|ENSG00000141510.18|OTTHUMG1|OTTHUMT1|TP53-201|TP53|2512|",
        "TP53.1",
        "GRCh38_TP53",
        '="TP53"',
    ],
)
def test_spellings_of_one_gene(written):
    assert current_symbols([written]) == ["TP53"]


@pytest.mark.parametrize(
    ("written", "symbol"),
    [
        ("MLL3", "KMT2C"),
        ("HLA.DRB1", "HLA-DRB1"),
        ("NKX2.1", "NKX2-1"),
        ("c9ORF72", "C9orf72"),
        ("HGF", "HGF"),  # also an alias of IL6 and of SOS1
        ("H5", None),  # an alias of several genes
        ("210606_x_at", None),
        ("REV__P04637", None),
        ("", None),
        ("2-Sep", "SEPTIN2"),
        ("Sep-09", "SEPTIN9"),
        ("05. Mrz", "MARCHF5"),
        ("15-Sep", "SELENOF"),
        ("1-Dec", "DELEC1"),
        ("2021-03-07 00:00:00", "MARCHF7"),
        ("9/2/2021", "SEPTIN2"),
        ("44448", "SEPTIN9"),
        ("1-Mar", None),  # MARCH1 or MARC1
        ("9/3/2021", None),  # SEPT3 or MARCH9
        ("2009-09-01", None),  # SEPT1, or SEPT9 read as a month and a year
    ],
)
def test_current_symbols(written, symbol):
    assert current_symbols([written]) == [symbol]


def test_current_symbols_stay_as_they_are():
    assert current_symbols(protein_coding()) == protein_coding()


@pytest.mark.parametrize("case", [str.lower, str.capitalize])
def test_human_symbols_in_any_case(case):
    genes = read_genes(deseq2().assign(gene=lambda table: table["gene"].map(case)))
    assert_planted(genes)
    assert genes.species == "human"


def test_mouse_genes_go_through_orthologs():
    genes = read_genes([*MOUSE, "Ctgf", "Xist"])
    assert (genes.species, genes.genes, genes.unmapped) == ("mouse", [*MOUSE.values(), "CCN2"], ("Xist",))

    assert len(genes.background) < len(protein_coding())
    assert read_genes([name.upper() for name in [*MOUSE, "Zfp945", "H2-K1"]]).species == "mouse"


@pytest.mark.parametrize(
    ("ids", "species"),
    [
        (["ENSMUSG00000059552.14", "ENSMUSG00000020122", "ENSMUSG00000022346"], "mouse"),
        (["Trp53", "Egfr", "Myc", "RP23-243G7.2", "RP24-3L2.1", "AC122789.1"], "mouse"),
        (["TP53", "EGFR", "MYC", "DLAT", "DLAT", "SLA", "BOLA1"], "human"),
        (["22059", "13649", "17869"], "mouse"),
        (["ENSRNOG00000010756", "ENSRNOG00000004332", "ENSRNOG00000004500"], "rat"),
        (["24842", "24329", "24577"], "rat"),
        (["Tp53", "Egfr", "Myc"], "rat"),
        (["ENSG00000141510", "1956", "P01106"], "human"),
    ],
)
def test_species_are_detected(ids, species):
    genes = read_genes(ids)
    assert (genes.species, genes.genes[:3]) == (species, ["TP53", "EGFR", "MYC"])


@pytest.mark.parametrize(
    ("ids", "species"),
    [
        (["ENSOARG00000017950", "ENSOARG00000022126"], "sheep"),
        (["SPAC212.11", "SPBC1348.01", "cdc2"], "fission yeast"),
        (["AT1G01010", "AT5G67640"], "Arabidopsis"),
        (["lacZ", "recA", "dnaK"], "bacterium"),
    ],
)
def test_other_species_are_named(ids, species):
    with pytest.raises(InputError, match=f"{species}.*not supported"):
        read_genes(ids)


def test_another_species_works_with_its_own_gene_sets():
    ids = {gene: f"AT1G{n:05}" for n, gene in enumerate(GENES)}
    table = deseq2().assign(gene=lambda table: table["gene"].map(ids))
    library = text("ROOT\tna\t" + "\t".join(list(ids.values())[:100]), "plant.gmt")
    genes = read_genes(table, library=library)
    assert (genes.species, genes.genes, len(genes.background)) == ("other", list(ids.values())[:30], 300)
    assert len(read_genes(genes.genes, library=library).background) == 100
    assert read_genes(deseq2(), library=library).species == "human"
    with pytest.raises(InputError, match="Arabidopsis"):
        read_genes(table, library=text("SET\tna\tTP53\tEGFR"))


def test_other_can_be_forced():
    genes = read_genes(list(MOUSE)[:3], species="other", background=list(MOUSE))
    assert (genes.genes, genes.background) == (list(MOUSE)[:3], list(MOUSE))


def test_bacterial_genes_are_never_taken_for_human_ones():
    ids = [*GENES[:30], "lacZ", "recA", "dnaK", "sucA", "malM", "ada", "gss"]
    with pytest.raises(ChoiceNeeded, match=r"bacterial.*--species"):
        read_genes(ids)
    assert read_genes(ids, species="human").genes == GENES[:30]


def test_two_species_are_a_choice():
    ids = ["ENSG00000141510", "ENSG00000146648", "ENSG00000136997"]
    ids += ["ENSMUSG00000029580", "ENSMUSG00000020184", "ENSMUSG00000023067"]
    with pytest.raises(ChoiceNeeded, match="--species"):
        read_genes(ids)
    assert read_genes(ids, species="mouse").genes == ["ACTB", "MDM2", "CDKN1A"]


@pytest.mark.parametrize("name", ["", "id", "Length", "size"])
@pytest.mark.parametrize(
    "numbers",
    [np.arange(1, 301), np.arange(1, 301) * 37, np.random.default_rng(0).integers(400, 9000, 300)],
    ids=["rows", "filtered rows", "lengths"],
)
def test_numbers_do_not_pass_for_entrez_ids(name, numbers):
    table = deseq2()
    table.insert(0, name, numbers)
    assert_planted(read_genes(csv(table)))
    with pytest.raises(InputError, match=r"no gene column|no known genes"):
        read_genes(csv(table.drop(columns="gene")))


def test_a_second_id_column_fills_gaps():
    table = pd.DataFrame(
        {
            "ensembl": ["ENSG00000141510", "ENSG00000186205", "ENSG00000145416", "ENSG00000999999"],
            "symbol": ["TP53", "1-Mar", "1-Mar", "EGFR"],
        }
    )
    assert read_genes(table).genes == ["TP53", "MTARC1", "MARCHF1", "EGFR"]


def test_repairs_and_losses_are_reported():
    genes = read_genes(["TP53", "2-Sep", "1-Mar", "MLL3", "NOVEL1"])
    assert genes.unmapped == ("1-Mar", "NOVEL1")
    assert genes.chosen["id"].tolist() == ["TP53", "2-Sep", "MLL3"]
    assert all(
        noted(genes, words) for words in ["2-Sep as SEPTIN2", "no single gene behind: 1-Mar", "MLL3 as KMT2C"]
    )

import pytest

from arise_core.errors import InputError
from arise_core.genes.identifiers import current_symbols
from arise_core.genesets.library import LIBRARIES, load_library, with_hypotheses
from arise_core.inputs import Upload
from arise_core.paths import ASSETS


def gmt(*lines):
    return Upload("mine.gmt", "".join(f"{line}\tTP53\tMDM2\tCDKN1A\n" for line in lines).encode())


@pytest.mark.parametrize(
    ("key", "count"),
    [
        ("hallmark", 50),
        ("reactome", 1787),
        ("wikipathways", 885),
        ("gobp", 7583),
        ("gomf", 1855),
        ("gocc", 1042),
        ("signatures", 3516),
    ],
)
def test_embedded_library_is_whole_with_unique_names_links_and_current_symbols(key, count):
    library = load_library(key)
    assert (library.key, library.title) == (key, LIBRARIES[key])
    assert len({s.id for s in library.sets}) == len({s.name.casefold() for s in library.sets}) == count
    assert all(s.url.startswith("https://") and len(set(s.genes)) == len(s.genes) > 0 for s in library.sets)
    genes = sorted({gene for s in library.sets for gene in s.genes})
    assert current_symbols(genes) == genes
    assert load_library(key.upper()) is library


@pytest.mark.parametrize(
    ("key", "set_id", "name"),
    [
        ("hallmark", "HALLMARK_MTORC1_SIGNALING", "mTORC1 signaling"),
        ("gobp", "GOBP_MAST_CELL_HOMEOSTASIS", "Mast cell homeostasis"),
        ("gobp", "GOBP_DNA_ALKYLATION_REPAIR", "DNA alkylation repair"),
        ("reactome", "REACTOME_CO_INHIBITION_BY_CTLA4", "Co-inhibition by CTLA4"),
        ("reactome", "REACTOME_COMPLEX_III_ASSEMBLY", "Complex III assembly"),
        ("wikipathways", "WP_NOTCH_SIGNALING_WP61", "Notch signaling (WP61)"),
        ("wikipathways", "WP_TOLLLIKE_RECEPTOR_SIGNALING", "Toll-like receptor signaling"),
        ("wikipathways", "WP_LUNG_PATHOLOGY_OF_COVID19", "Lung pathology of COVID-19"),
        ("wikipathways", "WP_KCNQ2RELATED_EPILEPSIES", "KCNQ2-related epilepsies"),
        ("wikipathways", "WP_17Q12_COPY_NUMBER_VARIATION_SYNDROME", "17q12 copy number variation syndrome"),
        ("gomf", "GOMF_DNA_HELICASE_ACTIVITY", "DNA helicase activity"),
        ("gocc", "GOCC_LEWY_BODY", "Lewy body"),
        ("signatures", "DAUER_STAT3_TARGETS_DN", "STAT3 targets, down (Dauer)"),
    ],
)
def test_names_keep_acronyms(key, set_id, name):
    assert next(s.name for s in load_library(key).sets if s.id == set_id) == name


def test_a_signature_links_to_its_paper():
    links = {s.id: s.url for s in load_library("signatures").sets}
    assert links["DAUER_STAT3_TARGETS_DN"] == "https://pubmed.ncbi.nlm.nih.gov/15735721/"


def test_libraries_leave_room_in_the_wheel():
    assert sum(file.stat().st_size for file in (ASSETS / "libraries").iterdir()) < 3_000_000


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("HALLMARK_G2M_CHECKPOINT\tna", "G2/M checkpoint"),
        ("KEGG_MRNA_SURVEILLANCE_PATHWAY\tna", "mRNA surveillance pathway"),
        ("SMITH_BRCA1_TARGETS_DN\tna", "Smith BRCA1 targets down"),
        ("my_Tcell_set\tna", "my Tcell set"),
        ("GO:0006281\tDNA repair", "DNA repair"),
        ("hsa04110\tcell cycle", "Cell cycle"),
        ("Cell Cycle%REACTOME%R-HSA-1640170\tna", "Cell Cycle"),
    ],
)
def test_own_gmt_gets_readable_names_and_keeps_its_ids(line, name):
    [gene_set] = load_library(gmt(line)).sets
    assert (gene_set.id, gene_set.name) == (line.split("\t")[0], name)


def test_own_gmt_keeps_web_links_only_and_tells_equal_names_apart():
    first, second = load_library(
        gmt("KEGG_APOPTOSIS\thttps://example.org/a", "PID_APOPTOSIS\tsee notes")
    ).sets
    assert (first.name, first.url) == ("Apoptosis (KEGG_APOPTOSIS)", "https://example.org/a")
    assert (second.name, second.url) == ("Apoptosis (PID_APOPTOSIS)", "")


def test_own_gmt_is_brought_up_to_date_unless_taken_as_written(tmp_path):
    path = tmp_path / "old.gmt"
    path.write_text("SET\tna\tCTGF\tTP53\tIL8\n")
    assert set(load_library(str(path)).sets[0].genes) == {"CCN2", "TP53", "CXCL8"}
    assert set(load_library(path, as_written=True).sets[0].genes) == {"CTGF", "TP53", "IL8"}


def test_unknown_key_lists_the_choices_and_a_missing_file_is_named():
    with pytest.raises(InputError, match=r"'kegg'.*hallmark, reactome"):
        load_library("kegg")
    with pytest.raises(InputError, match=r"no file.*absent\.gmt"):
        load_library("absent.gmt")


def test_hypotheses_join_a_library_without_repeating_it():
    hallmark = load_library("hallmark")
    library = with_hypotheses(hallmark, [" ferroptosis\n", "hypoxia", "Ferroptosis", "", "ER  stress"])
    assert [(s.id, s.name, s.genes) for s in library.sets[50:]] == [
        ("ferroptosis", "ferroptosis", ()),
        ("ER stress", "ER stress", ()),
    ]
    assert library.key == "hallmark"
    assert len(hallmark.sets) == 50


def test_hypotheses_stand_alone_but_not_empty_or_endless():
    assert [s.id for s in with_hypotheses(None, ["ferroptosis"]).sets] == ["ferroptosis"]
    with pytest.raises(InputError, match="nothing to test"):
        with_hypotheses(None, [" "])
    with pytest.raises(InputError, match="longer than"):
        with_hypotheses(None, ["word " * 100])

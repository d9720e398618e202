import gzip

import pandas as pd
import pytest

from arise_core.errors import InputError
from arise_core.inputs import Upload
from arise_core.inputs.gmt import read_gmt
from tests.inputs.planted import MOUSE, csv, deseq2, noted, text

GMT = "DAMAGE\tAfter 5 µM\tTP53\tMDM2\tCDKN1A\nGROWTH\t\tEGFR\tMYC\n"
SETS = {"DAMAGE": ("TP53", "MDM2", "CDKN1A"), "GROWTH": ("EGFR", "MYC")}


def sets_of(source, **options):
    return {gene_set.id: gene_set.genes for gene_set in read_gmt(source, **options).sets}


@pytest.mark.parametrize(
    "source",
    [
        text(GMT),
        text(GMT.replace("\n", "\t\t\r\n\r\n"), encoding="utf-16"),
        text("# my sets\n" + GMT.replace("\n", "\r"), encoding="cp1252"),
        Upload("sets.gmt", gzip.compress(GMT.encode())),
        text(GMT.replace("\t", ",")),
        text(GMT + GMT),
        text('"DAMAGE"\t"a\tb"\tp53\t7157\tENSG00000135679.5\t"cdkn1a"\nGROWTH\tna\tEGFR,1.0\tMYC,0.5\tNA'),
        text("DAMAGE\tTP53\tMDM2\tCDKN1A\nGROWTH\tEGFR\tMYC\n"),
    ],
)
def test_ways_to_save_the_same_sets(source):
    assert sets_of(source) == SETS


def test_mouse_sets_are_mapped_unless_kept_as_written():
    source = text("SET\tmouse\t" + "\t".join([*MOUSE, "Xist"]))
    assert sets_of(source) == {"SET": tuple(MOUSE.values())}
    assert noted(read_gmt(source), "Xist")
    assert sets_of(source, as_written=True) == {"SET": (*MOUSE, "Xist")}


def test_bare_names_are_allowed_beside_proper_sets():
    assert sets_of(text(GMT + "Ferroptosis\nCuproptosis\tcopper\n")) == SETS | {
        "Ferroptosis": (),
        "Cuproptosis": (),
    }


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (text(""), "empty"),
        (text("\nTP53\nEGFR\n"), "line 2: there are no genes"),
        (text("SET na TP53 EGFR"), "line 1.*tabs"),
        (text(GMT + "SET\tna\tTP53 EGFR MYC"), "line 3: the genes are not separated by tabs"),
        (text(GMT + "\tna\tTP53"), "line 3: the set has no name"),
        (text(GMT + "DAMAGE\tna\tATM"), "line 3.*already used on line 1"),
        (csv(deseq2(), sep="\t"), "line 1: this is a table"),
        (text("SET\tna\tAT1G01010\tAT1G01020"), "Arabidopsis"),
    ],
)
def test_malformed_files(source, cause):
    with pytest.raises(InputError, match=cause):
        read_gmt(source)


PAIRS = pd.DataFrame(
    [(name, gene) for name, genes in SETS.items() for gene in genes], columns=["term", "gene"]
)


@pytest.mark.parametrize(
    "source",
    [
        SETS,
        {"DAMAGE": ["p53", 4193, "CDKN1A", None], "GROWTH": pd.Series(["EGFR", "MYC"])},
        PAIRS,
        PAIRS.set_axis(["a", "b"], axis=1)[["b", "a"]],
        PAIRS.set_axis(["source", "target"], axis=1).assign(weight=1.0),
        csv(PAIRS, sep="\t"),
        csv(PAIRS, index=True),
        csv(PAIRS[["gene", "term"]]),
        csv(PAIRS, header=False),
        csv(PAIRS[["gene", "term"]], header=False, sep="\t"),
        csv(PAIRS.set_axis(["Weg", "Gen"], axis=1), sep=";"),
    ],
)
def test_a_set_and_a_gene_in_each_row_or_a_dict(source):
    assert sets_of(source) == SETS


def test_a_dict_is_mapped_across_species():
    assert sets_of({"SET": list(MOUSE)}) == {"SET": tuple(MOUSE.values())}
    with pytest.raises(InputError, match="needs a list of genes"):
        read_gmt({"SET": "TP53"})

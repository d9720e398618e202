"""The toy world: twelve Hallmark pathways, trimmed to well-known genes, among 2,900 real ones."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from threading import Event
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from arise_core.api import start
from arise_core.genesets.family import Family
from arise_core.genesets.library import Library, load_library
from arise_core.inputs.gene_list import GENE_COLUMNS, GeneList
from arise_core.loop.graph import Graph, GraphPrior
from arise_core.loop.mapping import Mapping
from arise_core.loop.similarity import open_world
from arise_core.oracles.protocol import Answer, Pathway, Query
from arise_core.oracles.simulated import Simulation
from arise_core.results.run import Run
from arise_core.stepping import Loop

BACKGROUND = 2900
QUERY_SIZE = 20
# Four themes of three pathways. A pathway's short name is its id in this world.
THEMES = {
    "Cell division": {
        "E2F targets": "E2F_TARGETS",
        "G2/M checkpoint": "G2M_CHECKPOINT",
        "Mitotic spindle": "MITOTIC_SPINDLE",
    },
    "Immunity": {
        "Interferon alpha": "INTERFERON_ALPHA_RESPONSE",
        "Interferon gamma": "INTERFERON_GAMMA_RESPONSE",
        "TNF signaling": "TNFA_SIGNALING_VIA_NFKB",
    },
    "Energy": {"Hypoxia": "HYPOXIA", "Glycolysis": "GLYCOLYSIS", "Respiration": "OXIDATIVE_PHOSPHORYLATION"},
    "Damage": {"p53 pathway": "P53_PATHWAY", "Apoptosis": "APOPTOSIS", "DNA repair": "DNA_REPAIR"},
}
PATHWAYS = tuple(name for theme in THEMES.values() for name in theme)
# The signal of the lessons that plant three pathways, with the number of genes of each.
SIGNAL = {"E2F targets": 16, "Interferon alpha": 16, "Hypoxia": 16}
# Hallmark decides which pathways each of these belongs to.
_WELL_KNOWN = """
    PCNA MCM2 MCM3 MCM4 MCM5 MCM6 MCM7 RRM2 TK1 CCNE1 CHEK1 BRCA1 MKI67 TOP2A CDK1 PLK1 AURKA AURKB BIRC5
    CDC20 CCNB2 CCNA2 CDC6 CDC45 E2F1 BUB1 CENPE CENPF KIF11 TPX2 TTK NDC80 ANLN ECT2 DYNC1H1 CDC42 TUBGCP2
    PCNT NUMA1 CLASP1 MAPRE1 KIF5B CEP192 NIN TUBA4A DLGAP5 NEK2 PRC1 TUBGCP3 CKAP5 ISG15 MX1 OAS1 OASL
    IFIT2 IFIT3 IFI27 IFI44 IFITM1 IFITM3 RSAD2 IRF7 IRF9 STAT2 USP18 BST2 IFIH1 CXCL10 CXCL11 IRF1 GBP2
    LAMP3 MOV10 TRIM5 SELL STAT1 CXCL9 CIITA IDO1 HLA-A HLA-DRB1 JAK2 SOCS1 IRF8 TNF IL6 IL1B IL1A CXCL1
    CXCL2 CCL2 CCL20 NFKB1 NFKB2 NFKBIA RELA RELB TNFAIP3 ICAM1 PTGS2 TRAF1 BIRC3 TLR2 CSF2 VEGFA SLC2A1 ADM
    BNIP3L NDRG1 CA12 LOX ANGPTL4 P4HA1 PDK1 HK2 LDHA PGK1 ENO1 ALDOA TPI1 PFKP GAPDH CXCR4 STC1 HMOX1 PGF
    CAV1 FAM162A MXI1 PKM PGAM1 G6PD TALDO1 SLC16A3 PFKFB1 PYGL GYS1 GOT1 ME1 GALK1 MPI PGLS IDH1 MDH2 SDHC
    NDUFA1 NDUFA2 NDUFB3 NDUFS1 NDUFS2 NDUFV1 SDHA SDHB UQCRB UQCRC1 UQCRC2 CYC1 CYCS COX4I1 COX5A COX6C
    ATP5F1A ATP5F1B ATP5PO CS FH ACO2 OGDH IDH2 PDHA1 TP53 MDM2 CDKN1A BAX GADD45A SESN1 CCNG1 PPM1D ZMAT3
    BTG2 SFN TP63 FDXR AEN DRAM1 PLK3 TRIAP1 APAF1 FAS DDB2 XPC CASP1 CASP2 CASP3 CASP6 CASP7 CASP8 CASP9
    BID BIK BCL2L1 BCL2L11 MCL1 PMAIP1 XIAP DIABLO CFLAR FASLG DFFA ERCC1 ERCC2 ERCC3 ERCC4 ERCC5 ERCC8 DDB1
    RAD51 RAD52 FEN1 LIG1 POLB POLH POLL POLD1 RPA2 RFC2 MPG GTF2H1 REV3L
"""


@cache
def library() -> Library:
    hallmark = {gene_set.id: gene_set for gene_set in load_library("hallmark").sets}
    known = set(_WELL_KNOWN.split())
    whole = {name: hallmark[f"HALLMARK_{key}"] for theme in THEMES.values() for name, key in theme.items()}
    sets = tuple(
        replace(gene_set, id=name, name=name, genes=tuple(sorted(known.intersection(gene_set.genes))))
        for name, gene_set in whole.items()
    )
    return Library("custom", "Toy world", "", sets)


def members(pathway: str) -> tuple[str, ...]:
    return library().sets[PATHWAYS.index(pathway)].genes


@cache
def pathway_genes() -> tuple[str, ...]:
    return tuple(sorted({gene for pathway in PATHWAYS for gene in members(pathway)}))


@cache
def bystanders() -> tuple[str, ...]:
    """The rest of the background: real genes that are in none of the twelve pathways, trimmed or whole."""
    ours = {f"HALLMARK_{key}" for theme in THEMES.values() for key in theme.values()}
    sets = load_library("hallmark").sets
    taken = {gene for gene_set in sets if gene_set.id in ours for gene in gene_set.genes}
    others = sorted({gene for gene_set in sets for gene in gene_set.genes} - taken)
    return tuple(others[: BACKGROUND - len(pathway_genes())])


@cache
def family() -> Family:
    """The pathways by position, for lessons that need no list."""
    return Family.cut(library(), pathway_genes() + bystanders(), smallest=0, largest=BACKGROUND)


def _relatives(pathway: str) -> tuple[str, ...]:
    """The pathway's theme, itself included."""
    return next(tuple(theme) for theme in THEMES.values() if pathway in theme)


@cache
def own_genes(pathway: str) -> tuple[str, ...]:
    """Its genes that no other theme has. Planting only these keeps the truth about a list plain."""
    elsewhere = {gene for other in PATHWAYS if other not in _relatives(pathway) for gene in members(other)}
    return tuple(gene for gene in members(pathway) if gene not in elsewhere)


def planted_list(planted: dict[str, int], length: int, seed: int) -> GeneList:
    """So many genes of each planted pathway, shuffled among genes drawn from the rest of the background."""
    rng = np.random.default_rng([seed, length])
    signal = dict.fromkeys(
        gene for name, count in planted.items() for gene in rng.permutation(own_genes(name))[:count].tolist()
    )
    reserved = {gene for name in planted for gene in members(name)}
    rest = [gene for gene in family().genes if gene not in reserved]
    chosen = [*signal, *(rest[number] for number in rng.permutation(len(rest))[: length - len(signal)])]
    return plain_list([chosen[number] for number in rng.permutation(length)], family().genes)


def plain_list(genes: Sequence[str], measured: Sequence[str]) -> GeneList:
    listed = set(genes)
    background = [*genes, *(gene for gene in measured if gene not in listed)]
    chosen = np.arange(len(background)) < len(genes)
    known = {
        "gene": background,
        "id": background,
        "rank": np.where(chosen, 1, len(genes) + 1),
        "direction": "none",
        "chosen": chosen,
    }
    return GeneList(pd.DataFrame({name: known.get(name, np.nan) for name in GENE_COLUMNS}), source="toy list")


def start_loop(genes: GeneList, simulation: Simulation, *, seed: int, **settings: Any) -> Loop:
    """The settings that the lessons' texts quote are pinned here."""
    pinned: dict[str, Any] = {"query_size": QUERY_SIZE, "alpha": 0.05, "extend_sets": False, "matched": False}
    return start(genes, library(), simulation, priors=None, seed=seed, **pinned | settings)


def calls(run: Run) -> list[str]:
    return [run.study.family.ids[pathway] for pathway in run.tally.having("enriched")]


def mapping() -> Mapping:
    return Mapping(family().members, BACKGROUND)


def graph() -> Graph:
    """A fresh graph that knows the pathways' shared genes, and no corpus."""
    return Graph(GraphPrior(family().matrix, csr_array((len(PATHWAYS), 0))))


def open_similarity(query_size: int = QUERY_SIZE) -> NDArray[np.float64]:
    """Equation 5, as a share of what a query drawn for the target itself would gain."""
    gain = open_world(mapping(), np.arange(len(PATHWAYS)), query_size)
    return gain / np.diag(gain)


def ask(loop: Loop, queries: Sequence[Sequence[str]]) -> list[Answer]:
    """Put questions of a lesson's own to the loop's simulated model, with every pathway on offer."""
    choices = tuple(Pathway(name, name) for name in PATHWAYS)
    asked = [Query(tuple(genes), choices, f"lesson {number}") for number, genes in enumerate(queries)]
    return loop.oracle.forward(asked, Event())

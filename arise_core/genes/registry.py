"""The supported species. To add one, add it here and rebuild the tables with scripts/build_assets.py."""

from dataclasses import dataclass
from typing import Literal

HUMAN = "human"
# In place of a species: the ids are used as they are written, with gene sets that use the same ones.
AS_WRITTEN = "other"


@dataclass(frozen=True)
class Species:
    """A species whose genes are analysed as their human orthologs."""

    key: str
    latin: str
    taxon: int
    # Matches its stable gene ids, which prove the species.
    gene_id: str
    # How it names genes: as humans do, in step with the human names (Ccn2, ccn2a), or in its own way.
    symbols: Literal["human", "in step", "own"]
    # Matches symbols that give the species away, and the share of a list's ids that must match.
    telltale: tuple[str, float] | None = None
    # The column of HGNC's table that has this species' database ids.
    database: str | None = None
    id_name: str = "Ensembl ids"
    is_rodent: bool = False
    # So far from human that only conserved processes can be found.
    is_distant: bool = False
    # In fly, dl and Dl are different genes.
    is_case_sensitive: bool = False

    @property
    def title(self) -> str:
        return self.key.capitalize()


def _ensembl(code: str) -> str:
    return rf"ENS{code}G\d{{11}}"


SPECIES = {
    species.key: species
    for species in (
        Species(HUMAN, "Homo sapiens", 9606, _ensembl(""), "human"),
        Species("mouse", "Mus musculus", 10090, _ensembl("MUS"), "in step", database="mgi", is_rodent=True),
        Species(
            "rat", "Rattus norvegicus", 10116, _ensembl("RNO"), "in step", database="rgd", is_rodent=True
        ),
        Species(
            "zebrafish",
            "Danio rerio",
            7955,
            _ensembl("DAR"),
            "in step",
            (r"(?:si|zgc|wu|im):.+|ZDB-GENE.+", 0.02),
            is_distant=True,
        ),
        Species(
            "fly",
            "Drosophila melanogaster",
            7227,
            r"FBGN\d{7}",
            "own",
            (r"C[GR]\d{4,5}", 0.08),
            id_name="FlyBase ids",
            is_distant=True,
            is_case_sensitive=True,
        ),
        Species(
            "worm",
            "Caenorhabditis elegans",
            6239,
            r"WBGENE\d{8}",
            "own",
            (r"(?!mir|let)[a-z]{3,4}-\d{1,3}(?:\.\d)?|[A-Z]{1,2}\d{1,3}[A-Z]\d{1,2}[A-Z]{0,2}\.\d{1,2}", 0.3),
            id_name="WormBase ids",
            is_distant=True,
        ),
        Species(
            "yeast",
            "Saccharomyces cerevisiae",
            4932,
            r"\bY[A-P][LR]\d{3}[WC](?:-[A-Z])?\b",
            "own",
            (r"Y[A-P][LR]\d{3}[WC](?:-[A-Z])?", 0.05),
            id_name="ORF names",
            is_distant=True,
        ),
        Species("pig", "Sus scrofa", 9823, _ensembl("SSC"), "human", (r"SLA-\w+", 0.001)),
        Species("cow", "Bos taurus", 9913, _ensembl("BTA"), "human", (r"(?i:BOLA)-\w+", 0.001)),
        Species("chicken", "Gallus gallus", 9031, _ensembl("GAL"), "human", (r"BF[12]|BLB[12]", 0.001)),
        Species("dog", "Canis lupus familiaris", 9615, _ensembl("CAF"), "human", (r"DLA-\w+|DLA\d\d", 0.001)),
        Species("macaque", "Macaca mulatta", 9544, _ensembl("MMU"), "human", (r"(?i:MAMU)-\w+", 0.001)),
    )
}

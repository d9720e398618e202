"""Write the embedded gene-set libraries: each set with its name, link and current symbols."""

import gzip
import json
import re
from pathlib import Path

import pandas as pd
from library_names import GO_WORDS, HALLMARK, SIGNATURE_WORDS, learn_spellings, signature_name

from arise_core.genes.identifiers import current_symbols
from arise_core.genesets.embedded import PATHWAY_LIBRARIES, save_library
from arise_core.genesets.set_names import SPELLINGS_FILE, distinct_names, readable_name, sentence_case
from arise_core.genesets.sets import GeneSet

_PAPER = "https://pubmed.ncbi.nlm.nih.gov/{}/"
_MSIGDB_PAGE = "https://www.gsea-msigdb.org/gsea/msigdb/human/geneset/{}.html"
_SOURCE_PAGES = {
    "reactome": "https://reactome.org/content/detail/{}",
    "wikipathways": "https://www.wikipathways.org/pathways/{}.html",
    "gobp": "https://amigo.geneontology.org/amigo/term/{}",
}


def build(reference: Path, assets: Path) -> None:
    known = _read_table(reference / "sets.tsv.gz").set_index("set")
    genes = _read_table(reference / "genes.tsv.gz")
    names = {key: " ".join(name.split()) for key, name in known["name"].items() if name}
    spellings = learn_spellings(names.values(), genes["symbol"], genes["name"])
    names |= {f"HALLMARK_{key}": name for key, name in HALLMARK.items()}

    folder = assets / "libraries"
    folder.mkdir(parents=True, exist_ok=True)
    # No timestamp, so that a rebuild from the same files changes no byte.
    (folder / SPELLINGS_FILE).write_bytes(gzip.compress(json.dumps(spellings).encode(), mtime=0))
    for key in (*PATHWAY_LIBRARIES, "gomf", "gocc"):
        members = _read_members(reference / f"{key}.gmt.gz")
        words = spellings if key in PATHWAY_LIBRARIES else spellings | GO_WORDS
        accessions = [_accession(set_id, known["id"].get(set_id, "")) for set_id in members]
        readable = [
            sentence_case(names.get(set_id) or readable_name(set_id.partition("_")[2], words))
            for set_id in members
        ]
        unique = distinct_names(readable, [a or i for a, i in zip(accessions, members, strict=True)])
        sets = [
            GeneSet(set_id, name, members[set_id], _link(key, set_id, accession))
            for set_id, name, accession in zip(members, unique, accessions, strict=True)
        ]
        save_library(sets, folder / f"{key}.npz")
    save_library(_signatures(reference, known["pmid"], spellings), folder / "signatures.npz")


def _signatures(reference: Path, papers: pd.Series, spellings: dict[str, str]) -> list[GeneSet]:
    members = _read_members(reference / "cgp.gmt.gz")
    words = spellings | SIGNATURE_WORDS
    names = distinct_names([signature_name(set_id, words) for set_id in members], list(members))
    return [
        GeneSet(
            set_id, name, genes, _PAPER.format(papers[set_id]) if papers.get(set_id) else _link("", set_id)
        )
        for (set_id, genes), name in zip(members.items(), names, strict=True)
    ]


def _read_table(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False)


def _read_members(path: Path) -> dict[str, tuple[str, ...]]:
    rows = [line.split("\t") for line in gzip.decompress(path.read_bytes()).decode().splitlines()]
    written = sorted({gene for row in rows for gene in row[2:] if gene})
    current = dict(zip(written, current_symbols(written), strict=True))
    return {row[0]: tuple(sorted({current.get(gene) for gene in row[2:]} - {None})) for row in rows}


def _accession(set_id: str, listed: str) -> str:
    in_name = re.search(r"_(WP\d+)$", set_id)
    return listed or (in_name[1] if in_name else "")


def _link(library: str, set_id: str, accession: str = "") -> str:
    if accession and library in _SOURCE_PAGES:
        return _SOURCE_PAGES[library].format(accession)
    return _MSIGDB_PAGE.format(set_id)

"""What the published signatures teach: which genes change often, and which genes and pathways go together."""

from collections import Counter
from pathlib import Path

import numpy as np

from arise_core.genesets.coexpression import CORRELATIONS, learn_correlations, signature_corpus
from arise_core.genesets.family import Family
from arise_core.genesets.library import LIBRARIES, PATHWAY_LIBRARIES, load_library
from arise_core.genesets.priors import Priors, save_priors
from arise_core.genesets.signatures import LARGEST_COUNTED, SIGNATURE_COUNTS
from arise_core.stats.correction import benjamini_hochberg
from arise_core.stats.matched_null import MatchedNull

# More labels say little about a signature, and would take most of the file.
MOST_LABELS = 100


def build(reference: Path, assets: Path) -> None:
    (assets / "priors").mkdir(parents=True, exist_ok=True)
    _save_counts(assets / SIGNATURE_COUNTS)
    learned = {key: learn_correlations(load_library(key).sets) for key in LIBRARIES}
    np.savez_compressed(assets / CORRELATIONS, **learned)
    for key in (*PATHWAY_LIBRARIES, "gomf", "gocc"):
        save_priors(_enriched_together(key), assets / "priors" / f"{key}.json.gz")


def _save_counts(path: Path) -> None:
    short = (s.genes for s in load_library("signatures").sets if len(s.genes) <= LARGEST_COUNTED)
    genes, counts = zip(*sorted(Counter(gene for genes in short for gene in genes).items()), strict=True)
    text = np.frombuffer(" ".join(genes).encode(), dtype=np.uint8)
    np.savez_compressed(path, genes=text, counts=np.array(counts, dtype=np.uint16))


def _enriched_together(key: str) -> Priors:
    signatures = signature_corpus()
    pathways = Family.cut(load_library(key), signatures.genes, smallest=5, largest=1000)
    overlaps = (signatures.matrix @ pathways.matrix.T).toarray()
    priors = Priors(title="published signatures (MSigDB C2:CGP)")
    for name, size, overlap in zip(signatures.ids, signatures.sizes, overlaps, strict=True):
        null = MatchedNull(np.array([[len(signatures.genes) - size, size]]))
        p = null.p_values(overlap.astype(int), pathways.sizes[:, None])
        strongest = np.argsort(p, kind="stable")[:MOST_LABELS]
        enriched = strongest[benjamini_hochberg(p)[strongest] < 0.05]
        priors.add_table(name, [pathways.ids[pathway] for pathway in enriched], {})
    return priors

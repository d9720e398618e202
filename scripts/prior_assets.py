"""The published signatures, and the default prior: which pathways are enriched together in them."""

from pathlib import Path

import numpy as np

from arise_core.genes.identifiers import protein_coding
from arise_core.genesets.coexpression import SIGNATURES, save_signatures
from arise_core.genesets.family import Family
from arise_core.genesets.library import LIBRARIES, load_library
from arise_core.genesets.priors import Priors, save_priors
from arise_core.stats.list_check import ListNull, benjamini_hochberg

# More labels say little about a signature, and would take most of the file.
MOST_LABELS = 100


def build(reference: Path, assets: Path) -> None:
    background = protein_coding()
    signatures = Family.cut(load_library(reference / "cgp.gmt.gz"), background, smallest=10, largest=2000)
    (assets / SIGNATURES).parent.mkdir(parents=True, exist_ok=True)
    save_signatures(signatures, assets / SIGNATURES)
    for key in LIBRARIES:
        pathways = Family.cut(load_library(key), background, smallest=5, largest=1000)
        overlaps = (signatures.matrix @ pathways.matrix.T).toarray()
        priors = Priors(title="published signatures (MSigDB C2:CGP)")
        for name, size, overlap in zip(signatures.ids, signatures.sizes, overlaps, strict=True):
            p = ListNull(np.ones(size), len(background)).p_values(overlap, pathways.sizes)
            strongest = np.argsort(p, kind="stable")[:MOST_LABELS]
            enriched = strongest[benjamini_hochberg(p)[strongest] < 0.05]
            priors.add_table(name, [pathways.ids[pathway] for pathway in enriched], {})
        save_priors(priors, assets / "priors" / f"{key}.json.gz")

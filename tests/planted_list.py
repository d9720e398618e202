"""A plain gene list in which two Hallmark pathways are planted among random genes."""

import random

from arise_core.genes.identifiers import protein_coding
from arise_core.genesets.library import load_library

PLANTED = {"HALLMARK_HYPOXIA", "HALLMARK_OXIDATIVE_PHOSPHORYLATION"}


def planted_genes():
    sets = load_library("hallmark").sets
    elsewhere = {gene for gene_set in sets if gene_set.id not in PLANTED for gene in gene_set.genes}
    own = [[gene for gene in s.genes if gene not in elsewhere][:30] for s in sets if s.id in PLANTED]
    return sorted({*own[0], *own[1], *random.Random(0).sample(protein_coding(), 120)})

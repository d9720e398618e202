"""From a file or pasted text to a gene list with its background."""

from arise_core.inputs.gene_list import GeneList
from arise_core.inputs.reader import read_genes
from arise_core.inputs.sources import Upload

__all__ = ["GeneList", "Upload", "read_genes"]

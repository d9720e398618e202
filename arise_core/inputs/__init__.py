"""From a file or pasted text to a gene list with its background."""

from arise_core.inputs.gene_list import GeneList
from arise_core.inputs.inspection import Inspection, inspect_source
from arise_core.inputs.reader import read_genes
from arise_core.inputs.sources import Upload

__all__ = ["GeneList", "Inspection", "Upload", "inspect_source", "read_genes"]

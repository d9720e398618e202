"""The third stage: from the understood columns to a gene list with its background."""

"""The first stage: from bytes, or an object in memory, to a table of text cells."""

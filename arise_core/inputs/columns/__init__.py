"""The second stage: from a table to what its columns mean."""

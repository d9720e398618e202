"""The Data page: from a file to a started run."""

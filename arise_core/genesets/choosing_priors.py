"""From what the user names as priors to the counts that steer a run."""

import os

from arise_core.errors import InputError
from arise_core.genesets.family import Family
from arise_core.genesets.library import Library
from arise_core.genesets.priors import Priors, default_priors, load_priors

PriorsSource = Priors | str | os.PathLike[str] | None


def choose_priors(source: PriorsSource, library: Library, family: Family) -> Priors:
    if source is None:
        return Priors()
    if source == "default":
        return default_priors(library.key)
    priors = source if isinstance(source, Priors) else load_priors(os.fspath(source))
    if priors.occurrences.keys().isdisjoint(family.ids):
        raise InputError(
            f"The priors name no pathway of {library.title}. Use the library whose ids are in the manifest's "
            "`targets` column."
        )
    return priors

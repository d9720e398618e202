"""Testing proposed themes on the genes that their proposer never saw, and adding them to a study."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from arise_core.enrichment.list_test import BestSides, coexpression_allowance
from arise_core.enrichment.split import split
from arise_core.errors import InputError
from arise_core.genes.identifiers import current_symbols
from arise_core.genesets.cell_types import CELL_TYPES
from arise_core.genesets.coexpression import TYPICAL_CORRELATION, learn_correlations
from arise_core.genesets.family import positions, stack_rows
from arise_core.genesets.library import GeneSet
from arise_core.inputs.gene_list import GeneList
from arise_core.loop.chance import naming_rates
from arise_core.loop.record import Themes
from arise_core.loop.study import Study
from arise_core.oracles.proposals import Proposal, ProposedTheme, Proposer, ThemeRequest
from arise_core.oracles.protocol import Oracle
from arise_core.stats.correction import benjamini_hochberg

# True asks the run's own model. A `Proposal` holds replies that were pasted from a chat.
ThemeSource = bool | Mapping[str, Iterable[str]] | Proposal | None
MOST_THEMES, LONGEST_NAME, LONGEST_EXPERIMENT = 200, 200, 500


def request_themes(
    study: Study, source: ThemeSource, experiment: str, oracle: Oracle | None = None
) -> Themes | None:
    """Split the list, and note where the themes are to come from. They join once the library is settled."""
    if source is False or source is None:
        return None
    if source is True and not (isinstance(oracle, Proposer) or study.oracle.is_language_model):
        raise InputError(
            f"The {study.oracle.name} oracle cannot propose themes. Choose a language model as the oracle, "
            "or get themes from a chat assistant or of your own, and give their genes."
        )
    if isinstance(source, Mapping) and study.library.key == CELL_TYPES:
        # That library cuts the list, whose split is then no longer the one that `shown_genes` gave.
        raise InputError("Themes of your own cannot be tested beside cell types alone. Use library=None.")
    request = theme_request(study.genes, study.settings.seed, experiment)
    return Themes(request=request, proposal=None if source is True else _proposal(source))


def theme_request(genes: GeneList, seed: int, experiment: str = "") -> ThemeRequest:
    experiment = "".join(filter(str.isprintable, " ".join(experiment.split())))
    if len(experiment) > LONGEST_EXPERIMENT:
        raise InputError(
            f"Describe the experiment in at most {LONGEST_EXPERIMENT} characters, with no results."
        )
    shown = {side: tuple(symbols) for side, symbols in split(genes, seed).items()}
    return ThemeRequest(shown=shown, experiment=experiment, human_symbols=genes.species != "other")


def _proposal(source: Mapping[str, Iterable[str]] | Proposal) -> Proposal:
    if isinstance(source, Proposal):
        return source
    if not isinstance(source, Mapping) or len(source) > MOST_THEMES:
        raise InputError(f"Give themes as True, or as {{name: genes}} for up to {MOST_THEMES} themes.")
    themes = []
    for typed, genes in source.items():
        name = "".join(filter(str.isprintable, " ".join(str(typed).split())))
        if not 0 < len(name) <= LONGEST_NAME or isinstance(genes, str) or not isinstance(genes, Iterable):
            raise InputError(
                f"The theme {name[:40]!r} needs a name of up to {LONGEST_NAME} characters, and its genes."
            )
        themes.append(ProposedTheme(name=name, genes=tuple(str(gene).strip() for gene in genes)))
    return Proposal(source="given", themes=tuple(themes))


def join_themes(study: Study, themes: Themes, after_round: int) -> Study:
    """A theme's set holds its unseen genes only, so that no count, query or figure can use a shown one."""
    family, proposed = study.family, themes.proposed
    test = replace(study, themes=themes).test("themes")
    measured = [find_genes(study, theme.genes) for theme in proposed]
    members = [genes[~test.aside[genes]] for genes in measured]
    names = _distinct_names(proposed)
    ids = tuple(f"{name} (theme)" if name in family.index else name for name in names)
    sets = stack_rows(members, len(family.genes))
    sizes = np.diff(sets.indptr)

    correlations = np.full(len(ids), TYPICAL_CORRELATION)
    if (allowance := coexpression_allowance(study.genes, study.settings.coexpression_in_check)) and ids:
        correlations = learn_correlations([GeneSet("", "", family.symbols(genes)) for genes in members])
    p, side = test.best_sides(sets, allowance * correlations, study.level("themes"), len(ids))
    for row, theme in enumerate(proposed):
        if theme.side in test.side_index:
            side[row] = test.side_index[theme.side]
            p[row] = test.overlaps(side[row], sets[[row]], allowance * correlations[row]).p_values()[0]
    testable = sizes >= study.settings.min_set_size
    rates = naming_rates(sizes, len(family.genes), study.query_size, offline=study.offline)

    shown = tuple(family.symbols(genes[test.aside[genes]]) for genes in measured)
    return replace(
        study,
        family=replace(
            family,
            ids=family.ids + ids,
            names=family.names + names,
            urls=family.urls + ("",) * len(ids),
            members=family.members + tuple(members),
            libraries=family.libraries + ("themes",) * len(ids),
        ),
        priors=replace(
            study.priors, occurrences=study.priors.occurrences + (np.zeros(0, np.intp),) * len(ids)
        ),
        evidence=BestSides(np.append(study.evidence.p, p), np.append(study.evidence.side, side)),
        q_library=np.append(study.q_library, benjamini_hochberg(np.where(testable, p, 1.0))),
        classical_p=np.append(study.classical_p, np.where(testable, test.classical(sets), np.nan)),
        base_rates=np.append(study.base_rates, rates),
        correlations=np.append(study.correlations, correlations),
        themes=themes.model_copy(update={"after_round": after_round, "ids": ids, "shown_members": shown}),
    )


def find_genes(study: Study, written: Sequence[str]) -> NDArray[np.intp]:
    """The background genes behind these names: symbols, old symbols, or ids as the user wrote them."""
    family = study.family
    own = {text.casefold(): gene for text, gene in zip(study.genes.table["id"], family.genes, strict=True)}
    current = written if study.genes.species == "other" else current_symbols(list(written))
    found = (
        name if name in family.gene_index else own.get(name.casefold(), symbol or "")
        for name, symbol in zip(written, current, strict=True)
    )
    return positions(found, family.gene_index)


def _distinct_names(themes: Sequence[ProposedTheme]) -> tuple[str, ...]:
    """An oracle answers by name, and one theme may be proposed for both sides."""
    names: dict[str, str] = {}
    for number, theme in enumerate(themes, start=1):
        options = (theme.name, f"{theme.name} ({theme.side or number})", f"{theme.name} (theme {number})")
        name = next((name for name in options if name.casefold() not in names), options[-1])
        names[name.casefold()] = name
    return tuple(names.values())

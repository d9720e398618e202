"""Whether the parts of a saved run fit together. Each check raises ValueError, which names the fault."""

from arise_core.settings import Settings
from arise_core.storage import format_2, regulators


def check_run(saved: format_2.Run) -> None:
    Settings.model_validate(saved.settings)
    _check_inputs(saved)
    _check_themes(saved)
    _check_rounds(saved)
    if saved.regulators:
        regulators.check_saved(saved.regulators, saved.gene_table.gene)
    if verdicts := saved.verdicts:
        ids = {pathway.id for pathway in saved.pathways}
        columns = [column for name, column in verdicts if name != "rounds"]
        _require(
            all(len(column) == len(ids) for column in columns)
            and set(verdicts.pathway) == ids
            and set(verdicts.covered_by) <= {None, *ids},
            "the verdicts do not fit the run's pathways",
        )


def _require(condition: bool, fault: str) -> None:
    if not condition:
        raise ValueError(fault)


def _check_inputs(saved: format_2.Run) -> None:
    genes = len(saved.gene_table.gene)
    _require(
        all(column is None or len(column) == genes for _, column in saved.gene_table),
        "the gene table is ragged",
    )
    for side in saved.sides:
        _require(max(side.genes) < genes and len(side.genes) == len(side.weights), "the gene list is broken")
    _require(len({pathway.id for pathway in saved.pathways}) == len(saved.pathways), "a pathway is repeated")
    for pathway in saved.pathways:
        fits = max([-1, *pathway.genes, *pathway.corpus_counts]) < genes and pathway.side < len(saved.sides)
        fits = fits and len(set(pathway.genes)) == len(pathway.genes)
        _require(fits and max([-1, *pathway.corpus_tables]) < saved.corpus_size, "a gene set is broken")


def _check_themes(saved: format_2.Run) -> None:
    if (themes := saved.themes) is None:
        return
    joined = themes.proposal.themes if themes.proposal and themes.after_round is not None else ()
    last = tuple(pathway.id for pathway in saved.pathways[len(saved.pathways) - len(joined) :])
    fits = themes.ids == last and len(themes.shown_members) == len(joined) == len(last)
    _require(fits and (themes.after_round or 0) <= len(saved.rounds), "the themes do not fit the run")


def _check_rounds(saved: format_2.Run) -> None:
    themes = set(saved.themes.ids if saved.themes else ())
    everything = {None, *(pathway.id for pathway in saved.pathways)}
    of_part = {"library": everything - themes, "themes": {None, *themes}}
    sides = {None, *(side.name for side in saved.sides)}
    for number, played in enumerate(saved.rounds, start=1):
        _require(played.number == number, f"round {number} is missing")
        answers = [played.answer, *(copy.answer for copy in played.counterfactuals)]
        parts = [*played.hits, *played.reverse, *played.changes, *(n for a in answers for n in a.named)]
        mentioned = {played.arm, *played.confirmed, *played.doubted}
        mentioned.update(vars(part)["pathway"] for part in parts)
        mentioned.update(change.covered_by for change in played.changes)
        for selected in played.selection or ():
            mentioned.update([selected.pathway, *selected.alternatives])
        if played.advice:
            mentioned.update(played.advice.graph, played.advice.noise, played.advice.dominating)
        used_sides = {played.side, *(new.extension.side for new in played.reverse if new.extension)}
        raised = played.chances.pathways
        _require(
            mentioned <= of_part[played.part]
            and everything.issuperset(copy.neighbour for copy in played.counterfactuals)
            and used_sides <= sides
            and len(raised) == len(played.chances.rates)
            and max(raised, default=-1) < len(saved.pathways)
            and all((change.status == "covered") == bool(change.covered_by) for change in played.changes),
            f"round {number} does not fit the run's pathways",
        )

"""How a run was made: a methods paragraph, its settings, versions and credits."""

from typing import Any

from arise_core.enrichment.selection import NEARLY_AS_WELL
from arise_core.inputs.examples import EXAMPLES
from arise_core.inputs.options import counted
from arise_core.loop.study import Study
from arise_core.oracles.language.config import PROVIDERS, ModelConfig, describe_bill
from arise_core.results.run import Run
from arise_core.text import regulators, themes
from arise_core.text.findings import calls, has_directions, listed
from arise_core.text.guide import ordering

_PAPER = "Every Answer Counts: Efficient Entity-Centric QA by Bayesian-Guided Subquery Sampling"
_MSIGDB = "the Molecular Signatures Database (Broad Institute and UC San Diego, CC BY 4.0)"
_THROUGH_MSIGDB = {
    "hallmark": "Hallmark",
    "reactome": "Reactome (CC0)",
    "wikipathways": "WikiPathways (CC0)",
    **dict.fromkeys(("gobp", "gomf", "gocc"), "the Gene Ontology Consortium's (CC BY 4.0)"),
    "signatures": "published signatures (by the authors of each paper)",
}
_WEIGHTS = {
    "halvings": "2 for the weaker half, plus 1 for each halving of the rank, up to 8",
    "fifths": "5 to 1 by rank quintile",
}
_POLICIES = {
    "duets": "by the DUETS bandit",
    "graph": "by DUETS's graph expert alone",
    "noise": "by DUETS's noise expert alone",
    "uniform": "at random",
    "strongest": "as the strongest undecided one",
}
_SIDES = {"up": "the up genes", "down": "the down genes"}
_ATOMS = ("counterfactual", "cohesion", "round-trip", "grounding")


def methods_paragraph(run: Run) -> str:
    study = run.study
    parts = [_genes(run), _library(study), _list_test(study), _selection(run)]
    parts += [_queries(run), _calls(run), themes.methods(run), _ending(run)]
    if study.regulators:
        parts.append(regulators.methods(study.regulators))
    return " ".join(filter(None, parts))


def _genes(run: Run) -> str:
    study, genes = run.study, run.study.genes
    ways = f"; {len(genes.up):,} up, {len(genes.down):,} down" if has_directions(run) else ""
    text = (
        f"Pathway enrichment was analysed with ARISE {study.versions.get('arise', '')}. The list held "
        f"{counted(len(genes.chosen), 'gene')} ({genes.selection}{ways}), against a background of "
        f"{counted(len(genes.table), 'gene')}."
    )
    if genes.conditions and has_directions(run):
        text += f" Up means higher in {genes.conditions[0]} than in {genes.conditions[1]}."
    if genes.species not in ("human", "other"):
        text += f" {genes.species.capitalize()} genes were mapped to their human orthologs."
    if run.exploratory:
        text += " The genes were not chosen by significance, so the analysis is exploratory."
    return text


def _library(study: Study) -> str:
    library, settings = study.library, study.settings
    if not study.library_size:
        return ""
    title = library.title + (f" ({library.version})" if library.version else "")
    sizes = f"{settings.min_set_size} to {settings.max_set_size}"
    if settings.extend_sets:
        sizes = f"at most {settings.max_set_size}"
    text = (
        f"The gene sets of {title} were cut to the background, and the {study.library_size:,} with {sizes} "
        "genes were tested."
    )
    if settings.extend_sets:
        text += f" A set scored p = 1 while it had fewer than {settings.min_set_size} genes."
    return text


def _list_test(study: Study) -> str:
    is_weighted = any(side.weights.min() != side.weights.max() for side in study.sides)
    score = "Each set was scored by the number of its genes in the list"
    if is_weighted:
        weights = _WEIGHTS[study.settings.gene_weights]
        score = f"Each set was scored by the summed weights of its list genes ({weights})"
    if study.list_test.strata.any():
        kinds = ["the number of published signatures (MSigDB C2:CGP) that hold them"] * (
            study.genes.species != "other"
        ) + ["mean expression"] * ("expression" in study.genes.table)
        text = f"{score}, against a null of background genes matched on {listed(kinds)}."
    elif is_weighted:
        text = f"{score}, against the exact multivariate hypergeometric null."
    else:
        text = "Each set's overlap with the list was tested by a one-sided hypergeometric test."
    if len(study.sides) > 1:
        sides = listed([_SIDES.get(side.name, "the whole list") for side in study.sides])
        text += f" This was done for {sides}, and the best p-value was multiplied by {len(study.sides)}."
    if study.allowed_correlations.any():
        text += (
            " The null's variance was inflated for each set by "
            f"{study.settings.coexpression_in_check:g} of its genes' correlation in published signatures."
        )
    if study.settings.extend_sets:
        text += (
            " The oracle could extend a set by listing its genes without seeing the gene list; the smaller "
            "p-value of the library's set and the extended set was doubled."
        )
    return f"{text} P-values were adjusted over all tested sets by the Benjamini-Hochberg method."


def _selection(run: Run) -> str:
    if not run.study.settings.list_check or _has_no_selection(run):
        return ""
    again = "" if run.study.settings.one_identity else " Each one was then chosen again given the others."
    return (
        f"Among the sets with q ≤ {run.study.settings.alpha:g}, those that explain the list were selected "
        f"stepwise{' on each side' * has_directions(run)}: the best set was taken, its genes were removed "
        f"from the list and the background, and the others were tested again until none passed.{again} A set "
        f"whose p-value in its place was within a factor of {NEARLY_AS_WELL:g} is reported as its "
        "alternative."
    )


def _has_no_selection(run: Run) -> bool:
    """As in a run that was played in format 1."""
    return bool(run.rounds) and not run.tally.selection


def _queries(run: Run) -> str:
    study, settings = run.study, run.study.settings
    if not run.rounds:
        return f"No query was put to the oracle ({_oracle(study)})."
    decoys = sum(played.kind == "decoy" for played in run.rounds)
    text = (
        f"In {counted(len(run.rounds), 'round')} (seed {settings.seed}), samples of up to {study.query_size} "
        f"genes were put to an oracle ({_oracle(study)})."
    )
    if any(played.arm is not None for played in run.rounds):
        policy = _POLICIES.get(settings.policy, settings.policy)
        text += f" The pathway that a sample was drawn for was chosen {policy}."
    if decoys:
        text += f" Random genes were sent in {decoys:,} of the rounds, to measure the oracle's habits."
    used = [atom for atom, weight in zip(_ATOMS, settings.atom_weights, strict=True) if weight]
    if used := [atom for atom in used if atom != "counterfactual" or settings.counterfactuals]:
        text += f" Answers were weighted by {listed(used)} checks."
    return text


def _oracle(study: Study) -> str:
    if study.oracle.is_language_model:
        return f"a language model: {study.oracle.label}"
    if study.offline:
        return (
            "an offline lookup in the same gene sets, which is not a language model and adds no independent "
            "evidence"
        )
    if study.oracle.name == "simulated":
        return "a simulation that answers from gene sets with added noise, and is not a language model"
    return study.oracle.label


def _calls(run: Run) -> str:
    settings = run.study.settings
    chance = "random lists would give" if settings.null == "decoy" else "its prior expected"
    answers = (
        f"the oracle named it more often than {chance} (one-tailed Poisson-binomial p < {settings.alpha:g}) "
        f"with a {100 * (1 - settings.alpha):g}% interval above its base rate"
    )
    if not settings.list_check:
        return f"A pathway was called enriched when {answers}; its q-value played no part."
    repeated = "Those two tests were repeated every round and are not error rates."
    if _has_no_selection(run):
        return (
            f"A pathway was called enriched when q ≤ {settings.alpha:g} and {answers}. {repeated} "
            "Significant pathways that a called pathway largely accounted for are reported as covered."
        )
    unbacked = int((calls(run)["cause"] == "list_alone").sum())
    lookup = f" The lookup cannot refuse a pathway: {unbacked:,} that it missed stood on the q-value alone."
    return (
        f"A selected pathway was called enriched when {answers}. {repeated}{lookup * bool(unbacked)} "
        "Significant pathways that lost most of their evidence without the calls' genes are reported as "
        "covered."
    )


def _ending(run: Run) -> str:
    settings = run.study.settings
    text = {
        "settled": "The run stopped when no candidate was left.",
        "budget": f"The run stopped at its limit of {counted(settings.rounds, 'round')}.",
        None: "The run is unfinished.",
    }[run.stop_reason]
    text += f" {ordering(run)}"
    if settings.method == "paper":
        text += " It used the preset of the method as published, which is for teaching and comparison."
    elif settings.departures_off:
        text += (
            f" These settings were as published rather than ARISE's own: {listed(settings.departures_off)}."
        )
    return text


def run_facts(run: Run) -> dict[str, dict[str, Any]]:
    """Everything needed to repeat the run, by group, as text and numbers."""
    study, genes = run.study, run.study.genes
    data: dict[str, Any] = {"Source": genes.source, "Species": genes.species, **genes.reading}
    data |= {"Selection": genes.selection, "Genes in the list": len(genes.chosen)}
    data |= {"Genes in the background": len(genes.table), "Ids that matched no gene": len(genes.unmapped)}
    data |= {"Exploratory": "yes" if run.exploratory else "no"}
    if genes.conditions:
        data["Comparison"] = " against ".join(genes.conditions)
    library: dict[str, Any] = {"Library": f"{study.library.title} {study.library.version}".strip()}
    library |= {"Sets in it": study.library.sets, "Sets tested": study.library_size}
    library |= {"Corpus": study.priors.title if study.priors.tables else "none"}
    for facts, notes in ((data, genes.notes), (library, study.library.notes)):
        facts |= {f"Note {number}": note for number, note in enumerate(notes, start=1)}
    oracle: dict[str, Any] = {"Oracle": study.oracle.label, "Rounds played": len(run.rounds)}
    if study.oracle.is_language_model:
        tokens = f"at most {run.usage.tokens:,}" if run.usage.unconfirmed_tokens else run.usage.tokens
        oracle |= {"Calls": run.usage.calls, "Tokens": tokens}
    if study.oracle.name in PROVIDERS and study.oracle_settings:
        oracle["Billed"] = describe_bill(run.usage, ModelConfig.model_construct(**study.oracle_settings))
    return {
        "Data": data,
        "Library": library,
        "Oracle": oracle | _plain_values(study.oracle_settings),
        "Method": _plain_values(study.settings.model_dump(mode="json")),
        "Versions": dict(study.versions),
    }


def _plain_values(settings: dict[str, Any]) -> dict[str, Any]:
    def plain(value: Any) -> Any:
        if isinstance(value, dict):
            return f"given for {counted(len(value), 'pathway')}"
        if isinstance(value, list):
            return ", ".join(map(str, value)) or "none"
        return "none" if value is None else value

    return {name: plain(value) for name, value in settings.items() if name != "run_id"}


def credit_lines(run: Run) -> list[str]:
    study, genes = run.study, run.study.genes
    lines = [f"Method: based on the paper “{_PAPER}”."]
    keys = study.library.key.split("+")
    if sources := dict.fromkeys(_THROUGH_MSIGDB[key] for key in keys if key in _THROUGH_MSIGDB):
        lines.append(f"Gene sets: {listed(list(sources))}, from {_MSIGDB}.")
    if "celltypes" in keys:
        lines.append("Cell type markers: cellconsensus 1.2.0 (Antoine de Mathelin and tansey-lab, MIT).")
    if study.list_test.strata.any() and genes.species != "other":
        lines.append(f"How often each gene changes: counted in the published signatures of {_MSIGDB}.")
    if study.priors.tables:
        lines.append(f"Corpus that steers the queries: {study.priors.title}.")
    if genes.species != "other":
        lines.append("Gene symbols and names: the HUGO Gene Nomenclature Committee (CC0).")
    if genes.species not in ("human", "other"):
        lines.append("Orthologs: HGNC's HCOP, as shipped in babelgene (MIT).")
    if study.regulators and study.regulators.credit:
        lines.append(study.regulators.credit)
    lines += [
        f"Example data: {example.credit}."
        for example in EXAMPLES
        if genes.source in (example.title, example.path.name)
    ]
    return lines

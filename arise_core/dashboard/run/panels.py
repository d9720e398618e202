"""The page's HTML: the tally above the charts, and the story of the round beside them."""

from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from pydantic import ValidationError

from arise_core.inputs.options import counted
from arise_core.loop.record import Status
from arise_core.oracles.language.config import ModelConfig, money
from arise_core.plot.graph_scene import MOST_DOTS
from arise_core.plot.style import EXPERT_COLOURS, STATUS_COLOURS
from arise_core.results.coverage import in_calls
from arise_core.results.run import Run
from arise_core.text.guide import status_meanings
from arise_core.text.labels import STATUS_LABELS
from arise_core.text.narration import tell
from arise_core.text.round_news import Mention, mention_of
from arise_core.text.shares import percent

_TEMPLATES = Environment(
    loader=PackageLoader(__package__, "."),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.filters |= {"percent": percent, "counted": counted}
_TEMPLATES.globals |= {
    "status_colours": STATUS_COLOURS,
    "status_labels": STATUS_LABELS,
    "expert_colours": EXPERT_COLOURS,
}


class Figure(NamedTuple):
    title: str
    value: str
    help: str


class Block(NamedTuple):
    """The list's genes that one call was the first to explain."""

    call: Mention
    round: int
    genes: int


def story_panel(run: Run) -> Markup:
    if run.rounds:
        return _render("story.html", story=tell(run), number=len(run.rounds))
    return _render(
        "opening.html", study=run.study, significant=len(run.tally.having("open")), selected=len(run.selected)
    )


def tally_panel(run: Run) -> Markup:
    statuses: tuple[Status, ...] = ("enriched", "covered", "unconfirmed", "open")
    counts = {status: len(run.tally.having(status)) for status in statuses}
    index = run.study.family.index
    return _render(
        "tally.html",
        explained=run.explained,
        blocks=explained_blocks(run),
        waiting=max(_genes_in(run, [index[pathway] for pathway in run.selected]) - run.explained.genes, 0),
        counts=counts,
        meanings=status_meanings(run),
        figures=spending(run),
    )


def explained_blocks(run: Run) -> list[Block]:
    """In the order in which the calls were made."""
    index, status = run.study.family.index, run.tally.status
    called = {c.pathway: each.number for each in run.rounds for c in each.changes if c.status == "enriched"}
    calls = sorted((call for call in called if status[index[call]] == "enriched"), key=called.__getitem__)
    totals = [_genes_in(run, [index[call] for call in calls[:count]]) for count in range(len(calls) + 1)]
    return [
        Block(mention_of(run.study, call), called[call], after - before)
        for call, (before, after) in zip(calls, pairwise(totals), strict=True)
    ]


def _genes_in(run: Run, pathways: list[int]) -> int:
    return int(in_calls(run.tally, pathways)[run.study.sides[-1].genes].sum())


def _model_config(run: Run) -> ModelConfig | None:
    with suppress(ValidationError):
        return ModelConfig(**run.study.oracle_settings)
    return None


def spending(run: Run) -> list[Figure]:
    usage = run.usage
    asked = Figure(
        "Questions asked",
        f"{sum(played.questions for played in run.rounds):,}",
        "One for each round, and the follow-up questions that check its answer.",
    )
    if not run.study.oracle.is_language_model:
        return [
            asked,
            Figure("Cost", "0", "This oracle is not a language model: it uses no calls or tokens."),
        ]
    config = _model_config(run)
    calls = (
        f"Requests sent. One can hold several questions. Answers reused from disk: {usage.reused_answers:,}."
    )
    tokens = (
        f"As the provider counted them: {usage.input_tokens:,} in, of which {usage.cached_input_tokens:,} "
        f"cached, and {usage.output_tokens:,} out."
    )
    at_most = "≤ " if usage.unconfirmed_tokens else ""
    if at_most:
        tokens += (
            f" {usage.unconfirmed_tokens:,} of them stand for requests whose reply never came, counted at "
            "their worst case."
        )
    if config and config.token_budget:
        tokens += f" The budget is {config.token_budget:,}."
    if config is None or (cost := config.cost(usage)) is None:
        price = Figure("Cost", "No prices", "Enter the model’s prices when you start a run to see its cost.")
    else:
        budget = f" The budget is {money(config.cost_budget)}." if config.cost_budget else ""
        amount = at_most + money(cost)
        price = Figure("Cost", amount, f"At the prices that you entered, in their currency.{budget}")
    return [
        asked,
        Figure("Model calls", f"{usage.calls:,}", calls),
        Figure("Tokens", f"{at_most}{usage.tokens:,}", tokens),
        price,
    ]


def _render(template: str, **values: Any) -> Markup:
    return Markup(_TEMPLATES.get_template(template).render(values))


FRAME = _render("frame.html", most_dots=MOST_DOTS)

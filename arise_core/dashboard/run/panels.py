"""The page's HTML: the tally above the charts, and the story of the round beside them."""

from contextlib import suppress
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from pydantic import ValidationError

from arise_core.inputs.options import counted
from arise_core.loop.record import Status
from arise_core.oracles.language.config import ModelConfig
from arise_core.plot.live_figure import percent
from arise_core.plot.style import EXPERT_COLOURS, STATUS_COLOURS, STATUS_LABELS
from arise_core.results.run import Run
from arise_core.text.guide import status_meanings
from arise_core.text.narration import tell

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


def story_panel(run: Run) -> Markup:
    if run.rounds:
        return _render("story.html", story=tell(run))
    return _render("opening.html", study=run.study, waiting=len(run.tally.having("open")))


def tally_panel(run: Run) -> Markup:
    statuses: tuple[Status, ...] = ("enriched", "covered", "unconfirmed", "open")
    counts = {status: len(run.tally.having(status)) for status in statuses}
    return _render(
        "tally.html",
        counts=counts,
        meanings=status_meanings(run),
        settings=run.study.settings,
        figures=spending(run),
    )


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
        free = "This oracle is not a language model, so it uses no calls or tokens and costs nothing."
        return [asked, *(Figure(title, "0", free) for title in ("Model calls", "Tokens", "Cost"))]
    config = _model_config(run)
    calls = (
        f"Requests sent. One can hold several questions. Answers reused from disk: {usage.reused_answers:,}."
    )
    tokens = (
        f"As the provider counted them: {usage.input_tokens:,} in, of which {usage.cached_input_tokens:,} "
        f"cached, and {usage.output_tokens:,} out."
    )
    if config and config.token_budget:
        tokens += f" The budget is {config.token_budget:,}."
    if config is None or (cost := config.cost(usage)) is None:
        price = Figure("Cost", "No prices", "Enter the model’s prices when you start a run to see its cost.")
    else:
        budget = f" The budget is {config.cost_budget:g}." if config.cost_budget else ""
        amount = f"{cost:,.2f}" if cost >= 0.1 else f"{cost:.4f}"
        price = Figure("Cost", amount, f"At the prices that you entered, in their currency.{budget}")
    return [
        asked,
        Figure("Model calls", f"{usage.calls:,}", calls),
        Figure("Tokens", f"{usage.tokens:,}", tokens),
        price,
    ]


def _render(template: str, **values: Any) -> Markup:
    return Markup(_TEMPLATES.get_template(template).render(values))

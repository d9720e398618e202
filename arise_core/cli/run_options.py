"""The flags that say what to test and how, shared by the commands that play runs."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

MODELS = ("anthropic", "openai", "local")
FILE = click.Path(path_type=Path, readable=False)
_SETTINGS = ("method", "rounds", "seed", "min_set_size", "max_set_size", "matched")
_OPTIONS = [
    click.option(
        "--library",
        "libraries",
        multiple=True,
        metavar="NAME|FILE",
        help="hallmark, reactome, wikipathways, gobp, gomf, gocc, celltypes, signatures, a file of sets, "
        "or 'none'. Repeat to test several as one family.  [default: hallmark]",
    ),
    click.option(
        "--hypothesis",
        "hypotheses",
        multiple=True,
        metavar="NAME",
        help="A pathway to test by name alone, with a language model. Repeat for more.",
    ),
    click.option(
        "--min-set-size",
        type=click.IntRange(1),
        metavar="N",
        help="The smallest set size to test, in genes of the background.  [default: 10]",
    ),
    click.option(
        "--max-set-size", type=click.IntRange(1), metavar="N", help="The largest set size.  [default: 500]"
    ),
    click.option(
        "--matched",
        type=click.BOOL,
        metavar="yes|no",
        help="'no' compares a pathway with all genes, not only with those of its own kind.  [default: yes]",
    ),
    click.option("--priors", type=FILE, metavar="FILE", help="Priors from `arise priors`."),
    click.option(
        "--oracle",
        type=click.Choice(["offline", "simulated", *MODELS], case_sensitive=False),
        help="What answers the queries. The first two are not language models.  [default: offline]",
    ),
    click.option(
        "--method",
        type=click.Choice(["arise", "paper"], case_sensitive=False),
        help="'paper' is the method as published, for comparison only.  [default: arise]",
    ),
    click.option(
        "--rounds", type=click.IntRange(1), metavar="N", help="Most rounds to play.  [default: 300]"
    ),
    click.option(
        "--seed", type=click.IntRange(0), metavar="N", help="Fixes every random draw.  [default: 0]"
    ),
    click.option(
        "--estimate", is_flag=True, help="Say what a language model would be sent and cost, then stop."
    ),
]


def run_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Each is a keyword of the command. `split_flags` sorts those that it does not name."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def split_flags(flags: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Of those that were given: the method's settings, and the model's."""
    given = {name: value for name, value in flags.items() if value is not None}
    return {name: given.pop(name) for name in _SETTINGS if name in given}, given


def chosen_libraries(libraries: Sequence[str]) -> list[str]:
    """Empty for --library none."""
    return [name for name in dict.fromkeys(libraries or ["hallmark"]) if name.lower() != "none"]


def require_model(oracle: str | None, model_flags: dict[str, Any]) -> None:
    if model_flags and oracle not in MODELS:
        flag = "--" + next(iter(model_flags)).replace("_", "-")
        raise click.UsageError(f"{flag} is for a language model: --oracle {', '.join(MODELS)}.")

"""The flags that set up a language model, and what is said before one is asked."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from arise_core.cli.playing import watching
from arise_core.cli.terminal import tell

if TYPE_CHECKING:
    from arise_core.oracles.language.oracle import LanguageOracle
    from arise_core.results.run import Run

_PRICE = {"type": click.FloatRange(0), "metavar": "PRICE"}
# Each key is a field of `ModelConfig`.
_FLAGS: dict[str, dict[str, Any]] = {
    "model": {"metavar": "NAME", "help": "The language model. A local server with one model needs none."},
    "base_url": {"metavar": "URL", "help": "The model server. The key in the environment is sent to it."},
    "input_price": _PRICE | {"help": "Of a million input tokens."},
    "cached_input_price": _PRICE | {"help": "Of a million input tokens read from the provider's cache."},
    "cache_write_price": _PRICE | {"help": "Of a million written to it.  [default: 1.25 times the input's]"},
    "output_price": _PRICE | {"help": "Of a million output tokens."},
    "token_budget": {
        "type": click.IntRange(1),
        "metavar": "N",
        "help": "Pause before using more tokens.  [default: 500000]",
    },
    "cost_budget": {
        "type": click.FloatRange(0, min_open=True),
        "metavar": "AMOUNT",
        "help": "Pause before spending more. Needs the prices.",
    },
    "concurrency": {"type": click.IntRange(1, 64), "metavar": "N", "help": "Most requests in flight."},
    "queries_per_request": {"type": click.IntRange(1, 32), "metavar": "N", "help": "Most queries in one."},
    "timeout": {
        "type": click.FloatRange(0, min_open=True),
        "metavar": "SECONDS",
        "help": "Bounds a request.",
    },
    "effort": {
        "type": click.Choice(["low", "medium", "high"]),
        "help": "How hard a hosted model thinks.  [default: low]",
    },
    "thinking_tokens": {
        "type": click.IntRange(0),
        "metavar": "N",
        "help": "Room in a reply for thinking.  [default: 2000]",
    },
}


def model_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the model flags to a command, which gets each as a keyword: None when it was not given."""
    for name, settings in reversed(_FLAGS.items()):
        command = click.option("--" + name.replace("_", "-"), **settings)(command)
    return command


def open_model(
    provider: str, flags: dict[str, Any], out: Path, saved: "Run | None" = None
) -> "LanguageOracle":
    """An address on the command line is the machine's own configuration. One in a saved run is not."""
    from arise_core.oracles.language.cache import can_write
    from arise_core.oracles.language.config import PROVIDERS, make_model_config
    from arise_core.oracles.language.oracle import LanguageOracle
    from arise_core.oracles.protocol import Usage
    from arise_core.paths import home

    folder = home() / "answers"
    if not can_write(folder):
        tell(
            f"Note: {folder} cannot be written to, so the model's answers are kept in {out / 'answers'}. "
            "To reuse them in other runs, set ARISE_HOME to a folder that you can write to."
        )
        folder = out / "answers"
    fields = (saved.study.oracle_settings if saved else {}) | flags | {"provider": provider}
    return LanguageOracle(
        make_model_config(**fields),
        spent=saved.usage if saved else Usage() if "run_id" in flags else None,
        secrets={PROVIDERS[provider].address_variable: flags.get("base_url")},
        cache_folder=folder,
    )


def describe_model_runs(oracle: "LanguageOracle", runs: "Sequence[Run]") -> list[str]:
    from arise_core.oracles.language.estimate import estimate
    from arise_core.results.workload import workload

    return [
        oracle.disclosure,
        estimate(oracle.config, (kind for run in runs for kind in workload(run))).message,
    ]


def check_model(oracle: "LanguageOracle") -> None:
    """A run that is all in the cache should cost nothing, so a test that passed before stands."""
    with watching(oracle):
        tell(oracle.test_connection(reuse=True).message)

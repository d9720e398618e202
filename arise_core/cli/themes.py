"""Themes on the command line: the flags for a connected model, and `arise themes` for a chat assistant."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from arise_core.cli import run_folder
from arise_core.cli.outputs import require_writable, write_outputs
from arise_core.cli.run_options import FILE
from arise_core.cli.terminal import print_summary, tell
from arise_core.errors import InputError

if TYPE_CHECKING:
    from arise_core.oracles.proposals import Proposal, ThemeRequest
    from arise_core.results.run import Run

_FIRST_PROMPT, _SECOND_PROMPT = "themes-prompt-1.txt", "themes-prompt-2.txt"
_experiment_option = click.option(
    "--experiment",
    default="",
    metavar="SENTENCE",
    help="What was compared, for whoever proposes themes. It must hold no results.",
)


def themes_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """The command gets the keywords `themes` and `experiment`."""
    about = "Let the language model propose themes, and test them on genes that it never saw."
    return click.option("--themes", is_flag=True, help=about)(_experiment_option(command))


def check_themes(themes: bool, experiment: str, has_model: bool) -> None:
    if experiment and not themes:
        raise click.UsageError("--experiment is for the model that proposes themes. Add --themes.")
    if themes and not has_model:
        raise click.UsageError(
            "--themes needs a language model as --oracle. With no key, run without it, and then let "
            "`arise themes DIR` write prompts for a chat assistant."
        )


@click.command()
@click.argument("folder", type=FILE, metavar="DIR")
@_experiment_option
@click.option("--proposal", type=FILE, metavar="FILE", help="The reply to the first prompt.")
@click.option("--genes", type=FILE, metavar="FILE", help="The reply to the second prompt.")
@click.option("--assistant", default="", metavar="NAME", help="Which assistant replied, for the methods.")
def themes(folder: Path, experiment: str, proposal: Path | None, genes: Path | None, assistant: str) -> None:
    """Get themes for the run in DIR from a chat assistant, with no key.

    \b
    arise themes DIR                                  writes the first prompt
    arise themes DIR --proposal A.txt                 writes the second
    arise themes DIR --proposal A.txt --genes B.txt   tests the themes
    """
    from arise_core.oracles.themes import pasted
    from arise_core.oracles.themes.prompts import proposal_for_chat
    from arise_core.text import themes as words

    if genes and not proposal:
        raise click.UsageError("--genes needs --proposal too: the reply to the first prompt.")
    run = _finished_run(folder)
    earlier = words.proposal_of(run.study)
    pasted.require_room(earlier)
    require_writable(
        folder, [*run_folder.NAMES, run_folder.THEMES, _FIRST_PROMPT, _SECOND_PROMPT], [proposal, genes]
    )
    if proposal is None:
        prompt = proposal_for_chat(_request(run, experiment))
        write_outputs(folder, {_FIRST_PROMPT: f"{prompt}\n".encode()})
        tell(words.FRESH_CHAT, *[words.TRYING_AGAIN] * bool(earlier and earlier.themes))
        tell("Send it, save the reply to a file, and add --proposal FILE to this command.")
        return
    request, first = _request_sent(run, folder, experiment), _read_reply(proposal)
    suggested = pasted.read_proposal(request, first)
    if suggested.themes and genes is None:
        tell(*(f"Theme: {name}" for name in suggested.names), *(f"Note: {f}" for f in suggested.faults))
        write_outputs(folder, {_SECOND_PROMPT: f"{pasted.second_prompt(suggested)}\n".encode()})
        tell("Send it to another new chat, save the reply to a file, and add --genes FILE to this command.")
        return
    latest = pasted.read_exchange(request, first, _read_reply(genes) if genes else "", assistant)
    _test(run, pasted.after_earlier(earlier, latest), request.experiment, folder)


def _finished_run(folder: Path) -> "Run":
    if not any((folder / name).is_file() for name in run_folder.NAMES if name.endswith(".json")):
        raise InputError(f"There is no run in {folder}. Make one first, with `arise run FILE --out DIR`.")
    if not (run := run_folder.load_latest(folder)).finished:
        raise InputError(f"The run in {folder} is unfinished. Finish it with `arise run --resume --out DIR`.")
    return run


def _request(run: "Run", experiment: str) -> "ThemeRequest":
    from arise_core.loop.themes import theme_request

    request = theme_request(run.study.genes, run.study.settings.seed, experiment)
    if run.study.themes and experiment and request != run.study.themes.request:
        raise InputError("This run's themes had another description. Leave out --experiment to use that one.")
    return run.study.themes.request if run.study.themes else request


def _request_sent(run: "Run", folder: Path, experiment: str) -> "ThemeRequest":
    """The prompt on disk says which sentence was sent, and that the run has not changed since."""
    from arise_core.oracles.language.replies import json_object
    from arise_core.oracles.themes.prompts import proposal_for_chat

    path = folder / _FIRST_PROMPT
    sent = _read_reply(path).strip() if path.is_file() else ""
    request = _request(run, experiment or str(json_object(sent.rpartition("\n")[2]).get("experiment", "")))
    if sent != proposal_for_chat(request):
        raise InputError(
            f"{path} is missing, or was written for another run or sentence. Start again without --proposal."
        )
    return request


def _read_reply(path: Path) -> str:
    from arise_core.documents import read_file
    from arise_core.inputs.files.sources import to_utf8

    return to_utf8(path.name, read_file(path)).decode()


def _test(run: "Run", proposal: "Proposal", experiment: str, folder: Path) -> None:
    from arise_core.api import resume, with_themes

    run = with_themes(run, proposal, experiment)
    if run.study.oracle.is_language_model:
        run_folder.save_progress(run, folder)
        tell("The themes are saved. The run's model checks them: go on with `arise run --resume --out DIR`.")
        return
    run = resume(run).finish()
    run_folder.write_run(run, folder)
    print_summary(run)

"""Themes from a connected model: a proposal, a second look at the genes left over, then each definition."""

from collections.abc import Callable, Sequence
from functools import partial
from threading import Event
from typing import TYPE_CHECKING, Any

from arise_core.oracles.language.prompts import Prompt
from arise_core.oracles.proposals import Exchange, Proposal, ProposedTheme, ThemeRequest
from arise_core.oracles.themes.prompts import definition_prompt, proposal_prompt, room_for_themes
from arise_core.oracles.themes.replies import Suggested, read_genes, read_themes

if TYPE_CHECKING:
    from arise_core.oracles.language.oracle import Response

Ask = Callable[[Sequence[Prompt], Callable[[dict[str, Any]], Any], Event], "list[Response[Any]]"]
# Fewer unclaimed genes are not worth a second look.
_FEWEST_LEFT = 30


def propose_themes(ask: Ask, request: ThemeRequest, stop: Event, *, constrained: bool = False) -> Proposal:
    """`ask` keeps its answers, so a proposal that is paused and made again pays for nothing twice."""

    def suggest(shown: ThemeRequest, found: Sequence[str]) -> "Response[Suggested]":
        read = partial(_read_proposal, request=shown, most=room_for_themes(found))
        return ask([proposal_prompt(shown, found, constrained=constrained)], read, stop)[0]

    looks = [suggest(request, ())]
    first = looks[0].value
    if (
        first
        and first.themes
        and room_for_themes(first.names)
        and (left := _unclaimed(request, first.themes))
    ):
        looks.append(suggest(left, first.names))
    themes: dict[tuple[str, str | None], ProposedTheme] = {}
    faults: list[str] = []
    for look, title in zip(looks, ("The proposal", "The second proposal"), strict=False):
        for theme in look.value.themes if look.value else ():
            themes.setdefault((theme.name.casefold(), theme.side), theme)
        faults += look.value.faults if look.value else [f"{title} got no usable answer: {look.failure}."]

    names = list(dict.fromkeys(theme.name for theme in themes.values()))
    identifiers = first.identifiers if first else None
    prompts = [definition_prompt(name, identifiers, constrained=constrained) for name in names]
    defined = dict(zip(names, ask(prompts, _read_definition, stop) if names else (), strict=True))
    faults += [f"“{name}” got no genes: {got.failure}." for name, got in defined.items() if got.failure]
    return Proposal(
        source="model",
        themes=tuple(
            theme.model_copy(
                update={"genes": defined[theme.name].value or (), "failure": defined[theme.name].failure}
            )
            for theme in themes.values()
        ),
        exchanges=tuple(
            Exchange(prompt=got.prompt, reply=got.reply, usage=got.usage)
            for got in [*looks, *defined.values()]
        ),
        faults=tuple(faults),
    )


def _unclaimed(request: ThemeRequest, themes: Sequence[ProposedTheme]) -> ThemeRequest | None:
    claimed = {gene for theme in themes for gene in theme.supporting}
    left = {
        side: tuple(gene for gene in genes if gene not in claimed) for side, genes in request.shown.items()
    }
    shown = {side: genes for side, genes in left.items() if len(genes) >= _FEWEST_LEFT}
    return request.model_copy(update={"shown": shown}) if shown else None


def _read_proposal(content: dict[str, Any], request: ThemeRequest, most: int) -> Suggested:
    """Only an empty array means "no theme"."""
    if not isinstance(entries := content.get("themes"), list):
        raise ValueError("no array of themes")
    suggested = read_themes(entries, content.get("identifiers"), request, most)
    if entries and not suggested.themes:
        raise ValueError("no theme can be read")
    return suggested


def _read_definition(content: dict[str, Any]) -> tuple[str, ...]:
    if not isinstance(content.get("genes"), str | list):
        raise ValueError("no genes")
    return read_genes(content["genes"])

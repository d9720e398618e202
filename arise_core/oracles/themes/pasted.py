"""Themes with no key: the user carries two prompts to a chat assistant, and brings back its replies."""

import re
from collections.abc import Sequence

from arise_core.errors import InputError
from arise_core.oracles.language.matching import match_pathway
from arise_core.oracles.proposals import Exchange, Proposal, ProposedTheme, ThemeRequest
from arise_core.oracles.protocol import Pathway
from arise_core.oracles.themes.loose_json import find_entries
from arise_core.oracles.themes.prompts import (
    LONGEST_NAME,
    definitions_for_chat,
    proposal_for_chat,
)
from arise_core.oracles.themes.replies import Suggested, one_line, read_genes, read_themes

LONGEST_REPLY = 100_000
MOST_TRIES = 5
# A chat often gives more themes than it was asked for.
_MOST_READ = 10
# A reply that cites this many genes that were not shown, and this share of all it cites, is for other genes.
_FEWEST_STRANGERS, _SHARE_OF_STRANGERS = 5, 1 / 3
_CUT_SHORT = "The {} reply was cut short, and was read as far as it goes."
_NOT_LISTED = "the second reply lists none under its name"
_SYMBOL = re.compile(r"[A-Z\d]\w*[A-Z\d]|\w*\d\w*")
_SHORTEST_LIST = 3
# A line that gives one gene, and then words about it.
_REMARK = re.compile(r"^[-*•\d. ]{1,9}([A-Z][\w-]*[A-Z\d])\**(?::| [-–—]| \() ?[A-Z]?[a-z].*", re.MULTILINE)


def read_proposal(request: ThemeRequest, reply: str) -> Suggested:
    """Raises `InputError` when nothing can be read. No themes means that the reply says there are none."""
    found = find_entries(_own_words(reply, proposal_for_chat(request), "first"))
    suggested = read_themes(found.entries, found.identifiers, request, _MOST_READ)
    if not suggested.themes and (found.entries or not found.says_none):
        raise InputError(
            "No theme could be read in the first reply. It may be a refusal, or not in the form that the "
            "prompt asks for. Ask the assistant to answer in that JSON form, and copy its whole reply."
        )
    _require_shown([gene for entry in found.entries for gene in read_genes(entry.get("genes"))], request)
    return suggested._replace(faults=suggested.faults + (_CUT_SHORT.format("first"),) * found.is_cut)


def second_prompt(suggested: Suggested) -> str:
    return definitions_for_chat(suggested.names, suggested.identifiers)


def read_exchange(request: ThemeRequest, first: str, second: str = "", assistant: str = "") -> Proposal:
    """Both replies as a proposal. A first reply with no themes needs no second."""
    suggested = read_proposal(request, first)
    themes, faults = list(suggested.themes), list(suggested.faults)
    exchanges = [Exchange(prompt=proposal_for_chat(request), reply=_encodable(first))]
    if themes:
        if first.strip() == second.strip():
            raise InputError("That is the first reply again. Give the reply to the second prompt.")
        exchanges.append(Exchange(prompt=second_prompt(suggested), reply=_encodable(second)))
        listed, notes = _definitions(_own_words(second, second_prompt(suggested), "second"), suggested.names)
        themes = [_defined(theme, listed.get(theme.name)) for theme in themes]
        faults += notes
    return Proposal(
        source="pasted",
        themes=tuple(themes),
        exchanges=tuple(exchanges),
        faults=tuple(faults),
        assistant=one_line(assistant, LONGEST_NAME),
    )


def can_follow(earlier: Proposal | None) -> bool:
    """Whether pasted themes may still be tried on a run that has had these."""
    return not _tested(earlier) or (
        earlier is not None and earlier.source == "pasted" and earlier.tries < MOST_TRIES
    )


def require_room(earlier: Proposal | None) -> None:
    if not can_follow(earlier):
        raise InputError(
            "No more themes can be tried on this run: each try is another chance of a false call. Test its "
            "themes on another experiment, from their GMT file."
        )


def after_earlier(earlier: Proposal | None, latest: Proposal) -> Proposal:
    """Themes that were tested on this split stay in the family, so that the correction counts every try."""
    require_room(earlier)
    if earlier is None or not (tested := _tested(earlier)):
        return latest
    if not (new := tuple(theme for theme in latest.themes if theme not in tested)):
        raise InputError("These replies hold no theme that has not been tested already.")
    return latest.model_copy(
        update={
            "themes": tested + new,
            "exchanges": earlier.exchanges + latest.exchanges,
            "assistant": " and ".join(dict.fromkeys(filter(None, [earlier.assistant, latest.assistant]))),
            "tries": earlier.tries + 1,
        }
    )


def _tested(proposal: Proposal | None) -> tuple[ProposedTheme, ...]:
    return tuple(theme for theme in proposal.themes if theme.genes) if proposal else ()


def _own_words(reply: str, prompt: str, which: str) -> str:
    """Without the prompt, which comes along when a whole chat is copied."""
    if len(reply) > LONGEST_REPLY:
        raise InputError(
            f"The {which} reply has over {LONGEST_REPLY:,} characters. Give that one reply alone."
        )
    text = _encodable(reply)
    for line in filter(None, prompt.splitlines()):
        text = text.replace(line, "")
    if not text.strip():
        problem = "is the prompt itself" if reply.strip() else "is empty"
        raise InputError(
            f"The {which} reply {problem}. Send the prompt to the assistant, and copy its answer."
        )
    return text


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _require_shown(cited: Sequence[str], request: ThemeRequest) -> None:
    shown = {gene.casefold() for genes in request.shown.values() for gene in genes}
    strangers = [gene for gene in cited if gene.casefold() not in shown and _SYMBOL.search(gene)]
    if len(strangers) >= max(_FEWEST_STRANGERS, _SHARE_OF_STRANGERS * len(cited)):
        raise InputError(
            f"The first reply cites {len(strangers)} genes that are not in the first prompt, such as "
            f"{', '.join(strangers[:3])}. It answers another prompt, or its chat has seen more of your list. "
            "Send the first prompt to a new chat."
        )


def _defined(theme: ProposedTheme, genes: tuple[str, ...] | None) -> ProposedTheme:
    return theme.model_copy(update={"failure": _NOT_LISTED} if genes is None else {"genes": genes})


def _definitions(text: str, names: Sequence[str]) -> tuple[dict[str, tuple[str, ...]], list[str]]:
    """Each name's genes, and what could not be read."""
    found, choices = find_entries(text), tuple(Pathway(name, name) for name in names)
    listed: dict[str, tuple[str, ...]] = {}
    others = []
    for entry in found.entries:
        written = one_line(entry.get("name"), LONGEST_NAME)
        if (name := match_pathway(written, choices)) and "genes" in entry:
            # A reply that was cut short may be followed by its continuation.
            listed[name] = read_genes([*listed.get(name, ()), *read_genes(entry["genes"])])
        elif written and not name:
            others.append(written)
    listed = listed or _under_headings(text, names)
    # An empty list says that a theme is unknown, unless the cut emptied it.
    listed = {name: genes for name, genes in listed.items() if genes or not found.is_cut}
    if not any(listed.values()):
        raise InputError(
            "No genes could be read in the second reply. It may be a refusal, or the themes' names may have "
            "changed. Ask the assistant to answer in the prompt's JSON form, with each name copied exactly."
        )
    faults = [_CUT_SHORT.format("second")] * found.is_cut
    faults += [f"“{name}” got no genes: {_NOT_LISTED}." for name in names if name not in listed]
    faults += [f"“{name}” is not a proposed theme, and was left out." for name in others[: len(names)]]
    return listed, faults


def _under_headings(text: str, names: Sequence[str]) -> dict[str, tuple[str, ...]]:
    """For a reply of names, each followed by lines that are mostly gene symbols."""
    longest_first = sorted(names, key=len, reverse=True)
    patterns = (r"[\W_]{0,5}".join(re.findall(r"[^\W_]+", name)) for name in longest_first)
    headings = list(re.finditer("|".join(rf"\b({pattern})\b" for pattern in patterns), text, re.IGNORECASE))
    listed: dict[str, tuple[str, ...]] = {}
    for heading, end in zip(headings, [*(later.start() for later in headings[1:]), len(text)], strict=False):
        lines = [_unnumbered(line) for line in _REMARK.sub(r"\1", text[heading.end() : end]).splitlines()]
        genes = [
            gene for line in lines if 2 * len(list(filter(_SYMBOL.search, line))) > len(line) for gene in line
        ]
        if len(genes) >= _SHORTEST_LIST:
            listed.setdefault(longest_first[(heading.lastindex or 1) - 1], read_genes(genes))
    return listed


def _unnumbered(line: str) -> list[str]:
    return [word for word in read_genes(line) if not word.strip("():").isdigit() and not word.endswith(":")]

"""What is asked of whoever proposes themes, and what comes back."""

from threading import Event
from typing import Literal, Protocol, runtime_checkable

from arise_core.documents import Frozen
from arise_core.oracles.protocol import Usage


class ThemeRequest(Frozen):
    """All that a proposer may see. The themes' test rests on its holding nothing about the other genes."""

    # By side, in alphabetical order.
    shown: dict[str, tuple[str, ...]]
    # The user's sentence on the experiment. It is for the proposal only, never for a definition.
    experiment: str = ""
    # Whether the genes are current human symbols, and not ids as the user wrote them.
    human_symbols: bool = True


class ProposedTheme(Frozen):
    name: str
    # With no side, the theme is tested on each, and pays for the choice.
    side: Literal["up", "down", "both", "all"] | None = None
    # The proposer's own words, and the shown genes that it cited.
    reasoning: str = ""
    supporting: tuple[str, ...] = ()
    # The genes listed for it, as they were written.
    genes: tuple[str, ...] = ()
    # Why there are none, when its definition failed.
    failure: str | None = None


class Exchange(Frozen):
    prompt: str
    reply: str
    usage: Usage = Usage()


class Proposal(Frozen):
    # The run's own model, replies pasted from a chat, or sets given in Python.
    source: Literal["model", "pasted", "given"]
    themes: tuple[ProposedTheme, ...] = ()
    exchanges: tuple[Exchange, ...] = ()
    # What could not be read, or got no answer. With any, an empty proposal does not mean "no theme".
    faults: tuple[str, ...] = ()
    # The chat that gave pasted replies, and how many proposals were tested on this split.
    assistant: str = ""
    tries: int = 1


@runtime_checkable
class Proposer(Protocol):
    def propose(self, request: ThemeRequest, stop: Event) -> Proposal:
        """Raises `OracleError` to pause the run, and `Stopped` soon after `stop` is set."""
        ...

"""What the loop asks of an oracle, and what it gets back."""

from collections.abc import Sequence
from dataclasses import dataclass
from threading import Event
from typing import NamedTuple, Protocol

from arise_core.documents import Frozen

MAX_NAMED = 5


class Pathway(NamedTuple):
    id: str
    name: str


@dataclass(frozen=True)
class Query:
    """Which of `choices` do these genes point to?

    `key` is unique within a run and the same when the run is repeated. It seeds a simulated answer and
    separates cache entries, so that one answer never stands for two queries.
    """

    genes: tuple[str, ...]
    choices: tuple[Pathway, ...]
    key: str


class Usage(Frozen):
    """What answers cost. A request that holds several queries is shared out among their answers."""

    calls: int = 0
    # All prompt tokens, those read from and written to the provider's prompt cache included.
    input_tokens: int = 0
    cached_input_tokens: int = 0
    cache_write_tokens: int = 0
    output_tokens: int = 0
    # The part of `tokens` that is an upper bound: requests whose reply never came, at their worst case.
    unconfirmed_tokens: int = 0
    # Answers served from disk, which add nothing to the other fields.
    reused_answers: int = 0

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __add__(self, other: "Usage") -> "Usage":
        if not any(vars(other).values()):
            return self
        return Usage(**{name: getattr(self, name) + getattr(other, name) for name in Usage.model_fields})


class Named(Frozen):
    """A pathway in an answer, by id, with the query genes cited for it."""

    pathway: str
    genes: tuple[str, ...] = ()


class Dropped(Frozen):
    """Parts of a reply that local validation removed."""

    unknown_pathways: int = 0
    duplicates: int = 0
    foreign_genes: int = 0


class Answer(Frozen):
    """A validated forward answer. With a `failure` it is no evidence for or against anything."""

    named: tuple[Named, ...] = ()
    failure: str | None = None
    dropped: Dropped = Dropped()
    usage: Usage = Usage()
    # The text sent for this query and the text that came back. Empty when no model was prompted.
    prompt: str = ""
    reply: str = ""


class ReverseAnswer(Frozen):
    """The genes that the oracle lists for a pathway, as it wrote them."""

    genes: tuple[str, ...] = ()
    failure: str | None = None
    usage: Usage = Usage()
    prompt: str = ""
    reply: str = ""


class OracleInfo(Frozen):
    name: str
    # Shown wherever results appear. It must say so when the oracle is no language model.
    label: str
    is_language_model: bool = False
    # It reads the very sets that the list test reads, so it can add no evidence and refuse nothing.
    is_lookup: bool = False
    # Whether it may know genes that the library lacks.
    extends_sets: bool = False
    # Rounds to draw at once, when the settings leave it open. Above 1 for a slow oracle.
    batch_size: int = 1


class Oracle(Protocol):
    """Answers come back in the order asked.

    Both methods raise `OracleError` to pause the run, and `Stopped` soon after `stop` is set. When the
    batch size is above 1, the loop may call them at the same time from two threads.
    """

    info: OracleInfo

    def forward(self, queries: Sequence[Query], stop: Event) -> list[Answer]: ...

    def reverse(self, pathways: Sequence[Pathway], size: int, stop: Event) -> list[ReverseAnswer]:
        """Up to `size` genes for each pathway. The list test rests on its never seeing the user's genes."""
        ...

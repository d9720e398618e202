"""From a model's text to validated answers. A server's promise to follow the schema is not relied on."""

import json
import re
from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, TypeAdapter, ValidationError, model_validator
from pydantic_core import from_json

from arise_core.oracles.language.matching import match_pathway
from arise_core.oracles.language.prompts import query_label
from arise_core.oracles.protocol import MAX_NAMED, Dropped, Named, Query

_THINKING = re.compile(r"^.*</think>", re.DOTALL)
_LONGEST_NAME = 1000
_LONGEST_GENE = 50
_Genes = Annotated[list[str], BeforeValidator(lambda got: _separate([got]) if isinstance(got, str) else got)]


class _Claim(BaseModel):
    pathway: str
    genes: _Genes = []

    @model_validator(mode="before")
    @classmethod
    def _bare_name(cls, claim: Any) -> Any:
        return {"pathway": claim} if isinstance(claim, str) else claim


class _GeneList(BaseModel):
    genes: _Genes


_CLAIMS = TypeAdapter(list[_Claim])


def split_forward(text: str, count: int) -> list[str | None]:
    """Each query's own part of a reply. One that is missing or malformed is None, never an empty answer."""
    content = json_object(text)
    parts: list[str | None] = []
    for position in range(count):
        try:
            claims = _CLAIMS.validate_python(content.get(query_label(position)))
            parts.append(_CLAIMS.dump_json(claims).decode())
        except ValidationError:
            parts.append(None)
    return parts


def read_forward(part: str, query: Query) -> tuple[tuple[Named, ...], Dropped]:
    asked = {gene.casefold(): gene for gene in query.genes} | {gene: gene for gene in query.genes}
    cited: dict[str, dict[str, None]] = {}
    unknown = duplicates = foreign = 0
    for claim in _CLAIMS.validate_json(part):
        pathway = match_pathway(claim.pathway[:_LONGEST_NAME], query.choices)
        if pathway is None:
            unknown += 1
        elif pathway in cited:
            duplicates += 1
        elif len(cited) < MAX_NAMED:
            written = claim.genes if asked.keys() >= set(claim.genes) else _separate(claim.genes)
            genes = [asked.get(gene) or asked.get(gene.casefold()) for gene in written]
            cited[pathway] = dict.fromkeys(filter(None, genes))
            foreign += genes.count(None)
            duplicates += len(genes) - genes.count(None) - len(cited[pathway])
    named = tuple(Named(pathway=pathway, genes=tuple(genes)) for pathway, genes in cited.items())
    return named, Dropped(unknown_pathways=unknown, duplicates=duplicates, foreign_genes=foreign)


def read_reverse(content: dict[str, Any], size: int) -> tuple[str, ...]:
    genes: dict[str, str] = {}
    for gene in _separate(_GeneList.model_validate(content).genes):
        if len(gene) <= _LONGEST_GENE:
            genes.setdefault(gene.casefold(), gene)
    return tuple(genes.values())[:size]


def _separate(strings: Iterable[str]) -> list[str]:
    """Some models put several genes in one string."""
    return [gene for text in strings for gene in re.findall(r"[^,;\s]+", text)]


def json_object(text: str) -> dict[str, Any]:
    """The object in a reply, which may come after some thinking, inside a code fence or before a remark."""
    text = _THINKING.sub("", text)
    try:
        text = text[text.index("{") :]
        _, end = json.JSONDecoder().raw_decode(text)
        # Unlike the first parser, this one rejects text that cannot be encoded again.
        return {key.lower(): value for key, value in from_json(text[:end]).items()}
    except (ValueError, RecursionError):
        return {}

"""The themes in a chat's reply, which may be JSON only by intention once it has been copied and pasted."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

# What chats write in place of the keys that they were asked for.
_KEYS = {
    "name": "name", "theme": "name", "title": "name", "theme name": "name",
    "side": "side", "direction": "side",
    "explanation": "explanation", "reasoning": "explanation", "reason": "explanation", "why": "explanation",
    "genes": "genes", "supporting genes": "genes", "supporting": "genes",
    "identifiers": "identifiers",
}  # fmt: skip
_QUOTES = "\"'“”‘’„«»"
_WORDS = "|".join(key.replace(" ", "[ _]") for key in _KEYS)
# A key is in quotes, or follows a brace, or opens a line as in Markdown and YAML.
_KEY = re.compile(
    rf"(?:[{_QUOTES}]|\{{\s{{0,40}}|^[-*#>•\d.) \t]{{0,40}})({_WORDS})(?: \d+)?[{_QUOTES}*]{{0,2}} ?:\**",
    re.IGNORECASE | re.MULTILINE,
)
_NO_THEMES = re.compile(rf"(?:themes[{_QUOTES}]?\s*:\s*|^)\[\s*\]", re.IGNORECASE | re.MULTILINE)
# A brace, the end of a block, or a key that was not asked for.
_END_OF_VALUE = re.compile(rf"\}}|\n[ \t]*\n|```|\n#|,\s*[{_QUOTES}]\w+[{_QUOTES}]:")
# What copying adds: marks of no width, an e-mail's quoting, comments, and a blank line inside an array.
_DEBRIS = re.compile(
    rf"[\u200b-\u200d\u2060\ufeff]|^(?:> ?)+|(?<=[,\[{_QUOTES}]) +//.*|(?<=[,\[])\n(?=\n)", re.MULTILINE
)
# A heading or a bold line names a theme when one of its other keys comes next.
_HEADING = re.compile(
    rf"^(?:#+ |(?=\*\*))(?:\*\*)?(?:\d+[.)] )?(?!{_WORDS})([^\n:]+)(?=\n[-*•\s]{{0,40}}"
    rf"(?:{'|'.join(key for key, field in _KEYS.items() if field != 'name')})\**:)",
    re.IGNORECASE | re.MULTILINE,
)
_QUOTED = re.compile(rf"[{_QUOTES}](.*?)[{_QUOTES}](?:,|\s*\Z)")
_NUMBERING = re.compile(r"^[ \t]*\d+[.)] ", re.MULTILINE)
_MOST_STARTS = 50


class Found(NamedTuple):
    entries: list[dict[str, Any]]
    identifiers: str
    # The reply says in the asked form that there are no themes.
    says_none: bool
    is_cut: bool


def find_entries(text: str) -> Found:
    text = text.rpartition("</think>")[2].replace("\r\n", "\n").replace("\xa0", " ")
    text = _DEBRIS.sub("", text)
    is_cut = text.count("{") > text.count("}")
    entries = list(_by_rows(text)) or list(
        _by_keys(_HEADING.sub(r"name: \1", _NUMBERING.sub("", text)), is_cut)
    )
    exact = [entry for value in _json_values(text) for entry in _objects(value)]
    # Valid JSON is read as such, unless that would lose a theme whose own JSON is broken. A name with nothing
    # else is the prose around it.
    loose = [entry for entry in entries if len(entry) > 1 or is_cut or not exact]
    if _named(exact) >= _named(loose):
        entries = exact + [entry for entry in entries if entry.keys() == {"identifiers"}]
    identifiers = next((entry["identifiers"] for entry in entries if "identifiers" in entry), "")
    themes = [entry for entry in entries if entry.keys() - {"identifiers"}]
    return Found(themes, identifiers, bool(_NO_THEMES.search(text)), is_cut)


def _named(entries: list[dict[str, Any]]) -> int:
    return sum("name" in entry for entry in entries)


def _json_values(text: str) -> Iterator[object]:
    end = 0
    for _ in range(_MOST_STARTS):
        if (start := text.find("{", end)) < 0:
            return
        try:
            value, end = json.JSONDecoder(strict=False).raw_decode(text, start)
            yield value
        except (ValueError, RecursionError):
            end = start + 1


def _objects(value: object) -> Iterator[dict[str, Any]]:
    waiting = [value]
    while waiting:
        if isinstance(item := waiting.pop(), list):
            waiting += reversed(item)
        elif isinstance(item, dict):
            fields = {key.casefold().replace("_", " "): part for key, part in item.items()}
            if entry := {_KEYS[key]: part for key, part in fields.items() if key in _KEYS}:
                yield entry
            waiting += reversed([part for key, part in fields.items() if key not in _KEYS])


def _by_rows(text: str) -> Iterator[dict[str, Any]]:
    """A table whose head has the keys, in Markdown or copied with tabs."""
    head: list[str | None] = []
    for line in text.splitlines():
        cells = [cell.strip(" *") for cell in re.split(r"[|\t]", line.strip(" |"))]
        if "name" in (keys := [_KEYS.get(cell.casefold()) for cell in cells]) and len(keys) > 1:
            head = keys
        elif len(cells) == len(head) and any(map(str.isalnum, line)):
            yield {key: cell for key, cell in zip(head, cells, strict=True) if key}


def _by_keys(text: str, is_cut: bool) -> Iterator[dict[str, Any]]:
    """A value runs up to the next key, whatever its quotes. A theme ends at a brace or a repeated key."""
    entry: dict[str, Any] = {}
    _, *parts = _KEY.split(text)
    for place in range(0, len(parts), 2):
        key, rest = _KEYS[parts[place].casefold().replace("_", " ")], parts[place + 1].lstrip()
        # Only genes come as an array. A sentence may hold "[1]".
        value, *after = _END_OF_VALUE.split(rest.replace("]", "}") if key == "genes" else rest, maxsplit=1)
        if is_cut and not after and place == len(parts) - 2:
            value = _before_the_cut(key, value)
        value = value.strip(f"{_QUOTES},*[{{ \t\n")
        if key == "identifiers":
            yield {key: re.split(f"[{_QUOTES}\n]", value)[0]}
            continue
        if key in entry:
            yield entry
            entry = {}
        entry[key] = value
        if "}" in rest:
            yield entry
            entry = {}
    if entry:
        yield entry


def _before_the_cut(key: str, value: str) -> str:
    """Half a name is none, and the last gene may be the start of another: IL1 for IL1R2."""
    if whole := _QUOTED.match(value):
        return whole[1]
    return {"genes": re.sub(r"[\w.-]{1,50}\Z", "", value), "explanation": f"{value}…"}.get(key, "")

"""Words for up and down, in cells, in headings and in the names of sheets."""

import re
from collections.abc import Sequence

_REGULATED = r"(?:[ _.-]?(?:regulated|regulation|reg))?"
_UP = rf"(?:sig\w*[ _.-]?)?(?:up{_REGULATED}|increased?|induced|higher|over[ -]?expressed|[↑▲])"
_PLAIN_DOWN = rf"(?<!knock.)(?<!pull.)down{_REGULATED}(?!.{{1,3}}syndrome)"
_DOWN = rf"(?:sig\w*[ _.-]?)?(?:{_PLAIN_DOWN}|dn|decreased?|[sr][ue]p?pressed|lower|under[ -]?expressed|[↓▼])"
# Not "DN" or "lower", which may be a cell type or a tissue.
_SURELY_DOWN = re.compile(
    rf"(?i)(?<![^\W_])(?:{_PLAIN_DOWN}|(?:fold|%).?(?:decrease|repression|reduction|inhibition))(?![^\W_])"
)
_ALONE = [re.compile(pattern, re.IGNORECASE) for pattern in (_UP, _DOWN)]
_IN_PHRASE = [re.compile(rf"(?<![^\W_])(?:{pattern})(?![^\W_])", re.IGNORECASE) for pattern in (_UP, _DOWN)]


def direction_in(phrase: str) -> int:
    """1 for "Upregulated genes", -1 for "Down in KO", and 0 for a phrase with neither or both."""
    up, down = (bool(pattern.search(phrase[:200])) for pattern in _IN_PHRASE)
    return up - down


def says_down(title: str) -> bool:
    """Whether a title says that all genes under it go down, as "Downregulated" and "Fold decrease" do."""
    return bool(_SURELY_DOWN.search(title[:200])) and not _IN_PHRASE[0].search(title[:200])


def direction_of(word: str) -> int:
    """As `direction_in`, for a cell that holds nothing else."""
    return bool(_ALONE[0].fullmatch(word)) - bool(_ALONE[1].fullmatch(word))


def paired_by_direction(names: Sequence[str]) -> dict[str, tuple[str, ...]]:
    """Each name alone, except that "KO up" and "KO down" are joined, up first, as "KO up + KO down"."""
    by_rest: dict[tuple[str, int], str] = {}
    for name in names:
        spaced = re.sub(
            r"(?<=[a-z\d])(?=Up|Down|UP|DOWN)|(?<=^up|^Up)(?=[A-Z]|genes)|(?<=^[Dd]own)(?=[A-Z]|genes)",
            " ",
            name,
        )
        if direction := direction_in(spaced):
            rest = _IN_PHRASE[direction < 0].sub("", spaced).lower()
            # "Up (212)" and "Down (180)" give their sizes, and "S1A" and "S1B" their places.
            rest = re.sub(r"\((?:n ?= ?)?\d+\)|^(?:table ?)?s\d+[a-z]?(?![^\W_])", "", rest)
            by_rest.setdefault((" ".join(re.findall(r"[^\W_]+", rest)), direction), name)
    pairs = [
        (up, by_rest[rest, -1]) for (rest, way), up in by_rest.items() if way > 0 and (rest, -1) in by_rest
    ]
    pair_of = {name: pair for pair in pairs for name in pair}
    return {" + ".join(parts): parts for parts in (pair_of.get(name, (name,)) for name in names)}

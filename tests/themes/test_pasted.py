"""Replies as people paste them from a chat."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arise_core.errors import InputError
from arise_core.oracles.proposals import ThemeRequest
from arise_core.oracles.themes import pasted
from arise_core.oracles.themes.prompts import proposal_for_chat

REQUEST = ThemeRequest(
    shown={"up": ("CA9", "FKBP5", "PER1", "VEGFA"), "down": ("HLA-DRA", "IL6")}, experiment="Zebra liver"
)
STEROID, IMMUNE = "Glucocorticoid receptor targets", "NF-kB targets (inflammation)"
THEMES = [
    {"name": STEROID, "side": "up", "explanation": "Classic targets, such as PER1.", "genes": "FKBP5 PER1"},
    {"name": IMMUNE, "side": "down", "explanation": "They fell.", "genes": ["IL6", "HLA-DRA"]},
]
GENES = {STEROID: ("FKBP5", "TSC22D3", "C1orf43", "KLF15"), IMMUNE: ("IL6", "CXCL8", "HLA-DRA", "IL1R2")}
FIRST = json.dumps({"themes": THEMES}, indent=2)
SECOND = json.dumps({"themes": [{"name": name, "genes": " ".join(genes)} for name, genes in GENES.items()]})


def curly(text):
    return "".join(part + "“”"[number % 2] for number, part in enumerate(text.split('"')))[:-1]


DISGUISES = {
    "as it is": lambda text: text,
    "in a fence, with prose": lambda text: f"Sure {{see below}}!\n```json\n{text}\n```\nNeed more?",
    "curly quotes": curly,
    "single quotes": lambda text: text.replace('"', "'"),
    "trailing commas": lambda text: text.replace("}", ",}"),
    "after thinking": lambda text: f'<think>{{"name": "Draft", "genes": "A B"}}</think>{text}',
    "Windows line ends and hard spaces": lambda text: text.replace("\n", "\r\n").replace("  ", "\xa0\xa0"),
    "a bare array": lambda text: text[text.index("[") : text.rindex("]") + 1],
    "a key that was not asked for": lambda text: curly(text.replace('"genes"', '"sure": "yes", "genes"')),
    "quoted in an e-mail": lambda text: "> " + text.replace("\n", "\n> "),
    "marks of no width": lambda text: text.replace(": ", ":\u200b "),
    "double spaced": lambda text: curly(json.dumps(json.loads(text), indent=1)).replace("\n", "\n\n"),
    "comments": lambda text: text.replace('", ', '", // the best known\n').replace('",\n', '", // so\n'),
    "typeset dashes": lambda text: text.replace("HLA-", "HLA\u2013"),
    "after prose with a key in it": lambda text: f"Theme: it looks like a steroid.\n\n{text}",
    "other keys": lambda text: text.replace('"name"', '"Theme"').replace('"explanation"', '"reasoning"'),
}


def summary(proposal):
    return [(t.name, t.side, t.reasoning, t.supporting, t.genes) for t in proposal.themes]


EXPECTED = [
    (STEROID, "up", "Classic targets, such as PER1.", ("FKBP5", "PER1"), GENES[STEROID]),
    (IMMUNE, "down", "They fell.", ("IL6", "HLA-DRA"), GENES[IMMUNE]),
]


@pytest.mark.parametrize("disguise", DISGUISES.values(), ids=DISGUISES)
def test_a_reply_reads_the_same_however_it_was_pasted(disguise):
    proposal = pasted.read_exchange(REQUEST, disguise(FIRST), disguise(SECOND))
    assert summary(proposal) == EXPECTED and not proposal.faults


def test_a_whole_chat_may_be_pasted_with_its_prompts():
    first = f"You said:\n{proposal_for_chat(REQUEST)}\nAssistant said:\n{FIRST}"
    second = f"{pasted.second_prompt(pasted.read_proposal(REQUEST, first))}\n{SECOND}"
    assert summary(pasted.read_exchange(REQUEST, first, second)) == EXPECTED


def test_markdown_in_place_of_json_is_read():
    first = (
        f"Here are two.\n\n1. **Name:** {STEROID}\n   - **Side:** Up-regulated\n"
        "   - **Explanation:** Classic targets, such as PER1.\n   - **Genes:** FKBP5, PER1\n\n"
        f"2. **Name:** {IMMUNE}\n   - **Explanation:** They fell.\n   - **Genes:** *IL6*, *HLA-DRA*\n\nMore?"
    )
    second = "".join(
        f"### {name}\nThese are typical:\n{', '.join(genes)}.\n\n" for name, genes in GENES.items()
    )
    assert summary(pasted.read_exchange(REQUEST, first, second)) == EXPECTED


@pytest.mark.parametrize(
    ("head", "row"),
    [
        ("| Theme | Side | Why | Genes |\n|---|---|---|---|\n", "| **{}** | {} | {} | {} |\n"),
        ("Theme\tSide\tWhy\tGenes\n", "{}\t{}\t{}\t{}\n"),
        ("# Themes\n\n", "## 1. {}\n**Side:** {}\n**Why:** {}\n**Genes:** {}\n\n"),
        ("", "**{}**\n- Side: {}\n- Why: {}\n- Genes: {}\n\n"),
    ],
)
def test_a_table_or_headings_in_place_of_json_are_read(head, row):
    first = head + "".join(row.format(*theme[:3], ", ".join(theme[3])) for theme in EXPECTED)
    assert summary(pasted.read_exchange(REQUEST, first, SECOND)) == EXPECTED


def test_brackets_in_a_sentence_do_not_end_it():
    first = curly(FIRST.replace("They fell.", "They fell [1], all."))
    assert pasted.read_proposal(REQUEST, first).themes[1].reasoning == "They fell [1], all."


@pytest.mark.parametrize(
    "second",
    [
        SECOND.replace("NF-kB", "NF-κB"),
        json.dumps(
            [{"name": name, "genes": [{"symbol": g} for g in genes]} for name, genes in GENES.items()]
        ),
        "".join(
            f"{name}\n" + "".join(f"- {g}: a known target\n" for g in genes) for name, genes in GENES.items()
        ),
        json.dumps(GENES),
        "\n".join(f"{name.upper()}: {' '.join(genes)}" for name, genes in GENES.items()),
        "\n".join(
            f"Theme: {name}\nGenes:\n" + "\n".join(f"{n}. {g}" for n, g in enumerate(genes, 1))
            for name, genes in GENES.items()
        ),
    ],
)
def test_genes_are_found_under_their_themes_name(second):
    assert summary(pasted.read_exchange(REQUEST, FIRST, second)) == EXPECTED


def test_a_second_reply_cut_short_keeps_its_whole_genes_and_says_so():
    proposal = pasted.read_exchange(REQUEST, FIRST, SECOND[: SECOND.index("IL1R2") + 3])
    assert [theme.genes for theme in proposal.themes] == [GENES[STEROID], GENES[IMMUNE][:3]]
    assert "cut short" in proposal.faults[0]


def test_no_cut_invents_a_name_or_a_gene():
    for end in range(FIRST.index("side"), len(FIRST)):
        suggested = pasted.read_proposal(REQUEST, FIRST[:end])
        assert suggested.names in ([STEROID], [STEROID, IMMUNE]) and "cut short" in suggested.faults[-1]
    for end in range(SECOND.index("TSC22D3"), len(SECOND)):
        for theme in pasted.read_exchange(REQUEST, FIRST, SECOND[:end]).themes:
            assert theme.genes == GENES[theme.name][: len(theme.genes)] and (theme.genes or theme.failure)


def test_one_broken_theme_does_not_cost_the_others():
    first = FIRST.replace("such as PER1", 'the "usual" ones').replace("]\n}", ', {"side": "up"}]}')
    suggested = pasted.read_proposal(REQUEST, first)
    assert suggested.names == [STEROID, IMMUNE] and '"usual"' in suggested.themes[0].reasoning
    assert suggested.faults == ("1 theme in the reply had no name that could be read.",)


def test_a_theme_that_the_second_reply_renames_is_not_guessed_at():
    proposal = pasted.read_exchange(REQUEST, FIRST, SECOND.replace(IMMUNE, "Cytokines"))
    assert proposal.themes[0].genes and proposal.themes[1].failure and not proposal.themes[1].genes
    assert IMMUNE in proposal.faults[0] and "Cytokines" in proposal.faults[1]


def test_the_second_prompt_holds_the_names_and_nothing_else_of_the_first():
    prompt = pasted.second_prompt(pasted.read_proposal(REQUEST, FIRST))
    assert STEROID in prompt and IMMUNE in prompt and "HGNC" in prompt
    assert not any(word in prompt for word in ("Zebra", "Classic", '"up"', *REQUEST.shown["up"]))


@pytest.mark.parametrize("disguise", [str, curly])
def test_ids_as_written_are_asked_for_in_the_species_own_symbols(disguise):
    request = REQUEST.model_copy(update={"human_symbols": False})
    first = disguise(json.dumps({"identifiers": "Arabidopsis AGI codes", "themes": THEMES}))
    prompt = pasted.second_prompt(pasted.read_proposal(request, first))
    assert '"Arabidopsis AGI codes"' in prompt and "HGNC" not in prompt + proposal_for_chat(request)


@pytest.mark.parametrize("reply", [curly('I see nothing. {"themes": [ ]}'), "Nothing.\n```json\n[]\n```"])
def test_only_an_empty_array_means_no_theme(reply):
    proposal = pasted.read_exchange(REQUEST, reply)
    assert not proposal.themes and not proposal.faults


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        ("I can't help with that.", SECOND, "No theme could be read"),
        ('{"themes": [', SECOND, "No theme could be read"),
        (" ", SECOND, "is empty"),
        (proposal_for_chat(REQUEST), SECOND, "prompt itself"),
        ("{" * 200_000, SECOND, "over 100,000 characters"),
        (SECOND, FIRST, "not in the first prompt"),
        (FIRST, FIRST, "first reply again"),
        (FIRST, f"I cannot list genes for {STEROID}, I am sorry.", "No genes could be read"),
    ],
    ids=range(8),
)
def test_what_cannot_be_read_is_refused_with_its_cause(first, second, message):
    with pytest.raises(InputError, match=message):
        pasted.read_exchange(REQUEST, first, second)


def test_a_further_try_keeps_the_earlier_themes_in_the_family():
    def attempt(number):
        return pasted.read_exchange(REQUEST, FIRST, SECOND.replace("KLF15", f"KLF{number}"))

    proposal = attempt(1)
    with pytest.raises(InputError, match="tested already"):
        pasted.after_earlier(proposal, attempt(1))
    for number in range(2, pasted.MOST_TRIES + 1):
        proposal = pasted.after_earlier(proposal, attempt(number))
    assert (proposal.tries, len(proposal.themes), len(proposal.exchanges)) == (5, 6, 10)
    with pytest.raises(InputError, match="No more themes"):
        pasted.after_earlier(proposal, attempt(9))


_PIECES = st.sampled_from(
    [*'{}[]",:\n\ud800\x00', '"name":', '"genes":', '"themes":', "null", "7", STEROID, "IL6 "]
)


@settings(max_examples=80)
@given(st.lists(_PIECES, max_size=30).map("".join))
def test_any_text_gives_a_proposal_that_can_be_saved_or_a_message(text):
    for replies in ((text, SECOND), (FIRST, text)):
        try:
            assert pasted.read_exchange(REQUEST, *replies).model_dump_json()
        except InputError as error:
            assert "reply" in str(error)

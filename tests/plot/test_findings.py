from arise_core.cli.terminal import print_summary
from arise_core.plot.layout import label
from arise_core.text import findings
from arise_core.text.calls import by_direction
from arise_core.text.classical import comparison_summary
from arise_core.text.labels import shorten
from arise_core.text.paragraph import results_paragraph
from arise_core.text.shares import percents_apart, whole_percent
from tests.plot import small_runs


def test_labels_are_short_escaped_and_keep_the_ending():
    assert label("<b>A & B</b>") == "&lt;b&gt;A &amp; B&lt;/b&gt;"
    first, second = (shorten(f"Regulation of {'very ' * 30}long process {n}", 40) for n in "12")
    assert first != second
    assert len(first) <= 40
    assert [len(line) <= 20 for line in label("word " * 50, 20, 3).split("<br>")] == [True] * 3


def test_the_headline_and_the_paragraph_are_the_hand_count():
    run = small_runs.planted()
    assert findings.summary(run) == "2 pathways explain 38% of your 120 genes, and 45 of the strongest 100."
    text = results_paragraph(run)
    for words in (
        "120 genes (adjusted p < 0.05), 60 higher and 60 lower in treated versus control",
        "Of 12 pathways tested, 3 were significant (q ≤ 0.05). ARISE selected 2",
        f"lower in treated were enriched for “{small_runs.FORMULA}” (20 of 35 genes, including <b>G1</b>, G3",
        "contained 45 of the 120 genes (38%)",
        "unexplained genes were G41, G43, G45, G47 and G49.",
    ):
        assert words in text
    assert "strongest" not in results_paragraph(small_runs.plain())


def test_a_list_that_is_little_explained_says_so():
    run = small_runs.on_sets({"Few": [*small_runs.UP[:12]], "None": small_runs.GENES[500:520]})
    assert findings.summary(run).startswith("The library explains little of this list: 1 pathway holds 10%")
    assert "No pathway was called for the genes lower in treated" in results_paragraph(run)


def test_no_call_yet_and_a_failure_are_not_the_same_as_nothing_enriched():
    assert findings.summary(small_runs.nothing()).startswith("Nothing is enriched:")
    waiting = findings.summary(small_runs.unstarted())
    assert waiting == "3 pathways are significant in your list, and none is called yet."
    failed = small_runs.unanswered()
    assert findings.summary(failed).startswith("This result is incomplete")
    assert "no usable answer" in results_paragraph(failed)
    assert "Accept it" not in str(findings.next_steps(failed))


def test_a_covered_pathway_sits_under_its_call():
    up, down = by_direction(small_runs.planted())
    assert (up.title, up.genes, down.title) == ("Higher in treated", 60, "Lower in treated")
    assert [(call.genes, [row.pathway for row in call.covered]) for call in up.calls + down.calls] == [
        (small_runs.UP, ["PART"]),
        (small_runs.DOWN, []),
    ]


def test_rounding_never_changes_what_a_share_says():
    assert [whole_percent(share) for share in (0.004, 0.996, 1)] == ["under 1%", "over 99%", "100%"]
    assert percents_apart(0.01204, 0.01201) == ("1.204%", "1.201%")


def test_the_terminal_tells_the_explanation_and_keeps_long_names_apart(capsys):
    early, late = (
        f"Response of {'very ' * 8}{when} and {'rather ' * 8}long name" for when in ("early", "late")
    )
    print_summary(small_runs.on_sets({early: small_runs.UP, late: small_runs.DOWN}))
    printed = capsys.readouterr().out
    places = [
        printed.index(words) for words in ("38%", "Higher in", "25 of 25", "early", "Lower in", "late ")
    ]
    assert places == sorted(places)
    assert "Unexplained: 75 of the genes. The strongest: G41, G43" in printed


def test_a_near_miss_has_genes_in_the_list():
    assert findings.nearest_misses(small_runs.nothing())["pathway"].tolist() == ["NEAR"]


def test_the_comparison_accounts_for_every_classical_hit():
    assert comparison_summary(small_runs.planted()).startswith(
        "A classical test lists 3 pathways. ARISE calls 2 of them and groups 1 under a call. It adds"
    )

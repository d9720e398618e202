from arise_core.plot.classical import comparison_summary
from arise_core.plot.layout import label, shorten
from arise_core.results.run import Run
from arise_core.text import findings
from tests.plot import small_runs


def test_labels_are_short_escaped_and_keep_the_ending():
    assert label("<b>A & B</b>") == "&lt;b&gt;A &amp; B&lt;/b&gt;"
    first, second = (shorten(f"Regulation of {'very ' * 30}long process {n}", 40) for n in "12")
    assert first != second
    assert len(first) <= 40
    assert [len(line) <= 20 for line in label("word " * 50, 20, 3).split("<br>")] == [True] * 3


def test_the_summary_counts_calls_and_names_the_condition():
    sentence = findings.summary(small_runs.planted())
    assert sentence.startswith("2 of 12 pathways are enriched")
    assert "(higher in treated)" in sentence
    assert "(lower in treated)" in sentence
    assert "(up)" not in findings.summary(small_runs.plain())


def test_the_summary_names_the_leader_of_each_side():
    run = Run(small_runs.planted().study, small_runs.planted().rounds)
    five = run.results.head(5).assign(status="enriched", name=[*"ABCDE"], direction=["up"] * 4 + ["down"])
    run.__dict__["_table"] = five
    assert findings.summary(run).endswith("“A” and “B” (each higher in treated), and “E” (lower in treated).")


def test_no_call_yet_is_not_the_same_as_nothing_enriched():
    assert findings.summary(small_runs.nothing()).startswith("Nothing is enriched:")
    waiting = findings.summary(small_runs.unstarted())
    assert waiting == "3 pathways are significant in your list, but the oracle has confirmed none yet."


def test_a_covered_pathway_sits_under_its_call():
    rows = findings.grouped(small_runs.planted().results)
    order = rows["pathway"].tolist()
    assert order[order.index("UP") + 1] == "PART"
    assert rows.loc[rows["nested"], "pathway"].tolist() == ["PART"]
    assert len(order) == 12


def test_a_covered_pathway_without_its_call_is_not_indented():
    results = small_runs.planted().results
    assert not findings.grouped(results[results["pathway"] != "UP"])["nested"].any()


def test_a_near_miss_has_genes_in_the_list():
    assert findings.nearest_misses(small_runs.nothing())["pathway"].tolist() == ["NEAR"]


def test_the_comparison_accounts_for_every_classical_hit():
    assert comparison_summary(small_runs.planted()).startswith(
        "A classical test lists 3 pathways. ARISE calls 2 of them and groups 1 under a call. It adds"
    )

import io
from xml.etree import ElementTree

import pandas as pd
from playwright.sync_api import expect

from arise_core.exports.tables import results_tsv
from tests.plot import small_runs
from tests.plot.small_runs import FORMULA, MARKUP


def download(page, button):
    with page.expect_download() as started:
        page.get_by_role("button", name=button).first.click()
    return started.value.path().read_bytes()


def assert_markup_is_inert(page):
    assert page.evaluate("window.pwned") is None
    assert page.locator('img[src="x"], a[href*="x.invalid"], u').count() == 0


def open_file(page, path, content):
    path.write_bytes(content)
    errors, requests = [], []
    tab = page.context.new_page()
    tab.on("pageerror", lambda error: errors.append(error))
    tab.on("request", lambda request: requests.append(request.url))
    tab.goto(path.as_uri())
    assert (errors, requests) == ([], [path.as_uri()])
    return tab


def test_names_stay_text_and_the_table_is_kept_and_downloaded_as_shown(server, page, tmp_path):
    run = small_runs.hostile()
    page.goto(f"{server.url}/results?run={server.add_run(run)}")
    expect(page.locator(".side header").first).to_contain_text("Higher in <u>treated</u>")
    expect(page.locator(".annotation", has_text="<img src=x")).to_be_visible()
    page.locator(".call", has_text="onerror").locator(".fold").click()
    expect(page.get_by_role("link", name="Part of up")).to_be_visible()
    assert_markup_is_inert(page)

    page.get_by_role("button", name="Download", exact=False).first.click()
    assert download(page, "Table (TSV)") == results_tsv(run)
    assert FORMULA in set(pd.read_excel(io.BytesIO(download(page, "Excel")), engine="calamine")["name"])
    report, network = download(page, "Report"), download(page, "Network (HTML)")
    page.keyboard.press("Escape")

    page.get_by_role("tab", name="Dot plot").click()
    expect(page.locator(".ytick", has_text="<img src=x")).to_be_visible()
    assert "<img src=x" in "".join(ElementTree.fromstring(download(page, "SVG")).itertext())
    assert download(page, "PNG").startswith(b"\x89PNG")
    assert_markup_is_inert(page)

    page.get_by_role("tab", name="All pathways").click()
    page.get_by_placeholder("Search pathways").fill("G10")
    names = page.locator(".pathways td:first-child")
    expect(names).to_have_text([MARKUP, "Part of up"])
    page.get_by_role("button", name="q-value").click()
    page.get_by_role("button", name="q-value ▲").click()
    expect(names).to_have_text(["Part of up", MARKUP])
    saved = pd.read_csv(io.BytesIO(download(page, "These 2 rows")), sep="\t")
    assert saved["pathway"].tolist() == ["PART", "UP"]
    names.last.get_by_role("link").click()
    expect(page.get_by_role("heading", name="is enriched")).to_contain_text("<img src=x onerror=")
    assert "pathway=UP" in page.url
    page.get_by_role("tab", name="Queries").click()
    expect(page.get_by_text("there is no prompt").first).to_be_visible()
    assert_markup_is_inert(page)
    page.get_by_role("button", name="Results").click()
    expect(names).to_have_text(["Part of up", MARKUP])
    names.first.get_by_role("link").click()
    page.get_by_role("heading", name="covered by a call").wait_for()
    page.go_back()
    expect(page.get_by_placeholder("Search pathways")).to_have_value("G10")

    tab = open_file(page, tmp_path / "report.html", report)
    expect(tab.locator(".js-plotly-plot")).to_have_count(5)
    expect(tab.locator("#significant td summary", has_text="onerror")).to_have_text(MARKUP)
    assert download(tab, "Save PNG").startswith(b"\x89PNG")
    assert_markup_is_inert(tab)

    tab = open_file(page, tmp_path / "network.html", network)
    node = tab.evaluate(
        "network.canvasToDOM(network.getPosition(nodes.get().find(n => n.title[0] == '<').id))"
    )
    tab.locator("#network canvas").hover(position=node)
    expect(tab.locator(".vis-tooltip")).to_contain_text(MARKUP)
    assert_markup_is_inert(tab)

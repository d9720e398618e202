"""The pages together, on a real server."""

import sys
from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from arise_core import load_run
from arise_core.storage.store import RunStore
from tests.browser.harness import Server, Visitor, finished_badge, run_example, run_to_the_end
from tests.dashboard.tables import PLANTED, csv, lasting_loop, planted_loop, planted_table

MARKUP = "<b>x</b> **a** $x$ :smile: :material/home: :red[a] ![i](/a.png) www.a.invalid -> a_b_c &amp; `c`"


def run_id(page):
    return parse_qs(urlsplit(page.url).query)["run"][0]


def saved(server, page):
    return RunStore(server.home / "runs").open(run_id(page))[0]


def menu(page, name):
    page.get_by_test_id("stHeader").get_by_role("link", name=name).click()


def upload(page, name, table):
    file = {"name": name, "mimeType": "text/csv", "buffer": csv(table)}
    page.locator("[class*=st-key-data-file] input[type=file]").set_input_files(file)
    expect(page.get_by_role("heading", name=name)).to_be_visible()


def start(page):
    page.get_by_role("button", name="Start the run").first.click()
    page.wait_for_url("**/run?run=*")


def test_from_upload_to_explanation_and_download_while_another_tab_has_other_data(server, visitor, page):
    other = visitor.new_tab()
    for tab, name, pathway in [(page, "mine.csv", PLANTED), (other, "other.csv", "HALLMARK_MYOGENESIS")]:
        tab.goto(server.url)
        upload(tab, name, planted_table(pathway))
    page.get_by_label("Up means higher in").fill("low oxygen")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Higher in low oxygen (60)")).to_be_visible()
    start(page)
    start(other)
    for tab, name, pathway in [(page, "mine.csv", "Hypoxia"), (other, "other.csv", "Myogenesis")]:
        tab.get_by_role("button", name="See the results").click()
        expect(tab.get_by_role("link", name=pathway).first).to_be_visible()
        expect(tab.get_by_text(name).first).to_be_visible()
    other.close()

    menu(page, "Explain")
    page.wait_for_url(f"**/explain?*pathway={PLANTED}*")
    expect(page.get_by_text("higher in low oxygen").first).to_be_visible()
    menu(page, "Data")
    expect(page.get_by_label("Up means higher in")).to_have_value("low oxygen")
    page.get_by_text("Saved runs").click()
    with page.expect_download() as download:
        page.locator(f".st-key-saved-Download-{run_id(page)} button").click()
    assert load_run(download.value.path()).results.equals(saved(server, page).results)


def test_every_page_opens_cold_and_shows_markup_as_text(server, page):
    run = planted_loop().finish()
    marked = replace(run, study=replace(run.study, genes=replace(run.study.genes, source=MARKUP)))
    query = f"?run={server.add_run(marked)}"
    for address, title in [("", "Data"), ("run", "Run"), ("results", "Results"), ("explain", "Explain")]:
        page.goto(f"{server.url}/{address}{query}")
        shown = page.get_by_test_id("stMain").locator("p", has_text="a_b_c").first
        assert MARKUP in shown.inner_text().replace("\u2060", "")
        assert shown.locator("a, img, code").count() == 0
        expect(page).to_have_title(f"{title} · ARISE")
    page.goto(f"{server.url}/learn")
    expect(page.locator(".st-key-learn-next")).to_be_visible()


def test_a_reload_and_a_killed_server_lose_nothing(tmp_path, page):
    loop = lasting_loop(24)
    with Server(tmp_path) as server:
        page.goto(f"{server.url}/run?run={server.add_run(loop.run)}")
        page.get_by_text("Slow", exact=True).click()
        page.locator(".st-key-run-play button").click()
        pause = page.locator(".st-key-run-pause button")
        pause.wait_for()
        page.reload()
        pause.wait_for()
        server.kill()
        assert 0 < len(saved(server, page).rounds) < len(loop.finish().rounds)

        server.start()
        page.reload()
        run_to_the_end(page)
        expect(finished_badge(page)).to_be_visible()
        assert saved(server, page).rounds == loop.run.rounds


def test_a_class_served_by_streamlit_run_keeps_visitors_apart(tmp_path, browser, page):
    server = Server(tmp_path, environment={"ARISE_SHARED": "1"})
    app = Path(__file__).parents[2] / "app.py"
    server.command = [sys.executable, "-m", "streamlit", "run", str(app), "--server.port", str(server.port)]
    with server, Visitor(browser) as stranger:
        page.goto(f"{server.url}/results")
        run_example(page, "flu_69h_vs_0h")
        page.wait_for_url("**/run?run=*")
        link = page.url
        page.goto(server.url)
        expect(page.get_by_role("button", name="Open", exact=True)).to_have_count(1)

        tab = stranger.new_tab()
        tab.goto(link)
        expect(tab.get_by_text("no saved run at this address")).to_be_visible()
        expect(tab.get_by_text("Open a run from a file")).to_be_visible()
        assert tab.get_by_role("button", name="Open", exact=True).count() == 0
        assert stranger.faults == [] and "Network URL" not in server.log.read_text()

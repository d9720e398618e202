import re
from xml.etree import ElementTree

from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from arise_core.plot.layout import ink
from tests.plot.live_runs import MARKUP, planted_run

GRAPH = "[data-chart=graph] .js-plotly-plot"
WEIGHTS = "document.querySelector('[data-chart=weights] .js-plotly-plot')"
ZOOM = f"document.querySelector('{GRAPH}').layout.xaxis.range"


def wait_for_round(page, number):
    expect(page.get_by_text(f"Round {number}", exact=True)).to_be_visible()
    page.wait_for_function(f"{WEIGHTS}?.data[0].y.length === {number + 1}")


def luminance(locator, colour):
    """As WCAG defines it."""
    parts = re.findall(r"\d+", locator.evaluate(f"element => getComputedStyle(element).{colour}"))[:3]
    linear = [((int(part) / 255 + 0.055) / 1.055) ** 2.4 for part in parts]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_charts_follow_the_controls_in_place_and_lead_to_explanations(server, page):
    run = planted_run(6)
    first = len(run.rounds) - 2
    page.goto(f"{server.url}/run?run={server.add_run(run.at(first))}")
    wait_for_round(page, first)
    for part in (".st-key-run-controls", ".run-tally", ".run-cards .graph", ".run-cards .evidence"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)

    whole = page.evaluate(ZOOM)
    x, y = centre(page.locator(GRAPH))
    page.mouse.move(x - 120, y - 120)
    page.mouse.down()
    page.mouse.move(x + 120, y + 90, steps=3)
    page.mouse.up()
    expect(page.get_by_role("button", name="Reset zoom")).to_be_visible()
    zoomed = page.evaluate(ZOOM)
    assert zoomed != whole
    nodes = page.evaluate_handle("[...document.querySelectorAll('.main-svg, input[type=range]')]")

    page.get_by_role("button", name="Step").click()
    wait_for_round(page, first + 1)
    page.get_by_role("slider").fill("2")
    wait_for_round(page, 2)
    asked = run.study.family.names[run.study.family.index[run.rounds[1].arm]]
    expect(page.locator(".run-story .headline")).to_contain_text(asked)
    page.get_by_role("button", name="Run to the end").click()
    wait_for_round(page, len(run.rounds))
    expect(page.get_by_role("button", name="Replay")).to_be_visible()
    assert nodes.evaluate("nodes => nodes.every(node => node.isConnected)")
    assert page.evaluate(ZOOM) == zoomed

    page.get_by_role("button", name="Reset zoom").click()
    page.wait_for_function(f"{ZOOM}[0] === {whole[0]}")
    with page.expect_download() as saved:
        page.locator("[data-chart=graph]").get_by_role("button", name="SVG").click()
    assert MARKUP[:10] in "".join(ElementTree.parse(saved.value.path()).getroot().itertext())
    expect(page.locator(GRAPH)).to_contain_text(MARKUP[:10])
    assert page.evaluate("window.injected") is None

    # The very corner of a label is a link.
    pathway = page.locator(GRAPH).evaluate("plot => plot.data.at(-1).customdata[0]")
    box = page.locator(f"{GRAPH} .bartext").first.bounding_box()
    page.mouse.move(box["x"] + 2, box["y"] + 3)
    expect(page.locator(f"{GRAPH} .hovertext")).to_be_visible()
    page.mouse.down()
    page.mouse.up()
    expect(page).to_have_url(re.compile(rf"/explain\?.*pathway={pathway}\b"))


def test_a_chart_seen_before_is_sent_whole_since_a_lagging_browser_may_have_dropped_it(server, page):
    frames = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)))
    run = planted_run(6)
    last = len(run.rounds) - 1
    page.goto(f"{server.url}/run?run={server.add_run(run.at(last))}")
    wait_for_round(page, last)
    for button, number in [("Back", last - 1), ("Step", last)]:
        page.get_by_role("button", name=button).click()
        wait_for_round(page, number)
    kinds = {ForwardMsg.FromString(frame).WhichOneof("type") for frame in frames}
    assert "delta" in kinds
    assert "ref_hash" not in kinds


def test_a_paused_page_follows_a_switch_to_dark_and_its_main_button_stays_readable(server, page):
    page.goto(f"{server.url}/run?run={server.add_run(planted_run().at(1))}")
    wait_for_round(page, 1)
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        page.wait_for_function(f"{WEIGHTS}.layout.font.color === '{ink(scheme == 'dark').text}'")
        button = page.locator(".st-key-run-play button:visible")
        text, fill = (luminance(button, name) for name in ("color", "backgroundColor"))
        assert (text + 0.05) / (fill + 0.05) >= 4.5


def test_a_slow_download_and_a_deletion_while_another_tab_plays(server, visitor, page):
    run_id = server.add_run(planted_run(30).at(0))
    page.goto(f"{server.url}/run?run={run_id}")
    page.get_by_text("Slow", exact=True).click()
    page.locator(".st-key-run-play button").click()
    page.locator(".st-key-run-pause button").wait_for()

    other = visitor.new_tab()
    other.goto(server.url)
    # The browser comes late for the file, as on a slow connection.
    other.evaluate("HTMLAnchorElement.prototype.click = function () { window.offered = this.href; }")
    other.locator(f".st-key-saved-Download-{run_id} button").click()
    address = other.wait_for_function("window.offered").json_value()
    page.wait_for_timeout(1000)
    assert other.request.get(address).status == 200

    other.locator(f".st-key-saved-ask-{run_id} button").click()
    other.get_by_role("button", name="Yes, delete it").click()
    expect(page.get_by_text("It may have been deleted")).to_be_visible()
    other.get_by_role("button", name="Undo").click()
    expect(other.locator(f".st-key-saved-open-{run_id}")).to_be_visible()
    expect(page.get_by_role("heading", name="No run is open")).to_be_visible()

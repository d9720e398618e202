from playwright.sync_api import expect


def test_a_linked_lesson_draws_answers_and_leads_to_the_next(server, page):
    page.goto(f"{server.url}/learn?lesson=checks")
    expect(page.get_by_text("the list test all hold.")).to_be_visible()
    expect(page.locator(".js-plotly-plot")).to_have_count(3)

    page.get_by_role("slider").first.press("Home")
    expect(page.get_by_text("chance alone could name it")).to_be_visible()
    expect(page.locator(".js-plotly-plot").first).to_contain_text("Yours: 0")

    page.get_by_text("The formula").click()
    expect(page.locator(".katex-display").first).to_be_visible()
    expect(page.locator(".katex-error")).to_have_count(0)

    page.get_by_role("button", name="Next: Fool it").click()
    expect(page).to_have_url(f"{server.url}/learn?lesson=fool-it")
    expect(page.get_by_text("The published method makes")).to_be_visible()
    expect(page.get_by_role("heading", name="Fool it")).to_be_in_viewport()

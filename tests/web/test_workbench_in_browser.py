from playwright.sync_api import expect

from tests.web.looks import assert_presentable


def open_spec(page, name):
    page.goto(f"/#/workbench/{name}")
    expect(page.get_by_text("No errors in this")).to_be_visible()
    return page.get_by_label("Spec text")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_break_and_mend_a_spec(page):
    editor = open_spec(page, "coin.yaml")
    expect(page.get_by_role("img", name="2 steps on 1 qubit")).to_be_visible()

    editor.fill(editor.input_value().replace("A fair coin", "🎲🎲 coin").replace("h q", "hq q"))
    expect(page.locator("#spec-state")).to_contain_text("unknown gate hq")
    expect(page.locator(".line.faulty")).to_have_text("  - hq q")
    expect(page.locator(".fault")).to_have_text("hq")
    assert_presentable(page)

    press(page, "line 7")  # selects the faulty word
    page.keyboard.type("h")
    expect(page.get_by_text("No errors in this")).to_be_visible()
    expect(page.locator(".faulty")).to_have_count(0)
    page.get_by_label("Seed").fill("1")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".report header .verdict")).to_have_text("pass")
    expect(page.get_by_role("table", name="Outcomes of m").get_by_role("row")).to_have_count(2)


def test_edits_survive_a_reload_and_download_but_leave_the_file_alone(page, folder):
    editor = open_spec(page, "week1%2Fchild.yaml")
    saved = editor.input_value()
    editor.fill(saved + "description: édité\n")
    page.reload()
    with page.expect_download() as downloaded:
        press(page, "Download")
    assert downloaded.value.suggested_filename == "child.yaml"
    assert downloaded.value.path().read_text("utf-8") == saved + "description: édité\n"
    assert (folder / "week1" / "child.yaml").read_text() == saved
    press(page, "Revert")
    expect(editor).to_have_value(saved)


def test_stop_a_long_run_then_chart_a_short_one(page):
    open_spec(page, "bundled:magic_square.yaml")
    page.get_by_label("Shots").fill("1000000000")
    press(page, "Run")
    expect(page.locator("progress[value]")).to_be_visible()
    press(page, "Stop")
    expect(page.get_by_text("The run was stopped.")).to_be_visible()

    page.get_by_label("Shots").fill("1000")
    press(page, "Run")
    rates = page.get_by_role("table", name="Win rate by question")
    expect(rates.get_by_role("cell", name="100%")).to_have_count(9)
    assert_presentable(page)


def test_a_validator_has_an_input_box(page):
    open_spec(page, "bundled:isbn.yaml")
    page.get_by_label("Seed").fill("1")
    for code, verdict in [("978-1-4920-3968-6", "valid"), ("9781492039684", "invalid")]:
        page.get_by_label("Input to validate").fill(code)
        page.keyboard.press("Enter")
        expect(page.locator(".verdicts li", has_text=code).locator(".verdict")).to_have_text(
            verdict
        )
    assert_presentable(page)


def test_spec_text_stays_text(page):
    markup = "<b id='planted'>bold</b>"
    editor = open_spec(page, "bundled:chsh.yaml")
    editor.fill(f'qspec: 1\nextends: magic_square\ntitle: "{markup}"\n"{markup}": 1\n')
    expect(page.locator("#spec-state")).to_contain_text(markup)
    editor.fill(f'qspec: 1\nextends: magic_square\ntitle: "{markup}"\n')
    press(page, "Run")
    expect(page.locator(".report h2")).to_have_text(markup)
    expect(page.locator("#planted")).to_have_count(0)
    page.goto("/#/referee/bundled:chsh.yaml")
    expect(page.get_by_role("heading", level=1)).to_have_text(markup)

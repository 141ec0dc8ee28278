"""Everyday tasks in the dashboard: the form, Back, the buttons of a job, and a phone."""

import re

from playwright.sync_api import expect

from rig.waiting import until
from tests.acceptance.browser import Tab

TINY = ["cold", "cord", "card", "ward", "warm"]
LADDER = {"kind": "ladder", "start": "cold", "end": "warm", "words": TINY}
LONG = {"kind": "chain", "start": "moon", "time": 600, "strategy": "random"}


def test_each_fault_is_beside_its_own_box_and_all_come_at_once(tab):
    own = {"Rules": "own", "Rule of each level": "nope", "Words in a level": "0", "Scoring": "own"}
    tab.fill("Chain", {"Start word": "zzqx", "Time": "soon", **own, "Letter values": "q = ten"})
    tab.button("Start the search").click()
    said = {
        "Start word": "zzqx",
        "Time": "'soon' is not seconds",
        "Rule of each level": "It cannot be 'nope'.",
        "Words in a level": "It cannot be 0.",
        "Letter values": "'q' = 'ten' is not usable",
    }
    for label, text in said.items():
        expect(tab.error_beside(label)).to_contain_text(text)
    expect(tab.page.locator(".error:visible")).to_have_count(len(said))

    tab.page.get_by_role("radio", name="Ladder").check()
    for label in ("Start word", "End word"):
        tab.field(label).clear()
    tab.button("Start the search").click()
    expect(tab.page.locator(".field .error:visible")).to_have_text(["Give a value."] * 2)
    tab.allow("422")


def test_the_untouched_forms_run_something(tab):
    titles = {
        "Ladder": "Ladder from cold to warm",
        "Chain": "Chain of 4-letter words",
        "Hangman": re.compile(r"Hangman with \d+ letters"),
    }
    for puzzle, title in titles.items():
        tab.fill(puzzle, {})
        tab.submit()
        expect(tab.page.locator("h1")).to_have_text(title)
        expect(tab.page.locator(".heading .hint")).to_contain_text("English (bundled)")


def test_the_form_shows_only_what_will_apply_and_a_reload_keeps_an_upload(tab):
    tab.fill("Hangman", {"Host": "even"})
    expect(tab.field("Lives")).to_have_value("6")
    tab.field("Lives").clear()
    tab.field("Lives").blur()
    expect(tab.field("Host")).to_have_value("")
    expect(tab.field("Objective")).to_have_value("guesses")
    expect(tab.field("Letters")).to_have_attribute("placeholder", "9")
    tab.upload("kept.txt", b"kept\nkeep")
    expect(tab.field("Letters")).to_have_attribute("placeholder", "")
    tab.page.reload()
    expect(tab.field("Word list").locator(":checked")).to_have_text("kept.txt (2 words)")
    expect(tab.field("Excluded words")).to_be_visible()

    tab.page.get_by_role("radio", name="Chain").check()
    expect(tab.field("Rules")).to_have_accessible_description(re.compile("Ten free words"))
    tab.field("Rules").select_option("free")
    expect(tab.field("Rules")).to_have_accessible_description("Any change of one letter.")
    tab.field("Rules").select_option("own")
    expect(tab.field("Rule of each level")).to_have_value("free, ban-letter, new-position")


def test_back_keeps_what_was_typed_and_a_job_is_run_again_with_changes(tab, service):
    typed = {
        "Start word": "cold",
        "Time": "1h30m",
        "Rules": "own",
        "Rule of each level": "free, ban-letter",
        "Scoring": "own",
        "Letter values": "c = 2, w = 1.5",
        "Name": "mine",
        "Priority": "high",
        "Excluded words": "wart",
    }
    tab.fill("Chain", typed | {"Fold accents": True})
    tab.upload("again.txt", "\n".join([*TINY, "wart", "again"]).encode())
    expect(tab.field("Word list").locator(":checked")).to_have_text("again.txt (7 words)")
    first = service.client.job(tab.submit()).get()
    assert (first.request.time, first.priority) == (5400, "high")
    expect(tab.page.locator(".heading .hint")).to_contain_text(
        "again.txt (7 words) · high priority"
    )

    def expect_form(values):
        for label, value in values.items():
            expect(tab.field(label)).to_have_value(value)
        expect(tab.field("Fold accents")).to_be_checked()
        expect(tab.field("Word list")).to_have_value(first.request.wordlist)

    tab.page.go_back()
    expect_form(typed)
    tab.page.go_forward()
    tab.page.get_by_role("link", name="Run again with changes").click()
    expect_form(typed | {"Time": "1 h 30 min", "Letters": ""})
    tab.field("Start word").fill("warm")
    second = service.client.job(tab.submit()).get()
    assert second.request.model_dump() == first.request.model_dump() | {"start": "warm"}

    ladder = service.client.submit(**LADDER, moves="change,add", prefer=None, all=True)
    tab.open(f"new?from={ladder.id}")
    expect(tab.field("add a letter")).to_be_checked()
    assert service.client.job(tab.submit()).get().request.model_dump(
        exclude={"wordlist"}
    ) == ladder.get().request.model_dump(exclude={"wordlist"})


def test_a_double_click_cancels_one_job_and_extend_says_what_will_be_left(tab, service):
    other, job = (service.client.submit(**LONG, label="clicked") for _ in range(2))
    until(lambda: job.get().state == other.get().state == "running", 60)
    tab.open("?state=running&label=clicked")
    expect(tab.button("Cancel")).to_have_count(2)
    held = []
    tab.page.route("**/cancel", held.append, times=1)
    tab.button("Cancel").first.click()
    expect(tab.button("Cancel").first).to_have_attribute("aria-busy", "true")
    held[0].continue_()
    # However late the second click comes, the next job's button has then moved under it.
    expect(tab.button("Cancel")).to_have_count(1)
    tab.page.mouse.down(click_count=2)
    tab.page.mouse.up(click_count=2)
    tab.wait_for_refresh("label=clicked")
    assert (job.get().state, other.get().state) == ("cancelled", "running")
    other.cancel()

    shown = job.get().model_dump(mode="json")
    shown["progress"]["seconds"] = 152
    tab.page.route(f"**/v1/jobs/{job.id}", lambda route: route.fulfill(json=shown))
    tab.open(f"jobs/{job.id}")
    expect(tab.figure("Search time")).to_have_text("2 min 32 s")
    tab.button("Extend").click()
    dialog = tab.page.get_by_role("dialog")
    expect(dialog).to_contain_text("left: 8 min 28 s (7 min 28 s unused, and 1 min more).")
    expect(tab.field("More restarts")).to_have_count(0)
    tab.field("More time").fill("1 hour")
    expect(dialog).to_contain_text("left: 1 h 7 min")

    tab.page.route("**/extend", lambda route: (route.fetch(), route.abort()), times=1)
    tab.field("More time").press("Enter")
    expect(dialog).to_contain_text("The service is not answering.")
    tab.button("Back").click()
    tab.button("Extend").click()
    tab.field("More time").fill("1 hour")
    tab.field("More time").press("Enter")
    expect(dialog).to_have_count(0)
    assert job.get().request.time == 600 + 2 * 3600
    tab.allow("net::ERR_")


def test_the_list_keeps_its_place_and_filter_and_a_failed_row_gives_its_reason(tab, service):
    jobs = [service.client.submit(**LADDER, label="many") for _ in range(14)]
    for job in jobs:
        job.wait(120)

    def fail_the_newest(route):
        page = route.fetch().json()
        for job in page["jobs"]:
            if job["id"] == jobs[-1].id:
                job.update(state="failed", error="a slice was lost 5 times")
        route.fulfill(json=page)

    tab.page.route("**/v1/jobs?*", fail_the_newest)
    tab.page.set_viewport_size({"width": 900, "height": 400})
    tab.open("?label=many")
    tab.field("Puzzle").select_option("ladder")
    rows, address = tab.page.locator(".jobs tbody tr"), re.compile(r"\?label=many&kind=ladder$")
    expect(rows.first).to_contain_text("A slice was lost 5 times.")
    rows.first.get_by_role("button", name="Delete").click()
    tab.page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(rows).to_have_count(13)

    rows.nth(8).scroll_into_view_if_needed()
    top = tab.page.evaluate("scrollY")
    assert top > 0
    for leave in (tab.page.go_back, tab.delete):
        rows.nth(8).get_by_role("link").click()
        tab.expect_state("succeeded")
        leave()
        expect(tab.page).to_have_url(address)
        until(lambda: tab.page.evaluate("scrollY") == top, 60)
    expect(rows).to_have_count(12)
    tab.page.unroute_all(behavior="ignoreErrors")


def test_a_long_word_is_answered_by_its_places_once_and_a_reload_keeps_the_game(tab, service):
    job = service.client.submit(kind="hangman", letters=12)
    job.wait(120)
    tree, game = job.tree(), tab.page.locator(".game")
    guess = tree["guess"]
    tab.open(f"jobs/{job.id}")
    expect(tab.figure("First guess")).to_have_text(guess)
    expect(game.locator(".replies button")).to_have_count(6)
    assert len(tree["then"]) > 50

    game.locator(".replies button").first.dblclick()
    expect(game).to_contain_text("1 guess, 1 miss")
    tab.button("Take back").click()

    reply = next(reply for reply in tree["then"] if reply.count(guess) == 3)
    for place in (place for place, letter in enumerate(reply, 1) if letter == guess):
        tab.button(f"Place {place}").click()
    tab.page.get_by_role("button", name=f"That is every {guess}").dblclick()
    expect(game).to_contain_text("1 guess, 0 misses")
    before = game.inner_text()
    tab.page.reload()
    expect(game).to_have_text(before, use_inner_text=True)
    expect(game.locator(".tiles mark")).to_have_text([guess] * 3)


def test_a_game_under_way_is_not_shown_as_a_new_one_on_either_side(tab, service):
    words = ["bill", "fill", "hill", "mill", "pill", "till"]
    job = service.client.submit(kind="hangman", board="_ill", missed="t", words=words)
    job.wait(120)
    game = tab.page.locator(".game")
    tab.open(f"jobs/{job.id}")
    expect(tab.figure("Next guess")).to_have_text(job.tree()["guess"])
    expect(game).to_contain_text("not in the word: t · 5 words left")
    expect(game).not_to_contain_text("0 misses")

    tab.page.get_by_role("link", name="against a host who cheats").click()
    expect(game).to_contain_text("I am thinking of a word")
    expect(game).to_contain_text("not in the word: t · 5 words left")
    expect(game).not_to_contain_text("0 misses")
    tab.button("b").dblclick()
    expect(game).to_contain_text("since this position: 1 guess, 1 miss")
    tab.page.reload()
    expect(game).to_contain_text("since this position: 1 guess, 1 miss")

    held = []
    tab.page.route("**/play?*", lambda route: held.append(route), times=1)
    tab.button("Hint").click()
    expect(tab.button("Hint")).to_have_attribute("aria-busy", "true")
    until(lambda: tab.page.title() and held, 60)  # routes are handled only during a call
    held[0].continue_()
    expect(game).to_contain_text("Try ")


def test_on_a_phone_a_tap_reads_the_chart_and_large_text_keeps_a_score_whole(context, service):
    job = service.client.submit(kind="chain", start="moon", time=1, scoring="scrabble")
    job.wait(120)
    phone = context.browser.new_context(viewport={"width": 360, "height": 700}, has_touch=True)
    tab = Tab(phone, service.url)
    tab.open(f"jobs/{job.id}")
    time = tab.page.locator(".legend .hint")
    expect(time).to_contain_text("at ")
    at_end = time.inner_text()
    tab.page.locator(".plot").tap(position={"x": 150, "y": 100})
    assert time.inner_text() != at_end

    lines = "node => { const it = new Range(); it.selectNodeContents(node); return it.getClientRects().length }"  # noqa: E501
    tab.page.evaluate("document.documentElement.style.fontSize = '200%'")
    assert tab.figure("Score").evaluate(lines) == tab.figure("Upper bound").evaluate(lines) == 1
    assert tab.fits()
    tab.open("?kind=chain")
    assert tab.page.locator(".jobs td:nth-child(4) span").first.evaluate(lines) == 1
    assert tab.fits()
    tab.open(f"jobs/{service.client.submit(**LADDER).id}")
    first, last = (tab.page.locator(".rungs span").nth(place).bounding_box() for place in (0, 3))
    assert first["y"] == last["y"]
    assert tab.fits()
    tab.open("fleet")
    assert tab.page.locator(".workers .code").first.evaluate(lines) <= 4
    for place in ("new", "batches/new", "play"):
        tab.open(place)
        tab.page.get_by_text("More options").click()
        assert tab.fits()
    phone.close()
    assert tab.errors == []

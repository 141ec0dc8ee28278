"""`guess` through the command, the client and the dashboard. The manual's bot plays whole games."""

import csv

from playwright.sync_api import expect

WORDS = ["abc", "abd", "aef", "egh"]
PETS = b"cat 9\ncow 1\ndog 5\nox 2\n"


def test_the_command_says_what_is_proven_and_takes_a_phrase(wordswarm):
    wordlist = ("--wordlist", wordswarm.write("w.txt", WORDS))
    shown = wordswarm("guess", "___", "--lives", 1, "--time", 30, *wordlist).stdout
    assert "Guess e next. It is proven best against a host who picks listed words all" in shown
    assert "Chance to win then: 50%" in shown
    shown = wordswarm("guess", "_b_", "z_'_", *wordlist).stdout
    assert "not proven best" in shown
    assert "_b_  2 candidates: abc abd" in shown
    assert "z_  no listed word fits" in shown
    result = wordswarm.json("guess", "--board", "_ e _", "--unlisted", 0, *wordlist)
    assert (result["words"], result["letters"]["f"]) == (["aef"], 1)
    assert "given twice" in wordswarm("guess", "___", "--board", "___", status=2).stderr


def test_a_batch_has_each_letter(wordswarm):
    wordswarm.write("boards.csv", ["kind,board,missed", "guess,ab_,c", "guess,egh,"])
    wordlist = ("--wordlist", wordswarm.write("w.txt", WORDS))
    table = wordswarm("batch", "boards.csv", "--local", "--csv", *wordlist).stdout.splitlines()
    assert [row["note"] for row in csv.DictReader(table)] == ["guess d", "no blank is left"]


def test_however_short_its_time_a_job_has_a_letter_and_more_time_proves_it(service):
    job = service.client.submit("guess", board="___", lives=1, words=WORDS, time=1e-6)
    first = job.wait(60)
    assert (first.guess, first.optimal, first.stopped_by) == ("a", False, "time")
    job.extend(time=60)
    last = job.wait(60)
    assert (last.guess, last.optimal, last.share) == ("e", True, 0.5)


def reply(tab, secret):
    """Answers one guess by keyboard, and gives its letter."""
    prompt, page = tab.page.locator(".prompt"), tab.page
    expect(prompt).to_contain_text("I guess")
    expect(prompt).to_be_focused()
    letter, tiles = prompt.locator("b").inner_text(), page.locator(".phrase .tiles > *")
    for tile, hidden in zip(tiles.all(), secret.replace(" ", ""), strict=True):
        if tile.get_attribute("aria-pressed"):
            page.keyboard.press("Tab")
            if hidden == letter:
                page.keyboard.press("Space")
    page.keyboard.press("Tab")
    expect(tab.button(f"{'That is every' if letter in secret else 'No'} {letter}")).to_be_focused()
    assert tab.fits()
    page.keyboard.press("Enter")
    return letter


def test_the_page_guesses_a_phrase_by_keyboard_on_a_phone(tab, service):
    jobs, prompt = len(list(service.client.jobs(kind="guess"))), tab.page.locator(".prompt")
    tab.page.set_viewport_size({"width": 360, "height": 740})
    tab.open("guess")
    tab.upload("pets.txt", PETS)
    expect(tab.field("Word list").locator(":checked")).to_contain_text("pets.txt")
    tab.field("Letters").fill("dog")
    tab.button("Start the game").click()
    expect(tab.error_beside("Letters")).to_contain_text("give its length")
    tab.field("Letters").fill("3 99")
    tab.field("Lives").fill("0")
    tab.button("Start the game").click()
    expect(tab.error_beside("Letters")).to_contain_text("64 places")
    expect(tab.error_beside("Lives")).to_contain_text("too small")
    tab.allow("422")
    tab.field("Letters").fill("3-2")
    tab.field("Lives").fill("4")
    tab.button("Start the game").click()
    expect(tab.page.locator(".game")).to_contain_text("3 listed words fit: cat, dog, cow.")

    tried = {reply(tab, "dog ox")}
    tab.page.reload()
    while not tried >= set("dogx"):
        tried.add(reply(tab, "dog ox"))
    expect(prompt).to_have_text("It is dog ox. I win.")
    tab.button("Take back").click()
    expect(prompt).to_contain_text("I guess")
    tab.button("Start again").click()
    for _ in range(4):
        reply(tab, "zzz zz")
    expect(prompt).to_contain_text("You win.")
    assert len(list(service.client.jobs(kind="guess"))) == jobs


def test_a_guess_is_a_job_in_the_dashboard(tab):
    tab.fill("Guess", {"Board": "eleph_nt", "Chance of an unlisted word": "0%"})
    tab.submit()
    expect(tab.figure("Next guess")).to_have_text("a")
    expect(tab.page.locator(".answer")).to_contain_text("1 listed word fits: elephant.")
    tab.page.get_by_role("link", name="Play on from here").click()
    expect(tab.page.locator(".prompt")).to_contain_text("I guess a (100% likely)")

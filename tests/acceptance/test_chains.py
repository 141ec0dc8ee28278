"""A chain player in mid-game, at the command and on the dashboard."""

from playwright.sync_api import expect

WORDS = ["bold", "cold", "cord", "card"]


def test_the_command_puts_the_next_words_first_and_explains_the_score(wordswarm):
    wordswarm.write("words.txt", WORDS)
    game = [
        "chain",
        "--played",
        "bold,zold",
        "--scoring",
        "scrabble",
        "--wordlist",
        "words.txt",
        "--local",
    ]
    run = wordswarm(*game)
    assert run.stdout.startswith(
        "Play next: cold cord card\nPlayed so far: 2 words, 21 points.\n\n"
        "Level 1, free: 42 points\n"
    )
    assert "the sum of its Scrabble tiles" in run.stdout
    assert "'zold'" in run.stderr


def test_the_dashboard_puts_the_next_words_first_and_explains_the_score(tab, http):
    page = tab.page
    tab.open("new")
    page.get_by_role("radio", name="Chain").check()
    expect(page.get_by_text("less its share of the letters")).to_be_visible()
    tab.field("Scoring").select_option("count")
    expect(page.get_by_text("Each word is worth 1.")).to_be_visible()

    rules = {"levels": ["ban-letter"], "level_length": 3}
    fields = {"played": "bold,zold", "scoring": "scrabble", "rules": rules, "words": WORDS}
    job = http.post("/v1/jobs", json={"kind": "chain", **fields}).json()
    tab.open(f"jobs/{job['id']}")
    expect(page.locator(".next li")).to_have_text(["cold", "cord", "card"])
    expect(tab.figure("Played so far")).to_have_text("21")
    expect(page.locator(".levels .points")).to_have_text(["28 points", "14 points"])
    for text in "'zold'", "the sum of its Scrabble tiles", "may not be placed again":
        expect(page.locator(".answer")).to_contain_text(text)

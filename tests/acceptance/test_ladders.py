"""Players and puzzle makers, through the command, HTTP and the dashboard."""

import csv
import io

from playwright.sync_api import expect

WORDS = ["cold", "bold", "cord", "card", "word", "ward", "warm", "war", "raw", "ware", "wore"]
RUDE = ["turn", "turd", "curd", "curt", "cart", "fart", "farm"]


def test_the_command_checks_a_player_with_other_moves(wordswarm):
    listed = ("--wordlist", wordswarm.write("words.txt", WORDS))
    game = ("ladder", "cold", "raw", "--moves", "change,remove,anagram", *listed, "--played")
    shown = wordswarm(*game, "cold,bold,cold,cord").stdout
    assert "cold → bold → cold → cord → card → ward → war → raw" in shown
    assert "2 over par, which is 5 steps" in shown and "Best after cord: card, word" in shown
    saved = wordswarm(*game, "cold,cord,word,ward,war,raw", "--json").stdout
    assert "par and the best" in wordswarm("verify", "-", *listed, stdin=saved.encode()).stdout
    assert "--played: step 2: 'cord' to 'ward'" in wordswarm(*game, "cord,ward", status=2).stderr


def test_a_set_is_made_politely_saved_and_verified(wordswarm):
    listed = ("--wordlist", wordswarm.write("words.txt", WORDS + RUDE))
    familiar = ("--familiar", wordswarm.write("known.txt", ["cold", "cord", "card", "ward", *RUDE]))
    order = ("puzzles", "--letters", 4, "--steps", "1..2", "--seed", 1, *listed, *familiar)
    plain = wordswarm(*order, "--json")
    assert "a rude word; --polite" in plain.stderr
    wordswarm("verify", wordswarm.write("set.json", [plain.stdout]), *listed, *familiar)
    assert "rude" in wordswarm("verify", "set.json", *listed, "--polite", status=1).stderr

    sheet = wordswarm(*order, "--count", 2, "--polite", "--csv").stdout
    assert [row["steps"] for row in csv.DictReader(io.StringIO(sheet))] == ["1", "2"]
    checked = wordswarm("verify", wordswarm.write("set.csv", [sheet]), *listed, "--polite")
    assert "The puzzles, 2," in checked.stdout


def test_http_takes_moves_and_played_words_and_answers_a_typo_as_before(http):
    def result(**fields):
        job = http.post("/v1/jobs", json={"kind": "ladder", "words": WORDS} | fields).json()
        return http.get(f"/v1/jobs/{job['id']}", params={"wait": 50}).json()["result"]

    game = result(start="cold", end="war", moves=["change", "remove"], played=["cold", "cord"])
    assert (game["par"], game["over_par"], game["next"]) == (4, 0, ["card", "word"])
    assert "not in the list" in result(start="cold", end="wram")["reason"]
    assert "only by case" in result(start="Cold", end="Warm")["reason"]


def test_the_form_forgives_capitals_and_refuses_typos_beside_their_boxes(tab, http):
    newest = http.get("/v1/jobs").json()["jobs"][:1]
    tab.fill("Ladder", {"Start word": "cdol", "End word": "wram"})
    tab.button("Start the search").click()
    expect(tab.error_beside("Start word")).to_contain_text("'cdol' is not in the list")
    expect(tab.error_beside("End word")).to_contain_text("'wram' is not in the list")
    assert [job["id"] for job in http.get("/v1/jobs").json()["jobs"][:1]] == [
        job["id"] for job in newest
    ]
    tab.allow("422")

    tab.field("Start word").fill("Cold")
    tab.field("End word").fill("Warm")
    tab.submit()
    expect(tab.page.locator(".rungs li")).to_have_text(["cold", "cord", "card", "ward", "warm"])


def test_the_form_checks_a_player_with_other_moves_from_a_start_outside_the_list(tab):
    values = {"Start word": "zcold", "End word": "raw", "Start outside the list": True}
    tab.fill("Ladder", values | {"rearrange the letters": True, "Words played": "Cold bold"})
    tab.upload("words.txt", "\n".join(WORDS).encode())
    expect(tab.page.get_by_text("Read 11 words")).to_be_visible()
    tab.button("Start the search").click()
    expect(tab.error_beside("Words played")).to_contain_text("remove is not among the moves")
    tab.allow("422")

    tab.field("remove a letter").check()
    tab.submit()
    expect(tab.figure("Par")).to_have_text("6")
    expect(tab.page.locator(".advice")).to_contain_text(
        "bold: cold. At best, this game ends 2 over"
    )
    expect(tab.page.locator(".rungs .unplayed")).to_have_count(6)
    expect(tab.page.locator(".rungs li").last.locator("mark")).to_have_text(["r", "a", "w"])


def test_a_table_has_a_note_and_no_figure_where_there_is_no_ladder(tab, http, service, wordswarm):
    ends = [("Cold", "Warm"), ("cold", "wram"), ("cold", "cord")]
    batch = service.client.submit_batch({"kind": "ladder", "start": a, "end": b} for a, b in ends)
    jobs = batch.wait(60).jobs
    rows = list(csv.DictReader(io.StringIO(batch.csv().decode())))
    assert [list(row.values())[-4:] for row in rows] == [
        ["5", "5", "true", "read in the list's case: 'Cold' as 'cold', 'Warm' as 'warm'"],
        ["", "", "true", rows[1]["note"]],
        ["2", "2", "true", ""],
    ]
    assert rows[1]["note"].endswith("'wram' is not in the list")
    assert service.client.job(jobs[1]).get().progress.best is None
    tab.page.goto(f"{service.url}/#/batches/{batch.id}")
    expect(tab.page.locator(".results tbody tr").nth(1)).to_contain_text("is not in the list")
    tab.page.goto(f"{service.url}/#/?batch={batch.id}")
    expect(tab.page.get_by_text("no ladder")).to_be_visible()

    listed = ("--wordlist", wordswarm.write("words.txt", RUDE))
    shown = wordswarm("ladder", "Turn", "curd", "--polite", *listed)
    assert "'Turn' as 'turn'" in shown.stderr and "No ladder" in shown.stdout

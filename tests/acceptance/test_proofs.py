"""Proofs and the host, through the command, HTTP and the dashboard."""

import json
import sqlite3
from contextlib import closing

from playwright.sync_api import expect

from tests.acceptance.shell import SEVEN
from wordswarm.hangman.proof.checker import Proof

ILLS = ["bills", "dills", "fills", "gills", "hills", "other"]


def finished_job(service, kind="hangman", **fields):
    job = service.client.submit(kind, **fields)
    job.wait(120)
    return job


def test_a_value_is_fully_checked_from_its_files(wordswarm, service):
    words, files = ("--wordlist", wordswarm.write("w.txt", ILLS)), ("--tree", "t", "--proof", "p")
    result = wordswarm.json("hangman", *words, *files, "--url", service.url)
    assert "bills, dills, fills, gills, hills" in result["reason"]
    wordswarm.write("result", [json.dumps(result)])
    checked = wordswarm("verify", "result", *files, *words)
    assert "Fully checked: the value is 4 guesses." in checked.stdout
    assert "Not checked" not in checked.stdout
    fewer = wordswarm.write("fewer.txt", ILLS[1:])
    lacking = wordswarm("verify", "result", *files, "--wordlist", fewer, status=1)
    assert "Not proven: the list lacks 1 of the proof's words: 'bills'" in lacking.stderr


def test_a_proof_is_made_with_the_embedded_service_and_with_none(wordswarm):
    words = ("--wordlist", wordswarm.write("w.txt", ILLS))
    first = wordswarm.json("hangman", *words, "--workers", 1, "--proof", "made")
    wordswarm("jobs", "show", first["job"], "--proof", "stored")
    with closing(sqlite3.connect(wordswarm.folder / "home" / "wordswarm.db")) as home, home:
        assert home.execute("DELETE FROM jobs WHERE making IS NOT NULL").rowcount == 1
    wordswarm("jobs", "show", first["job"], "--proof", "here")
    made, stored, here = (
        json.loads((wordswarm.folder / name).read_text()) for name in ("made", "stored", "here")
    )
    assert made == stored == here
    Proof(here).check(ILLS)


def test_a_script_plays_against_the_host(wordswarm):
    words = ("--wordlist", wordswarm.write("w.txt", ILLS))
    game = wordswarm("play", *words, stdin=b"?\r\nZ\nz\n!\nb, d\nfgh\n")
    assert "Hint: guess" in game.stdout
    assert game.stdout.endswith(
        "The word is other.\nYour count: 6 guesses, 5 misses. The best possible is 4 guesses.\n"
    )
    assert game.stderr.count("Not counted") == 2
    lost = wordswarm.json("play", *words, "--lives", 2, stdin=b"i b d f")
    assert (lost["won"], lost["word"], lost["guesses"], lost["misses"]) == (False, "fills", 3, 2)


def test_the_routes_give_the_proof_and_the_hosts_replies(service, http):
    job = finished_job(service, words=ILLS, objective="misses", missed="b")
    proof = http.get(f"/v1/jobs/{job.id}/proof").json()
    assert proof == job.proof()
    assert (proof["bound"], proof["missed"]) == (3, "b")
    Proof(proof).check(ILLS)

    def move(status=200, **query):
        response = http.get(f"/v1/jobs/{job.id}/play", params=query)
        assert response.status_code == status, response.text
        return response.json()

    turn = move(guess="L", lives=4, hint=True)
    assert (turn["board"], turn["candidates"], turn["hint"]["enough"]) == ("__ll_", 4, 3)
    for guess in "dfg":
        turn = move(board=turn["board"], missed=turn["missed"], guess=guess, lives=4)
    assert [turn[name] for name in ("won", "word", "misses", "lives")] == [True, "hills", 3, 1]
    assert move(422, guess="b")["field"] == "guess"
    assert move(422, board="__")["field"] == "board"
    assert move(422, lives=0)["field"] == "lives"

    ladder = finished_job(service, "ladder", start="hope", end="cold", words=SEVEN)
    for route in ("proof", "play"):
        assert http.get(f"/v1/jobs/{ladder.id}/{route}").status_code == 422
        assert http.get(f"/v1/jobs/none/{route}").status_code == 404


def test_the_dashboard_gives_the_reason_the_proof_and_a_game(tab):
    tab.open("play")
    tab.upload("ills.txt", "\n".join(ILLS).encode())
    expect(tab.page.get_by_text("Read 6 words")).to_be_visible()
    tab.field("Lives").fill("none")
    tab.button("Start the game").click()
    expect(tab.error_beside("Lives")).to_contain_text("whole number")
    tab.field("Lives").fill("4")
    tab.button("Start the game").click()
    prompt = tab.page.locator(".prompt")
    expect(prompt).to_contain_text("I am thinking of a word")
    tab.button("l").click()
    expect(tab.page.get_by_role("img", name="blank blank l l blank")).to_be_visible()
    tab.button("Hint").click()
    expect(prompt).to_contain_text("at most 4 more misses")
    tab.page.keyboard.type("bbDfgh")
    expect(prompt).to_have_text(
        "You are out of lives. The word was hills. You took 4 misses; the best possible is 4 "
        "misses. Nobody beats this host with 4 lives."
    )
    tab.page.go_back()
    expect(tab.field("Lives")).to_have_value("4")
    tab.page.go_forward()
    expect(prompt).to_contain_text("You are out of lives. The word was hills.")
    tab.button("Start again").click()
    expect(tab.page.get_by_text("4 lives left · 6 words left")).to_be_visible()

    tab.page.get_by_role("link", name="The job, with its proof").click()
    expect(tab.page.locator(".reason")).to_contain_text("these 5 words like _ills")
    Proof(json.loads(tab.download("Proof"))).check(ILLS)

"""The clever host, through the command, over HTTP and in the dashboard."""

import json

import pytest
from playwright.sync_api import expect

WORDS = ["jazz", "buzz", "fuzz", "fizz", "tile", "tale", "tame", "lame"]


def test_verify_checks_the_mix_and_the_picks_confirm_the_upper_bound(wordswarm):
    wordlist = ("--wordlist", wordswarm.write("w.txt", WORDS))
    asked = (*wordlist, "--lives", 2, "--host", "clever")
    shown = wordswarm("hangman", *asked, "--local").stdout
    assert "2 lives wins 57.1% of games" in shown
    assert "The host picks " in shown

    result = wordswarm.json("hangman", *asked, "--local", "--tree=mix.json", "--per-word=picks.csv")
    confirmed = wordswarm.json("hangman", "--wordlist=picks.csv", "--lives=2", "--local")
    assert (confirmed["host"], confirmed["optimal"]) == ("counts", True)
    assert confirmed["value"] == pytest.approx(result["upper_bound"], abs=1e-12)
    assert "at least 57.1%" in wordswarm("verify", "mix.json", *wordlist).stdout
    check = ("verify", "result.json", "--tree", "mix.json", *wordlist)
    wordswarm.write("result.json", [json.dumps(result)])
    assert "It achieves the lower bound." in wordswarm(*check).stdout
    wordswarm.write("result.json", [json.dumps(result | {"lower_bound": 0.6, "upper_bound": 0.6})])
    assert "the mix is sure of 0.57" in wordswarm(*check, status=1).stderr

    played = wordswarm("play", *asked, stdin=b"? x y").stdout
    assert "the likeliest letter" in played
    assert "You are out of lives" in played
    assert "wins 57.1% of games against this host" in " ".join(played.split())


def test_the_page_shows_both_sides_and_lets_you_take_either(tab, http):
    request = {"kind": "hangman", "words": WORDS, "lives": 2, "host": "clever"}
    job = http.post("/v1/jobs", params={"wait": 50}, json=request).raise_for_status().json()
    picks = job["result"]["picks"]
    assert http.get(f"/v1/jobs/{job['id']}/words").json() == picks

    tab.open(f"jobs/{job['id']}")
    expect(tab.figure("Games won")).to_have_text("57.1%")
    expect(tab.page.get_by_label("The host's likeliest picks")).to_contain_text(picks[0]["word"])
    expect(tab.page.get_by_label("The guesser's first letters")).to_contain_text("%")
    tab.button("Start").click()
    expect(tab.page.locator(".prompt")).to_contain_text("I guess ")
    tab.page.locator(".replies button").first.click()
    before = tab.page.locator(".game").inner_text()
    tab.page.reload()
    expect(tab.page.locator(".game")).to_have_text(before, use_inner_text=True)

    tab.page.get_by_text("Or guess, against this host").click()
    expect(tab.page.get_by_text("2 lives left · 8 words left")).to_be_visible()
    tab.page.keyboard.type("jbftm")
    expect(tab.page.locator(".prompt")).to_contain_text("A perfect guesser wins 57.1% of games")

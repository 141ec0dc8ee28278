"""Hangman with lives, through the command and over HTTP."""

import json

WORDS = ["abc", "abd", "aef", "egh"]


def test_the_command_gives_both_shares_and_a_strategy_that_verify_plays(wordswarm):
    wordlist = ("--wordlist", wordswarm.write("w.txt", WORDS))
    shown = wordswarm("hangman", *wordlist, "--lives", 1, "--tree", "tree.json").stdout
    assert "With 1 life the best strategy wins 2 of 4 words (50.0%)." in shown
    assert "commonest letter wins 1 (25.0%)" in shown
    assert (
        "With 1 life the strategy wins 2 of 4" in wordswarm("verify", "tree.json", *wordlist).stdout
    )

    result = wordswarm.json("hangman", *wordlist, "--lives", 1, "--local", "--tree", "tree.json")
    check = ("verify", "result.json", "--tree", "tree.json", *wordlist)
    wordswarm.write("result.json", [json.dumps(result)])
    assert "It achieves the lower bound." in wordswarm(*check).stdout
    wordswarm.write("result.json", [json.dumps(result | {"lower_bound": 3, "upper_bound": 3})])
    assert "wins 2 words" in wordswarm(*check, status=1).stderr


def test_counts_are_played_unless_the_host_is_even_and_verify_checks_the_chance(wordswarm):
    wordlist = ("--wordlist", wordswarm.write("w.txt", ["cat 1", "car 8", "bar 1"]))
    asked = ("hangman", *wordlist, "--lives", 1, "--local")
    shown = wordswarm(*asked, "--per-word", "words.csv").stdout
    assert "wins 80.0% of games: 1 of 3 words." in shown
    rows = (wordswarm.folder / "words.csv").read_text().splitlines()
    assert rows[:2] == ["word,chance,won,misses", "car,0.8,yes,0"]
    assert wordswarm.json(*asked, "--host", "even")["value"] == 1

    result = wordswarm.json(*asked, "--tree", "tree.json")
    check = ("verify", "result.json", "--tree", "tree.json", *wordlist)
    wordswarm.write("result.json", [json.dumps(result)])
    assert "that is 80.0% of games" in wordswarm(*check).stdout
    for forged in {"lower_bound": 0.9, "upper_bound": 0.9}, {"words_won": 2}, {"share_bound": 0.9}:
        wordswarm.write("result.json", [json.dumps(result | forged)])
        wordswarm(*check, status=1)


def test_the_command_refuses_what_does_not_go_with_lives(wordswarm):
    for options, message in [
        (("--lives", 0), "--lives"),
        (("--lives", 6, "--objective", "misses"), "not 'misses'"),
        (("--lives", 6, "--proof", "proof.json"), "no proof"),
        (("--per-word", "words.csv"), "--lives"),
    ]:
        assert message in wordswarm("hangman", "--letters", 3, *options, status=2).stderr


def test_lives_over_http(http):
    request = {"kind": "hangman", "words": WORDS, "lives": 1}
    job_id = http.post("/v1/jobs", json=request).raise_for_status().json()["id"]
    result = http.get(f"/v1/jobs/{job_id}", params={"wait": 50}).json()["result"]
    assert (result["value"], result["request"]["objective"], len(result["lost"])) == (2, "wins", 2)
    assert http.get(f"/v1/jobs/{job_id}/tree").json()["then"]["___"] is None
    assert sum(row["won"] for row in http.get(f"/v1/jobs/{job_id}/words").json()) == 2
    assert http.get(f"/v1/jobs/{job_id}/proof").status_code == 422
    refusal = http.post("/v1/jobs", json=request | {"objective": "guesses"})
    assert (refusal.status_code, refusal.json()["field"]) == (422, "lives")

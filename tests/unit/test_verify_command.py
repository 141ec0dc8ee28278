"""`verify` says how much it checked, and calls an answer wrong only when it is."""

import json
import sys
from pathlib import Path

import pytest

from wordswarm import solve_chain, solve_hangman, solve_ladder
from wordswarm_cli.main import main

WORDS = ["bar", "bat", "cab", "car", "cat", "cot", "dog", "dot", "tab", "tot"]
BOTH = "result --tree tree --proof proof"


@pytest.fixture
def verify(tmp_path, monkeypatch, capsys):
    """Runs the command in this process, and gives its exit status and all that it said."""
    monkeypatch.chdir(tmp_path)

    def run(arguments, words=WORDS):
        Path("words").write_text("\n".join(words), encoding="utf-8")
        command = f"wordswarm verify {arguments} --wordlist words"
        monkeypatch.setattr(sys, "argv", command.split())
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, " ".join("".join(capsys.readouterr()).split())

    return run


def save(**files):
    for name, value in files.items():
        Path(name).write_text(json.dumps(value), encoding="utf-8")


def solved(words=WORDS, **options):
    result = solve_hangman(words, tree=True, proof=True, **options).model_dump(mode="json")
    tree, proof = result.pop("tree"), result.pop("proof")
    save(result=result, tree=tree, proof=proof)
    return result, tree, proof


@pytest.mark.parametrize("options", [{}, {"objective": "misses", "board": "_a_", "missed": "r"}])
def test_it_says_which_bounds_it_checked(verify, options):
    value = solved(**options)[0]["value"]
    for arguments, said in {
        BOTH: f"Fully checked: the value is {value} ",
        "tree --proof proof": f"Fully checked: the value is {value} ",
        "proof --tree tree": f"Fully checked: the value is {value} ",
        "result --tree tree": "Not checked: the lower bound",
        "result --proof proof": "Not checked: the upper bound",
        "proof": "Not checked: the upper bound",
    }.items():
        status, text = verify(arguments)
        assert (status, said in text) == (0, True), text
        assert ("Fully" in text) != ("Not checked" in text)


def test_a_result_that_claims_more_than_its_files_show_fails(verify):
    result, _, proof = solved()
    value = result["value"]
    for change, said in [
        ({"value": value - 1}, "value is given as"),
        ({"lower_bound": value - 1}, "optimal is given as"),
        ({"lower_bound": value + 1, "upper_bound": value + 1}, f"but the proof's {value}"),
        ({"lower_bound": value - 1, "upper_bound": value - 1}, f"takes {value} guesses"),
        ({"candidates": 11}, "candidates is given as"),
        ({"words": ["dog"]}, "the words listed"),
    ]:
        save(result=result | change)
        status, text = verify(BOTH)
        assert (status, said in text) == (1, True), text
    save(result=result, proof=proof | {"bound": value - 1})
    assert verify(BOTH)[0] == 1
    save(proof=proof | {"claims": [{"needs": value, "word": "cat"}]})
    assert verify(BOTH) == (1, f"Not proven: claim 0 does not show that its words need {value}")


def test_files_that_do_not_go_together_are_not_wrong(verify):
    result, tree, proof = solved()
    solved(board="_a_")
    save(result=result, whole_tree=tree, whole_proof=proof)
    for arguments, said in {
        "result --tree tree": "another game than the result's, such as --board _a_",
        "result --proof proof": "it is about guesses from _a_, and not guesses from ___",
        "result --proof whole_tree": "--proof: this is not a hangman proof",
        "result --tree whole_proof": "goes with --proof",
        "result": "--tree, --proof or both",
    }.items():
        status, text = verify(arguments)
        assert (status, said in text) == (2, True), text


@pytest.mark.parametrize("position", [{"board": "_a_"}, {"missed": "o"}, {"board": "cat"}])
def test_a_strategy_for_a_game_under_way_asks_for_its_position(verify, position):
    solved(**position)
    status, text = verify("tree")
    assert (status, "Wrong" in text) == (2, False)
    assert verify("tree " + text.partition("as with ")[2])[0] == 0


@pytest.mark.parametrize("words", [WORDS[1:], [*WORDS, "dab"], [*WORDS, "zzz", "cut", "bag"]])
def test_a_strategy_from_another_list_asks_for_that_list(verify, words):
    solved()
    for arguments in ("tree", "result --tree tree"):
        status, text = verify(arguments, words)
        assert (status, "--wordlist" in text, "Wrong" in text) == (2, True, False), text


def test_a_bound_on_wins_is_unchecked_and_its_strategy_asks_for_its_position(verify):
    words = [*WORDS, "fat", "hat", "mat"]
    result = solve_hangman(words, board="_a_", lives=2, tree=True).model_dump(mode="json")
    save(tree=result.pop("tree"), result=result)
    for arguments in ("result --tree tree", "tree --board _a_"):
        status, text = verify(arguments, words)
        assert (status, "Not checked: that no strategy wins more" in text) == (0, True), text
    status, text = verify("tree", words)
    assert (status, "--board" in text) == (2, True), text
    save(tree={"guess": "b", "then": {"b__": "cat", "___": None}})
    assert verify("tree")[0] == 1


def test_a_strategy_for_lives_is_not_wrong_beside_another_games_result(verify):
    words = [*WORDS, "fat", "hat", "mat"]
    save(tree=solve_hangman(words, board="_a_", lives=2, tree=True).tree)
    for other in ({"lives": 2}, {"board": "_a_", "lives": 3}, {"board": "_a_"}):
        save(result=solve_hangman(words, **other).model_dump(mode="json"))
        status, text = verify("result --tree tree", words)
        assert (status, "Wrong" in text) == (2, False), text


def test_what_verify_cannot_confirm_of_a_result_with_lives_is_named(verify):
    result = solve_hangman(WORDS, lives=1, tree=True).model_dump(mode="json")
    save(tree=result.pop("tree"), result=result | {"guess": "z", "lost": []})
    text = verify("result --tree tree")[1]
    for unchecked in ("the result's guess", "the words lost", "what the commonest letter wins"):
        assert f"Not checked: {unchecked}" in text


def test_a_broken_strategy_is_still_wrong(verify):
    pair = {"guess": "r", "then": {"__r": "car", "___": "cat"}}
    fork = {"guess": "t", "then": {"__t": "cat", "t__": "tab", "___": "car"}}
    for tree, words in [
        ({"guess": "r", "then": {"__r": "cat", "___": "car"}}, ["car", "cat"]),
        ({"guess": "d", "then": {"___": pair}}, ["car", "cat", "cad", "rat"]),
        (fork, ["car", "cat", "tab", "tat", "tot"]),
    ]:
        save(tree=tree)
        status, text = verify("tree", words)
        assert (status, text.startswith("Wrong")) == (1, True), text


def test_a_chain_or_ladder_from_another_list_asks_for_that_list(verify):
    for result in (solve_chain("cat", WORDS, restarts=1), solve_ladder("bar", "dog", WORDS)):
        save(result=result.model_dump(mode="json"))
        assert verify("result")[0] == 0
        status, text = verify("result", [word for word in WORDS if word != "cot"])
        assert (status, "made from another word list" in text) == (2, True), text


def test_a_text_download_is_explained(verify):
    Path("saved.txt").write_text("guess e\n  ___: cat\n", encoding="utf-8")
    status, text = verify("saved.txt")
    assert (status, "A text download" in text) == (2, True)

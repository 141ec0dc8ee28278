"""Proofs are made for every true bound, and the checker accepts none for a false one."""

import ast
import copy
import json
import random
import subprocess
import sys
from collections import Counter
from itertools import combinations
from pathlib import Path

import pytest

from tests.shared import ROOT, referee
from tests.unit.hangman.reference import line_value, minimax, random_words
from wordswarm import ConflictError, solve_hangman
from wordswarm.base.stopping import StoppedError
from wordswarm.contract import making
from wordswarm.hangman.core.position import prepared
from wordswarm.hangman.minimax import subsets
from wordswarm.hangman.models import HangmanRequest
from wordswarm.hangman.proof import checker, maker
from wordswarm.hangman.proof.artefact import proof_of
from wordswarm.hangman.proof.checker import Invalid, Line, Proof, Spelling, Unreadable
from wordswarm.lists.wordlist import WordList

ILLS = ["bills", "dills", "fills", "gills", "hills"]


def making_of(words, objective, bound):
    wordlist = WordList.of(words)
    return proof_of(prepared(HangmanRequest(objective=objective), wordlist), wordlist, bound)


def made(words, objective, bound):
    return making_of(words, objective, bound).finish()


def accepted(saved, words):
    try:
        Proof(saved).check(words)
    except (Invalid, Unreadable):
        return False
    return True


def test_every_bound_up_to_the_value_has_a_proof(objective, weak_lines):
    joined = 0
    for seed in range(12):
        words = random_words(seed, 70)
        value = minimax(frozenset(words), objective)
        for bound in {seed % value, value}:
            proof = made(words, objective, bound)
            assert proof["bound"] == bound
            assert accepted(json.loads(json.dumps(proof)), words), (seed, bound)
            joined += "from" in proof["claims"][-1]
        with pytest.raises(ConflictError, match="does not hold"):
            made(words, objective, value + 1)
    assert joined


def mutate(proof, words, rng):
    """Changes one thing, in a way that mostly leaves the proof readable."""
    claims, lines, letters = proof["claims"], proof["lines"], sorted({*"".join(words), "z"})
    number = rng.randrange(len(claims))
    claim, line = claims[number], rng.choice(lines) if lines else None

    def board():
        return "".join(rng.choice([c, c, "_", "_", rng.choice(letters)]) for c in rng.choice(words))

    match rng.randrange(12):
        case 0:
            claim["needs"] += 1
        case 1:
            for each in claims:
                each["needs"] += each["needs"] >= claim["needs"]
        case 2 if "from" in claim:
            claim["from"] = [rng.randint(-1, number + 1), *claim["from"][rng.randrange(2) :]]
        case 3 if "after" in claim:
            claim["after"] = "".join(rng.sample(letters, rng.randrange(3)))
        case 4 if line:
            line["board"] = board()
        case 5 if line:
            line["words"] += rng.choices([*words, *line["words"], board()], k=3)
        case 6:
            lines.append({"board": board(), "words": list(words)})
            claims.append({"needs": claims[-1]["needs"] + 1, "line": len(lines) - 1, "after": ""})
        case 7:
            parts = rng.choices(range(len(claims)), k=rng.choice([0, 1, 2, 40]))
            claims.append({"needs": claims[-1]["needs"] + 1, "from": [*parts, len(claims) - 1]})
        case 8:
            proof["objective"] = rng.choice(["guesses", "misses"])
        case 9:
            claims[number] = {"needs": claim["needs"], "word": rng.choice(words)}
        case 10:
            proof["board"], proof["missed"] = rng.choice([(board(), ""), (proof["board"], "a")])
        case 11:
            claims.append(claim | {"needs": claim["needs"] + rng.randrange(2)})
    proof["bound"] = claims[-1]["needs"] + (rng.random() < 0.05)


def fitting(words, board, missed):
    guessed = set(board + missed) - {"_"}
    return frozenset(w for w in words if "".join(c if c in guessed else "_" for c in w) == board)


@pytest.mark.parametrize("judge", ["ours", "the referee"])
def test_no_mutated_proof_is_accepted_for_more_than_the_value(objective, weak_lines, judge):
    value_of = minimax if judge == "ours" else referee().hangman_value
    seen = Counter()
    for seed in range(12):
        rng, words = random.Random(f"{seed} {judge}"), random_words(seed + 50 * len(judge), 24)
        sound = made(words, objective, value_of(frozenset(words), objective))
        for _ in range(120):
            proof = copy.deepcopy(sound)
            for _ in range(rng.randint(1, 4)):
                mutate(proof, words, rng)
            left = fitting(words, proof["board"], proof["missed"])
            true = bool(left) and proof["bound"] <= value_of(left, proof["objective"])
            seen[true, accepted(proof, words)] += 1
            assert not seen[False, True], proof
    assert seen[True, True] > 100
    assert seen[False, False] > 100


def test_no_claim_that_can_be_built_from_single_words_passes_their_value(objective):
    """Takes the replies rule as far as the checker lets it go, on every subset."""
    for seed in range(6):
        words = random_words(seed, 20)[-6:]
        proof = made(words, objective, 0)
        proof["claims"] = [{"needs": 0, "word": word} for word in words]
        best = {frozenset([word]): number for number, word in enumerate(words)}
        for size in range(2, len(words) + 1):
            for subset in map(frozenset, combinations(words, size)):
                parts = [number for part, number in best.items() if part < subset]
                claim = {"needs": (value := minimax(subset, objective)) + 1, "from": parts}
                assert not accepted(proof | {"claims": [*proof["claims"], claim]}, words)
                if all(proof["claims"][part]["needs"] < value for part in parts):
                    best[subset] = len(proof["claims"])
                    proof["claims"].append(claim | {"needs": value})
        assert accepted(proof, words)


def test_a_line_outlasts_just_as_many_guesses_as_trying_them_all_shows():
    for seed in range(40):
        words, rng = random_words(seed, 40), random.Random(seed)
        board = "".join(rng.choice([c, "_", "_"]) for c in rng.choice(words))
        line = Line(board, words, Spelling(len(board), "".join(words)))
        value = line_value(words, board, "guesses")
        for guesses in range(value + 2):
            assert line.outlasts(line.everything, guesses, 1, float("inf")) == (guesses < value)


@pytest.mark.parametrize(
    ("change", "error", "reason"),
    [
        ({"version": 2}, Unreadable, "version 1"),
        ({"format": None}, Unreadable, "not a hangman proof"),
        ({"objective": "wins"}, Unreadable, "neither guesses nor misses"),
        ({"bound": True}, Unreadable, "'bound'"),
        ({"claims": [[]]}, Unreadable, "'claims'"),
        ({"claims": [{"needs": 4}]}, Unreadable, "'from'"),
        ({"board": "___"}, Unreadable, "one length"),
        ({"lines": [{"board": "_ills", "words": ILLS * 300}]}, Unreadable, "1,024 words"),
        ({"bound": 5}, Invalid, "does not reach its bound"),
        ({"claims": []}, Invalid, "does not reach its bound"),
        ({"claims": [{"needs": 4, "from": [0]}]}, Invalid, "does not come before"),
        ({"claims": [{"needs": 4, "from": []}]}, Invalid, "claim 0"),
        ({"claims": [{"needs": 4, "line": 0, "after": "b"}]}, Invalid, "claim 0"),
        ({"claims": [{"needs": 10**30, "line": 0, "after": ""}]}, Invalid, "claim 0"),
        ({"missed": "b"}, Invalid, "'bills' does not fit"),
        ({"board": "__l__"}, Invalid, "'bills' does not fit"),
    ],
)
def test_a_broken_proof_is_refused_with_the_reason(change, error, reason):
    with pytest.raises(error, match=reason):
        Proof(made(ILLS, "misses", 4) | change).check(ILLS)


def test_a_proof_holds_on_any_list_that_has_its_words():
    proof = Proof(made([*ILLS, "other"], "misses", 4))
    proof.check([*ILLS, "more", "words"])
    with pytest.raises(Invalid, match="lacks 1 of the proof's words: 'hills'"):
        proof.check(ILLS[:-1])


def test_the_manuals_example_holds():
    page = (ROOT / "docs" / "proofs.md").read_text(encoding="utf-8")
    example = json.loads(page.partition("```json")[2].partition("```")[0])
    assert accepted(example, ["ab", "ac", "ad", "ef", "eg", "eh"])


def test_a_hit_is_no_miss():
    words = ["bb", "cb", "db"]  # b tells bb from the others, and costs nothing
    proof = made(words, "guesses", 2)
    assert accepted(proof, words)
    assert not accepted(proof | {"objective": "misses"}, words)


def test_the_checker_is_one_small_file_that_runs_by_itself(tmp_path):
    source = Path(checker.__file__).read_text(encoding="utf-8")
    nodes = list(ast.walk(ast.parse(source)))
    imported = [n.module for n in nodes if isinstance(n, ast.ImportFrom)]
    imported += [name.name for n in nodes if isinstance(n, ast.Import) for name in n.names]
    assert {name.partition(".")[0] for name in imported} <= sys.stdlib_module_names
    assert len(source.splitlines()) <= 300

    files = {"checker.py": source, "all": "\r\n".join(ILLS).upper(), "few": "bills"}
    for name, text in (files | {"proof": json.dumps(made(ILLS, "misses", 4))}).items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    for arguments, status, said in [
        ("all proof", 0, "the host can force 4 misses"),
        ("few proof", 1, "the list lacks 4"),
        ("all few", 2, "Error"),
        ("", 2, "WORDLIST PROOF"),
    ]:
        command = [sys.executable, "-I", "-S", "checker.py", *arguments.split()]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert (done.returncode, said in done.stdout + done.stderr) == (status, True)


def test_a_game_under_way_has_a_proof(objective):
    result = solve_hangman(board="_a__", missed="eo", objective=objective, proof=True)
    proof = Proof(result.proof)
    assert (proof.board, proof.missed, proof.bound) == ("_a__", "eo", result.value)
    proof.check(proof.words)


def test_a_search_that_ran_out_of_time_has_a_proof_of_its_lower_bound():
    result = solve_hangman(letters=8, exclude="absolute", time=1e-6, proof=True)
    assert 0 < result.proof["bound"] == result.lower_bound < result.upper_bound
    assert accepted(result.proof, Proof(result.proof).words)


def test_more_letters_than_a_mask_has_bits(objective):
    rng, letters = random.Random(1), [chr(0x4E00 + number) for number in range(90)]
    words = {"".join(rng.choices(letters[:6], k=2)) + rng.choice(letters[:8]) for _ in range(40)}
    words |= {letters[0] * 2 + letter for letter in letters[60:64]}
    words |= {"".join(letters[start : start + 3]) for start in range(6, 88, 3)}
    result = solve_hangman(words, objective=objective, time=0.2, proof=True)
    assert result.proof["bound"] == result.lower_bound >= 4
    assert accepted(result.proof, words)


def test_the_same_question_gives_the_same_proof(objective):
    words = random_words(7)
    value = solve_hangman(words, objective=objective).value
    assert made(words, objective, value) == made(words, objective, value)


def test_making_and_checking_heed_their_limits(monkeypatch):
    words = ["ab", "ac", "de", "df", "gb", "gf"]
    monkeypatch.setattr(subsets.KeptGame, "lines", lambda *_: None)
    with pytest.raises(StoppedError):
        making_of(words, "guesses", 3).finish(lambda: True)
    monkeypatch.setattr(maker, "MAX_CLAIMS", 1)
    with pytest.raises(ConflictError, match="limit of 1 claims"):
        made(words, "guesses", 3)
    monkeypatch.setattr(making, "MAX_MAKING_SECONDS", -1)
    with pytest.raises(ConflictError, match="not made within the limit"):
        made(words, "guesses", 3)
    line = Line("__", words, Spelling(2, "".join(words)))
    with pytest.raises(TimeoutError):
        line.outlasts(line.everything, 3, 1, deadline=0)


def test_a_reason_names_words_that_alone_force_the_bound(objective):
    kinds = Counter()
    for seed in range(15):
        words = random_words(seed, 60)
        result = solve_hangman(words, objective=objective)
        if result.reason:
            sentence, _, named = result.reason.rstrip(".").partition(": ")
            assert f"force {result.value} " in sentence
            assert set(named.split(", ")) <= set(words)
            assert minimax(frozenset(named.split(", ")), objective) == result.value
            kinds["board" in sentence] += 1
        assert solve_hangman(words, objective=objective).reason == result.reason  # with a warm memo
    assert kinds[True]
    assert kinds[False]


def test_a_family_is_named():
    assert solve_hangman([*ILLS, "other"], objective="misses").reason == (
        "The host can force 4 misses, since no guess rules out more than one of these 5 words "
        "like _ills: bills, dills, fills, gills, hills."
    )


def test_one_word_needs_no_reason_and_has_a_proof(objective):
    alone = solve_hangman(["alone"], objective=objective, proof=True)
    assert alone.reason is None
    assert accepted(alone.proof, ["alone"])

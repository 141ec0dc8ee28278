"""The host never contradicts himself, and holds every player to the value."""

import random
from collections import Counter

import pytest

from tests.unit.hangman.reference import minimax, random_words, replies
from wordswarm import InputError, solve_hangman
from wordswarm.hangman.core.position import candidates
from wordswarm.hangman.play import Play
from wordswarm.hangman.proof.checker import Proof
from wordswarm.lists.default import wordlist_of

ILLS = ["bills", "dills", "fills", "gills", "hills", "other"]


def games_of(words, **options):
    result = solve_hangman(words, tree=True, proof=True, **options)
    return Play(result, wordlist_of(words)), result


def guess(games, turn, words, letter):
    """The next turn and its words. The reply must be one that the words allow."""
    after = games.after(turn, letter)
    left = replies(words, letter)["".join(c if c == letter else "_" for c in after.board)]
    assert after.board.replace(letter, "_") == turn.board
    assert (after.candidates, after.guesses) == (len(left), turn.guesses + 1)
    assert set(after.missed) == {*turn.missed, letter} - set(after.board)
    assert after.word == (min(left) if len(left) == 1 else None)
    return after, left


def test_no_order_of_guesses_does_better_than_the_value(objective, weak_lines):
    """Plays every game there is, with a letter of no word too."""
    for seed in range(5):
        words = random_words(seed, 60)
        games, _ = games_of(words, objective=objective)
        turns, seen, counts = [(games.at(), words)], set(), []
        while turns:
            turn, left = turns.pop()
            if turn.won:
                counts.append(getattr(turn, objective))
            elif (place := (turn.board, turn.missed)) not in seen:
                seen.add(place)
                letters = set(turn.alphabet + "z") - set("".join(place))
                turns += [guess(games, turn, left, letter) for letter in sorted(letters)]
        assert min(counts) == minimax(frozenset(words), objective)


@pytest.mark.parametrize(
    "options",
    [{"letters": 4}, {"letters": 15}, {"letters": 12, "objective": "misses"}, {"board": "___e__"}],
    ids=str,
)
def test_players_on_real_words(options):
    games, result = games_of(None, **options)
    words, rng = candidates(result.request, wordlist_of(None)), random.Random(0)

    Proof(result.proof).check(words)

    def count_of(player):
        turn, left = games.at(), words
        while turn.won is None:
            fresh = sorted(set(turn.alphabet) - set(turn.board + turn.missed))
            turn, left = guess(games, turn, left, player(turn, left, fresh))
        return getattr(turn, result.request.objective)

    def our_strategy(turn, left, fresh):
        tree = result.tree
        while tree["guess"] not in fresh:
            (reply,) = replies(left, tree["guess"])
            tree = tree["then"][reply]
        return tree["guess"]

    def commonest(turn, left, fresh):
        return max(fresh, key=Counter(letter for word in left for letter in set(word)).__getitem__)

    assert count_of(our_strategy) == result.value
    assert count_of(lambda turn, *_: games.hint(turn).letter) == result.value
    assert count_of(commonest) >= result.value
    for _ in range(5):
        assert count_of(lambda turn, left, fresh: rng.choice(fresh)) >= result.value


def test_a_hint_is_good_for_what_it_says_after_any_guesses(objective):
    for seed in range(6):
        words, rng = random_words(seed, 60), random.Random(seed)
        games, _ = games_of(words, objective=objective)
        turn = games.at()
        while turn.won is None:
            hint = games.hint(turn)
            for reply, left in replies(words, hint.letter).items():
                cost = objective == "guesses" or hint.letter not in reply
                assert cost + minimax(left, objective) <= hint.enough
            letter = rng.choice(sorted(set(turn.alphabet) - set(turn.board + turn.missed)))
            turn, words = guess(games, turn, words, letter)


def test_the_last_life_loses_even_if_one_word_is_left():
    games, _ = games_of(ILLS, objective="misses")
    for lives, won in [(4, False), (5, True)]:
        turn = games.at(lives=lives)
        for letter in "ibdfg":
            turn = games.after(turn, letter)
        assert (turn.won, turn.lives, turn.word, turn.misses) == (won, lives - 4, "hills", 4)
        assert games.at(turn.board, turn.missed, lives) == turn


def test_what_is_no_move_is_refused():
    games, _ = games_of(ILLS, board="_i___")
    turn = games.after(games.at(), "B")
    for typed, reason in [("b", "already"), ("I", "already"), ("df", "one letter"), ("_", "one")]:
        with pytest.raises(InputError, match=reason):
            games.after(turn, typed)
    with pytest.raises(InputError, match="began at _i___"):
        games.at("o____")
    with pytest.raises(InputError, match="no word fits"):
        games.at("_i___", "l")
    with pytest.raises(InputError, match="is over"):
        games.after(games.at("bi___"), "s")


@pytest.mark.parametrize("digit", ["7", "٧"])
def test_a_digit_is_a_guess_only_if_the_list_has_digits(digit):
    games, _ = games_of(ILLS)
    with pytest.raises(InputError, match="has no digits"):
        games.after(games.at(), digit)
    games, _ = games_of([*ILLS, "b52"], letters=5)
    assert games.after(games.at(), digit).missed == digit

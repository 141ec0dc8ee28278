"""Hangman on strings and sets, and seeded lists that are small enough for it."""

import random
from collections import defaultdict
from functools import cache
from itertools import combinations, product

import highspy


@cache
def shown(word, letter):
    return "".join(c if c == letter else "_" for c in word)


def replies(words, letter):
    groups = defaultdict(set)
    for word in words:
        groups[shown(word, letter)].add(word)
    return {reply: frozenset(group) for reply, group in groups.items()}


@cache
def cost(reply, objective):
    return objective == "guesses" or set(reply) == {"_"}


@cache
def splits(words):
    """The replies to each letter that tells some of a frozenset of words apart."""
    every = (replies(words, letter) for letter in set("".join(words)))
    return [groups for groups in every if len(groups) > 1]


@cache
def minimax(words, objective):
    """The value of a frozenset of words."""
    worst_cases = (
        max(cost(reply, objective) + minimax(left, objective) for reply, left in groups.items())
        for groups in splits(words)
    )
    return min(worst_cases, default=0)


def tree_cost(tree, words, objective):
    if isinstance(tree, str):
        assert set(words) == {tree}
        return 0
    groups = replies(words, tree["guess"])
    assert groups.keys() == tree["then"].keys()
    return max(
        cost(reply, objective) + tree_cost(tree["then"][reply], left, objective)
        for reply, left in groups.items()
    )


@cache
def most_wins(words, lives):
    """The most of a frozenset of words that one strategy wins."""
    if not lives or len(words) == 1:
        return min(lives, 1)
    return max(
        sum(most_wins(left, lives - cost(reply, "misses")) for reply, left in groups.items())
        for groups in splits(words)
    )


def commonest_wins(words, lives):
    return len(commonest_won(dict.fromkeys(words, 1), lives))


def won(tree, words, lives):
    """The words that a strategy wins. It must give up where its last life goes, and only there."""
    assert (tree is None) == (lives == 0)
    if not isinstance(tree, dict):
        assert tree is None or set(words) == {tree}
        return {tree} - {None}
    groups = replies(words, tree["guess"])
    assert groups.keys() == tree["then"].keys()
    return {
        word
        for reply, left in groups.items()
        for word in won(tree["then"][reply], left, lives - cost(reply, "misses"))
    }


def line_value(words, board, objective):
    """The least cost of identifying a word when the host always replies as the board does."""
    letters = sorted(set("".join(words)))

    def left(guesses):
        return sum(
            all(
                c == b or (c not in guesses and b not in guesses)
                for c, b in zip(word, board, strict=True)
            )
            for word in words
        )

    free = set(board) - {"_"} if objective == "misses" else set()
    for size in range(len(letters) + 1):
        fewest = min(left(free | set(guesses)) for guesses in combinations(letters, size))
        if objective == "guesses" and fewest <= 1:
            return size
        if objective == "misses" and fewest == 0:
            return size - 1
    raise AssertionError("guessing every letter ends every line")


def random_words(seed, most=150):
    """Sorted words of one length, many of them a change or two away from another."""
    rng = random.Random(seed)
    letters, length = "abcdefghi"[: rng.randint(5, 9)], rng.randint(2, 4)
    words = ["".join(rng.choices(letters, k=length))]
    for _ in range(rng.randint(4, most)):
        word = list(rng.choice(words))
        for _ in range(rng.choice([1, 2, 2, length])):
            word[rng.randrange(length)] = rng.choice(letters)
        words.append("".join(word))
    return tuple(sorted({*words, letters[0] * length, letters[1] * length}))


def best_weight(weights, lives, first=None):
    """The most weight that any strategy wins, or any that opens with `first`."""

    def after(words, lives, letter):
        groups = replies(words, letter).items()
        return sum(best(frozenset(left), lives - (letter not in reply)) for reply, left in groups)

    @cache
    def best(words, lives):
        if lives == 0 or len(words) == 1:
            return sum(map(weights.get, words)) if lives else 0
        splitting = (it for it in set("".join(words)) if len(replies(words, it)) > 1)
        return max(after(words, lives, letter) for letter in splitting)

    return after(weights, lives, first) if first else best(frozenset(weights), lives)


def commonest_won(weights, lives):
    """The words won by always guessing the letter that most weight holds, the first of equals."""
    if lives == 0 or len(weights) == 1:
        return set(weights) if lives else set()
    splitting = sorted(it for it in set("".join(weights)) if len(replies(weights, it)) > 1)
    letter = max(splitting, key=lambda it: sum(w for word, w in weights.items() if it in word))
    return {
        word
        for reply, left in replies(weights, letter).items()
        for word in commonest_won({it: weights[it] for it in left}, lives - (letter not in reply))
    }


def clever_value(words, lives):
    """The value against the cleverest host, by a programme over what every strategy wins."""

    @cache
    def winnable(words, lives):
        if lives == 0 or len(words) == 1:
            return {words if lives else frozenset()}
        return {
            frozenset().union(*choice)
            for letter in set("".join(words))
            if len(groups := replies(words, letter)) > 1
            for choice in product(
                *(winnable(frozenset(it), lives - (letter not in on)) for on, it in groups.items())
            )
        }

    programme = highspy.Highs()
    programme.silent()
    picks, value = {word: programme.addVariable() for word in words}, programme.addVariable()
    programme.addConstr(sum(picks.values()) == 1)
    for winners in filter(None, winnable(frozenset(words), lives)):
        programme.addConstr(sum(map(picks.get, winners)) <= value)
    programme.minimize(value)
    return programme.val(value)

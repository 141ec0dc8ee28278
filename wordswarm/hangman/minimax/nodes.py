"""The work at one node: bounding its candidates, ordering its letters, and making replies."""

import numpy as np

from wordswarm.contract.jit import helper, inline
from wordswarm.hangman.core.entries import recall
from wordswarm.hangman.core.kernels import sort_by
from wordswarm.hangman.core.tables import BITS, MISS, Array, Record
from wordswarm.hangman.minimax.tables import Game, Scratch, Stack

# What a word weighs, beyond 1, for being in a family of each size. Heavy sets tend to be hard.
_FAMILY_WEIGHT = np.array([1.5 ** min(size, 40) / size if size > 1 else 0 for size in range(257)])
_FREE_WEIGHT = 0.3  # of a reply that costs nothing
_BARRED = np.inf


@inline
def letter_bit(letter: int) -> int:
    return 1 << int(letter) % BITS


@inline
def cost_of(game: Game, hit: int) -> int:
    return 1 if hit == MISS or not game.misses else 0


@helper
def weigh(game: Game, words: Array, within: int, scratch: Scratch) -> tuple[int, int]:
    """Sets the words' weights. Gives the families' lower bound, and the letters that they allow.

    A guess takes at most one word from a family, so n words need n - 1 guesses. If that is all
    there is to spend, each guess that costs must be one of the family's pivots.
    """
    for word in words:
        for tie in range(game.first_tie[word], game.first_tie[word + 1]):
            family = scratch.families[game.tie_family[tie]]
            family.count += 1
            family.mask |= game.tie_mask[tie]
    largest, allowed = 1, -1
    for word in words:
        weight = 1.0
        for tie in range(game.first_tie[word], game.first_tie[word + 1]):
            family = scratch.families[game.tie_family[tie]]
            weight += _FAMILY_WEIGHT[family.count]
            largest = max(largest, family.count)
            allowed &= family.mask if family.count > within else -1
        scratch.weights[word] = weight
    for word in words:
        for tie in range(game.first_tie[word], game.first_tie[word + 1]):
            family = scratch.families[game.tie_family[tie]]
            family.count = family.mask = 0
    return largest - 1, allowed


@inline
def _add(tally: Record, size: int, key0: int, key1: int, weight: float) -> None:
    tally.count += size
    tally.key0 ^= key0
    tally.key1 ^= key1
    tally.weight += weight


@inline
def _clear(tally: Record) -> None:
    tally.count = tally.key0 = tally.key1 = 0
    tally.weight = 0.0


@inline
def _count(game: Game, word: int, hit: int, touched: int, scratch: Scratch) -> int:
    """Adds a word to a reply's tally, and gives the new number of replies touched."""
    tally = scratch.hit_tallies[hit]
    scratch.touched[touched] = hit
    touched += int(tally.count == 0)
    _add(tally, 1, game.keys[word, 0], game.keys[word, 1], scratch.weights[word])
    return touched


@helper
def survey(game: Game, stack: Stack, frame: Record, scratch: Scratch) -> int:
    """Scores each letter in `scratch.order`, lowest for the most even split by weight.

    Gives the greatest lower bound that the memo has for any reply, which holds for the frame too: a
    subset never needs more than its superset. The letters' tallies are left holding their misses.
    """
    touched, total, lower = 0, 0.0, 0
    for word in stack.words[frame.start : frame.end]:
        total += scratch.weights[word]
        for hit in game.hits[word]:
            if hit != MISS:
                touched = _count(game, word, hit, touched, scratch)
    size = frame.end - frame.start
    for letter in range(len(scratch.letter_tallies)):
        miss = scratch.letter_tallies[letter]
        miss.count, miss.key0, miss.key1, miss.weight = size, frame.key0, frame.key1, total
        scratch.order[letter] = 0.0
    for hit in scratch.touched[:touched]:
        tally, letter = scratch.hit_tallies[hit], game.hit_letter[hit]
        _add(scratch.letter_tallies[letter], -tally.count, tally.key0, tally.key1, -tally.weight)
        lower = max(lower, _score(stack, frame, tally, cost_of(game, hit), scratch.order[letter:]))
        _clear(tally)
    for letter in range(len(scratch.letter_tallies)):
        miss = scratch.letter_tallies[letter]
        lower = max(lower, _score(stack, frame, miss, 1, scratch.order[letter:]))
    return lower


@inline
def _score(stack: Stack, frame: Record, reply: Record, cost: int, score: Array) -> int:
    """Adds a reply to its letter's score, or bars the letter. Gives the reply's lower bound."""
    if reply.count == 0:
        return 0
    lower = 0
    useless = reply.count == frame.end - frame.start
    if not useless and reply.count - 1 > frame.within - cost:
        lower = recall(stack.memo, reply.key0, reply.key1)[0]
    if useless or lower + cost > frame.within:
        score[0] = _BARRED
    score[0] += reply.weight * reply.weight * (1.0 if cost else _FREE_WEIGHT)
    return lower


@helper
def list_options(game: Game, options: Array, allowed: int, scratch: Scratch) -> int:
    """Lists the surveyed letters that are allowed and not barred, best first; gives how many.

    Where only misses cost, a letter that splits the words and cannot miss is the one option: it
    costs nothing, and leaves only subsets.
    """
    count = 0
    for letter in range(len(options)):
        if scratch.order[letter] < _BARRED and allowed & letter_bit(letter):
            options[count] = letter
            count += 1
    sort_by(options, count, scratch.order)
    for letter in options[:count]:
        if game.misses and scratch.letter_tallies[letter].count == 0:
            options[0] = letter
            return 1
    return count


@helper
def make_replies(
    game: Game, stack: Stack, frame: Record, by_weight: bool, scratch: Scratch
) -> None:
    """Groups the frame's words by their replies to its letter.

    The replies come in the order of a stored strategy, or else the likeliest to fail first.
    """
    words, touched = stack.words[frame.start : frame.end], 0
    first, end = game.first_hit[frame.letter], game.first_hit[frame.letter + 1]
    for index, word in enumerate(words):
        reply = MISS
        for hit in game.hits[word]:
            reply += hit if first <= hit < end else 0
        scratch.spare[0, index], scratch.spare[1, index] = word, reply
        touched = _count(game, word, reply, touched, scratch)
    for hit in scratch.touched[:touched]:
        scratch.order[hit] = -scratch.hit_tallies[hit].weight if by_weight else hit
    if game.misses:
        scratch.order[MISS] = -np.inf
    sort_by(scratch.touched, touched, scratch.order)
    frame.reply, frame.end_reply, start = (
        frame.first_reply,
        frame.first_reply + touched,
        frame.start,
    )
    for index in range(touched):
        made, tally = (
            stack.replies[frame.reply + index],
            scratch.hit_tallies[scratch.touched[index]],
        )
        made.hit, made.key0, made.key1 = scratch.touched[index], tally.key0, tally.key1
        made.start, made.end = start, start + tally.count
        tally.count, start = start, made.end  # from here on, where its next word goes
    for index in range(len(words)):
        tally = scratch.hit_tallies[scratch.spare[1, index]]
        stack.words[tally.count] = scratch.spare[0, index]
        tally.count += 1
    for hit in scratch.touched[:touched]:
        _clear(scratch.hit_tallies[hit])

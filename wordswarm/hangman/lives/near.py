"""Bounds a set's loss by what the memo knows of slightly larger sets.

A *near* word would be a candidate but for one letter that missed. Putting back those of one letter
adds no more to the loss than they weigh. That larger set is often known, from a line of play in
which the letter was not guessed. The bound holds for any words, so one left out costs only time.
"""

from wordswarm.contract.jit import inline
from wordswarm.hangman.core.entries import recall
from wordswarm.hangman.core.tables import MISS, Record
from wordswarm.hangman.lives.tables import KEY0, KEY1, LIFE, NEAR_SHARE, WEIGHT, Letters, Stack

_LOOK_STEPS = 10


@inline
def inherit(letters: Letters, stack: Stack, frame: Record, parent: Record) -> None:
    """Keeps the parent's near words that give the frame's reply. A miss adds those it drops."""
    size, near, letter, end = frame.end - frame.start, stack.near, parent.letter, parent.end_near
    if size == parent.end - parent.start:
        frame.first_near = parent.first_near
        return
    if 2 * end - parent.first_near + parent.holders >= len(near):
        return
    place, hit = letters.places[stack.words[frame.start], letter], MISS
    if place:
        hit = letters.hits[stack.words[frame.start], place - 1]
    for entry in near[parent.first_near : end]:
        near[end] = entry
        fits = letters.places[entry >> 8, letter] == place
        end += fits and (place == 0 or letters.hits[entry >> 8, place - 1] == hit)
    if place == 0 and parent.held <= NEAR_SHARE * parent.weight:
        for word in stack.words[parent.start : frame.start]:
            near[end] = word << 8 | letter
            end += 1
    frame.end_near = end
    stack.status[0].steps += (parent.end_near - parent.first_near) // 2


@inline
def bounds(
    letters: Letters, stack: Stack, frame: Record, lives: int, enough: int
) -> tuple[int, int]:
    """Lower bounds on the frame's loss, with these lives and with one fewer."""
    index, lower, poorer = frame.first_near, 0, 0
    while index < frame.end_near and lower < enough:
        letter, key0, key1, weight = stack.near[index] & 255, frame.key0, frame.key1, 0
        while index < frame.end_near and stack.near[index] & 255 == letter:
            word = stack.near[index] >> 8
            key0, key1 = key0 ^ letters.traits[word, KEY0], key1 ^ letters.traits[word, KEY1]
            weight, index = weight + letters.traits[word, WEIGHT], index + 1
        stack.status[0].steps += _LOOK_STEPS
        lower = max(lower, recall(stack.memo, key0 ^ lives * LIFE, key1)[0] - weight)
        if lives > 1 and lower < enough:
            poorer = max(poorer, recall(stack.memo, key0 ^ (lives - 1) * LIFE, key1)[0] - weight)
    return lower, poorer

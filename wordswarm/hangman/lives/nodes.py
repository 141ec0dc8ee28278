"""The work at one node: ranking its letters, and splitting its candidates by one of them."""

from wordswarm.contract.jit import inline
from wordswarm.hangman.core.kernels import count_bits, sort_by
from wordswarm.hangman.core.tables import BITS, Array, Record
from wordswarm.hangman.lives.frames import WRITE
from wordswarm.hangman.lives.tables import (
    KEY0,
    KEY1,
    MASK,
    NO_LETTER,
    SKEWED_SHARE,
    WEIGHT,
    Letters,
    Stack,
)

_SIX_BITS, _LOW_BITS = 0x3F3F3F3F3F3F3F3F, 0x0101010101010101
_BATCH = 127  # words whose holders one byte can count, with the sign bit left clear
_FEW = 32  # words, among which letters that one alone holds are common enough to look for


@inline
def letter_of(rank: int) -> int:
    return 255 - (rank & 255)


@inline
def held_of(rank: int) -> int:
    return rank >> 8


@inline
def _count_holders(letters: Letters, words: Array, ranks: Array) -> None:
    for first in range(0, len(words), _BATCH):
        batch = words[first : first + _BATCH]
        for eight in range(letters.eights.shape[1]):
            counts = 0
            for word in batch:  # a place is at most 64, so adding 63 sets bit 6 of any but 0
                counts += letters.eights[word, eight] + _SIX_BITS >> 6 & _LOW_BITS
            for byte in range(8):
                ranks[8 * eight + byte] += (counts >> 8 * byte & 255) << 8


@inline
def _add_weights(letters: Letters, words: Array, sign: int, frame: Record, held: Array) -> int:
    """Adds words to the frame's sums, or takes them off. Gives the letters that one alone holds."""
    once, twice, lightest, squares = 0, 0, frame.lightest, 0.0
    for word in words:
        weight, mask = letters.traits[word, WEIGHT], letters.traits[word, MASK]
        once, twice, lightest = once | mask, twice | once & mask, min(lightest, weight)
        squares += float(weight) * weight
        for place in range(letters.distinct.shape[1]):
            held[letters.distinct[word, place]] += sign * weight
    frame.lightest = lightest
    frame.squares += sign * squares
    return int(once & ~twice)


@inline
def _weigh_holders(letters: Letters, stack: Stack, frame: Record, ranks: Array) -> None:
    """Of the letters that one word alone is seen to hold, it keeps just the heaviest."""
    depth, size = stack.status[0].depth, frame.end - frame.start
    held, parent, singles, best = stack.held[depth], stack.frames[max(0, depth - 1)], 0, 0
    # Most of the work is in misses, which are their parent's candidates less the first few.
    is_rest = depth > 0 and parent.phase < WRITE and parent.end == frame.end
    if is_rest and frame.start - parent.start + _FEW < size:
        for letter in range(len(held)):
            held[letter] = stack.held[depth - 1, letter]
        frame.lightest, frame.squares = parent.lightest, parent.squares
        _add_weights(letters, stack.words[parent.start : frame.start], -1, frame, held)
    else:
        for letter in range(len(held)):
            held[letter] = 0
        frame.lightest, frame.squares = frame.weight, 0.0
        singles = _add_weights(letters, stack.words[frame.start : frame.end], 1, frame, held)
    frame.skewed = float(frame.weight) * frame.weight < SKEWED_SHARE * size * frame.squares
    for letter in range(len(ranks)):
        ranks[letter] += held[letter] << 8
    while singles:
        for letter in range(count_bits((singles & -singles) - 1), len(ranks), BITS):
            best, ranks[letter] = max(best, ranks[letter]), 0
        singles &= singles - 1
    if best:
        frame.single, ranks[letter_of(best)] = letter_of(best), best


@inline
def _hit(letters: Letters, word: int, letter: int) -> int:
    """The reply of a word that holds the letter."""
    return int(letters.hits[word, letters.places[word, letter] - 1])


@inline
def _splits(letters: Letters, words: Array, letter: int) -> bool:
    """Whether words that all hold a letter differ in its places."""
    first = _hit(letters, words[0], letter)
    for word in words:  # noqa: SIM110 (Numba has no `any` of a generator)
        if _hit(letters, word, letter) != first:
            return True
    return False


@inline
def best_rank(ranks: Array) -> int:
    best = 0
    for letter in range(len(ranks)):
        best = max(best, ranks[letter])
    return best


@inline
def rank_letters(letters: Letters, stack: Stack, frame: Record, ranks: Array) -> int:
    """Ranks the letters that split the frame's candidates, and gives the best rank.

    A letter that all hold is free, so if it splits them no other needs trying.
    """
    words = stack.words[frame.start : frame.end]
    for letter in range(len(ranks)):
        ranks[letter] = 255 - letter
    frame.lightest, frame.single, frame.skewed = 1, NO_LETTER, False
    if letters.even:
        _count_holders(letters, words, ranks)
    else:
        _weigh_holders(letters, stack, frame, ranks)
    idle = frame.idle
    while idle:
        ranks[count_bits((idle & -idle) - 1)] = 0
        idle &= idle - 1
    while True:
        rank = best_rank(ranks)
        letter = letter_of(rank)
        if held_of(rank) < frame.weight or _splits(letters, words, letter):
            return rank
        ranks[letter] = 0
        if letter < BITS:
            frame.idle |= 1 << letter


@inline
def bring_forward(letters: Letters, words: Array, letter: int) -> int:
    """Puts the words that hold a letter before the rest, and gives how many they are."""
    holders = 0
    for index in range(len(words)):
        word = words[index]
        words[index] = words[holders]
        words[holders] = word
        holders += letters.places[word, letter] != 0
    return holders


@inline
def split(letters: Letters, stack: Stack, frame: Record, least: int, by_size: bool) -> None:
    """Groups the frame's candidates by their replies to its letter, with the miss last.

    Lists as parts the hits with `least` words or more: the smallest first, but the heaviest in a
    skewed set, or else in the order of a stored strategy.
    """
    frame.holders = bring_forward(letters, stack.words[frame.start : frame.end], frame.letter)
    words = stack.words[frame.start : frame.start + frame.holders]
    key0, key1, held = frame.key0, frame.key1, 0
    for word in words:
        key0 ^= letters.traits[word, KEY0]
        key1 ^= letters.traits[word, KEY1]
        held += letters.traits[word, WEIGHT]
    frame.miss_key0, frame.miss_key1, frame.held = key0, key1, held
    frame.part = frame.end_part = frame.first_part
    if len(words) >= least:
        _list_hits(letters, stack, frame, least, by_size)


@inline
def _list_hits(letters: Letters, stack: Stack, frame: Record, least: int, by_size: bool) -> None:
    words = stack.words[frame.start : frame.start + frame.holders]
    tallies, touched, hits = stack.tallies, stack.touched, 0
    for index, word in enumerate(words):
        hit = _hit(letters, word, frame.letter)
        stack.spare[0, index], stack.spare[1, index] = word, hit
        tally = tallies[hit]
        touched[hits] = hit
        hits += tally.count == 0
        tally.count += 1
        tally.weight += letters.traits[word, WEIGHT]
        tally.key0 ^= letters.traits[word, KEY0]
        tally.key1 ^= letters.traits[word, KEY1]
    listed = 0
    for index in range(hits):  # those to list go to the front
        hit = touched[index]
        touched[index] = touched[listed]
        touched[listed] = hit
        listed += tallies[hit].count >= least
        size = -tallies[hit].weight if frame.skewed else tallies[hit].count
        stack.order[hit] = size if by_size else hit
    if listed > 1:
        sort_by(touched, listed, stack.order)
    start = 0
    for index in range(hits):
        tally = tallies[touched[index]]
        if index < listed:
            part = stack.parts[frame.first_part + index]
            part.start, part.end = frame.start + start, frame.start + start + tally.count
            part.key0, part.key1, part.weight = tally.key0, tally.key1, tally.weight
        tally.count, start = start, start + tally.count  # from here on, where its next word goes
    if listed and hits > 1:
        for index in range(len(words)):
            tally = tallies[stack.spare[1, index]]
            words[tally.count] = stack.spare[0, index]
            tally.count += 1
    for index in range(hits):
        tally = tallies[touched[index]]
        tally.count = tally.key0 = tally.key1 = tally.weight = 0
    frame.end_part = frame.first_part + listed

"""The questions that a proof's maker asks at each position."""

from wordswarm.contract.jit import helper, kernel
from wordswarm.hangman.core.entries import recall
from wordswarm.hangman.core.kernels import count_bits
from wordswarm.hangman.core.tables import MISS, Array, Record
from wordswarm.hangman.minimax.covers import NO_COVER, PATIENCE, _pose, _search
from wordswarm.hangman.minimax.tables import COVERS, Game, Lines, Scratch

_WIDENING_STEPS = 2_000  # that a wider claim may take, beyond a multiple of the narrower one's


@kernel
def hardest_replies(game: Game, words: Array, memo: Array, tallies: Array, found: Array) -> None:
    """Sets `found[letter]` to a reply that splits the words, and the memo's lower bound for it.

    Row 0 is for the miss and row 1 for the hardest hit; a bound is -1 where there is no such
    reply. `tallies` is int64[hit + letter + 1, 3], and `found` int64[letter, 2, 2].
    """
    hits, whole = len(game.hit_letter), len(tallies) - 1
    for row in range(len(tallies)):
        tallies[row, 0] = tallies[row, 1] = tallies[row, 2] = 0
    for word in words:
        _tally(tallies, whole, game, word)
        for hit in game.hits[word]:
            if hit != MISS:
                _tally(tallies, hit, game, word)
                _tally(tallies, hits + game.hit_letter[hit], game, word)
    for letter in range(len(found)):
        found[letter, 0, 0] = found[letter, 1, 0] = MISS
        found[letter, 0, 1] = found[letter, 1, 1] = -1
        held, every = tallies[hits + letter], tallies[whole]
        if 0 < held[0] < len(words):
            found[letter, 0, 1] = recall(memo, held[1] ^ every[1], held[2] ^ every[2])[0]
        for hit in range(game.first_hit[letter], game.first_hit[letter + 1]):
            if 0 < tallies[hit, 0] < len(words):
                lower = recall(memo, tallies[hit, 1], tallies[hit, 2])[0]
                if lower > found[letter, 1, 1]:
                    found[letter, 1, 0], found[letter, 1, 1] = hit, lower


@helper
def _tally(tallies: Array, row: int, game: Game, word: int) -> None:
    tallies[row, 0] += 1
    tallies[row, 1] ^= game.keys[word, 0]
    tallies[row, 2] ^= game.keys[word, 1]


@kernel
def keep_reply(game: Game, words: Array, letter: int, reply: int) -> tuple[int, int, int]:
    """Moves to the front the words that give a reply to a letter. Gives how many, and their key."""
    first, end, count, key0, key1 = game.first_hit[letter], game.first_hit[letter + 1], 0, 0, 0
    for word in words:
        own = MISS
        for hit in game.hits[word]:
            own += hit if first <= hit < end else 0
        if own == reply:
            words[count], count = word, count + 1
            key0, key1 = key0 ^ game.keys[word, 0], key1 ^ game.keys[word, 1]
    return count, key0, key1


@kernel
def largest_family(game: Game, words: Array, counts: Array) -> tuple[int, int]:
    """The family that has most of the words, and how many. `counts` is zero before and after."""
    largest, size = -1, 0
    for word in words:
        for family in game.tie_family[game.first_tie[word] : game.first_tie[word + 1]]:
            counts[family] += 1
            if counts[family] > size:
                largest, size = int(family), counts[family]
    for word in words:
        for family in game.tie_family[game.first_tie[word] : game.first_tie[word + 1]]:
            counts[family] = 0
    return largest, size


@helper
def _holds(
    lines: Lines, line: int, played: int, needs: int, misses: bool,
    scratch: Scratch, status: Record, steps: int,
) -> bool:  # fmt: skip
    """Whether the line is shown, within the steps, to need that many more after those played."""
    played, left = played | lines.free[line], needs - 1 + misses
    for cover in lines.covers[line]:
        if cover >= 0 and count_bits(cover & ~played) <= left:
            return False
    _pose(lines.masks[line, : lines.size[line]], played, left, misses, scratch)
    cover = _search(scratch, status, status.steps + steps)
    if cover >= 0:
        lines.covers[line, status.steps % COVERS] = cover
    return bool(cover == NO_COVER)


@kernel
def find_line(
    lines: Lines, among: Array, played: int, needs: int, wished: Array,
    misses: bool, scratch: Scratch, statuses: Array,
) -> tuple[int, int]:  # fmt: skip
    """The first of some lines that needs that many more after the letters played, or -1.

    With it comes `played`, widened by each bit of `wished` in turn that leaves this true.
    """
    status = statuses[0]
    for line in among:
        if lines.value[line] < needs:
            break
        began = status.steps
        if _holds(lines, line, played, needs, misses, scratch, status, PATIENCE):
            steps = 2 * (status.steps - began) + _WIDENING_STEPS
            for bit in wished:
                if bit & ~played and _holds(
                    lines, line, played | bit, needs, misses, scratch, status, steps
                ):
                    played |= bit
            return int(line), played
    return -1, 0

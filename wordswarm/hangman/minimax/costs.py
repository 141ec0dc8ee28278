"""Depth-first search for a strategy within a cost, on an explicit stack so that it can pause."""

import numpy as np

from wordswarm.contract.jit import helper, inline, kernel
from wordswarm.hangman.core.entries import LETTER, TRIED, WIDTH, field, recall, settle
from wordswarm.hangman.core.state import NO_LIMIT
from wordswarm.hangman.core.tables import Record
from wordswarm.hangman.minimax import nodes
from wordswarm.hangman.minimax.covers import PATIENCE, narrow
from wordswarm.hangman.minimax.nodes import cost_of, letter_bit, weigh
from wordswarm.hangman.minimax.tables import (
    ANY,
    FAILS,
    OPEN,
    UNSURE,
    WINS,
    Game,
    Lines,
    Scratch,
    Stack,
)

# Orders of replies. Numba would compile a callee once for each plain True or False.
BY_WEIGHT, AS_STORED = np.True_, np.False_
_NODE_STEPS = 300  # for a node, beside its words and lines


@inline
def _verdict_of(known: tuple[int, int, int], within: int, width: int) -> int:
    """What a memo's entry says."""
    lower, upper, tag = known
    if lower > within:
        return FAILS
    if upper <= within:
        return WINS
    return UNSURE if field(tag, TRIED) > within and field(tag, WIDTH) >= width else OPEN


@kernel
def expand(game: Game, lines: Lines, stack: Stack, scratch: Scratch) -> int:
    """Lists the letters that the top frame must try, and gives a verdict if one is plain.

    With WINS, the frame's letter is the one that wins. With FAILS, `within` may have been raised
    to the most that is known to fail.
    """
    status = stack.status[0]
    frame, options = stack.frames[status.depth], stack.options[status.depth]
    known = recall(stack.memo, frame.key0, frame.key1)
    frame.letter = field(known[2], LETTER)
    verdict = _verdict_of(known, frame.within, frame.width)
    if verdict != OPEN:
        return verdict
    words = stack.words[frame.start : frame.end]
    status.nodes += 1
    status.steps += _NODE_STEPS + 2 * len(words) * len(game.letters)
    lower, allowed = weigh(game, words, frame.within, scratch)
    if lower <= frame.within:
        lower = nodes.survey(game, stack, frame, scratch)
    if lower > frame.within:
        frame.within = lower - 1
        return FAILS
    frame.options = nodes.list_options(game, options, allowed, scratch)
    if min(len(words) - 1, len(options) - status.depth) <= frame.within:  # any split will do
        frame.letter = options[0]
        return WINS
    _consult_lines(game, lines, stack, scratch)
    return OPEN if frame.options else FAILS


@helper
def _consult_lines(game: Game, lines: Lines, stack: Stack, scratch: Scratch) -> None:
    """Strikes out the top frame's options that lose to a line."""
    status = stack.status[0]
    frame, options = stack.frames[status.depth], stack.options[status.depth]
    allowed, deadline = 0, status.steps + PATIENCE
    for letter in options[: frame.options]:
        allowed |= letter_bit(letter)
    for line in stack.lines[status.depth, : frame.lines]:
        if lines.value[line] < frame.within or not allowed:
            break
        allowed = narrow(lines, line, frame, allowed, game.misses, scratch, status, deadline)
    count = 0
    for letter in options[: frame.options]:
        options[count] = letter
        count += allowed & letter_bit(letter) != 0
    frame.options = count


@kernel
def play(game: Game, stack: Stack, scratch: Scratch, by_weight: np.bool_) -> None:
    """Makes the replies to the top frame's letter."""
    status = stack.status[0]
    frame = stack.frames[status.depth]
    words = stack.words[frame.start : frame.end]
    status.steps += len(words) * len(game.letters)
    if by_weight and frame.option:  # the first option finds the weights as `expand` left them
        weigh(game, words, frame.within, scratch)
    nodes.make_replies(game, stack, frame, bool(by_weight), scratch)


@helper
def _push(game: Game, lines: Lines, stack: Stack, width: int) -> None:
    """Opens a frame for the top frame's current reply."""
    status = stack.status[0]
    depth = status.depth
    frame, child = stack.frames[depth], stack.frames[depth + 1]
    reply = stack.replies[frame.reply]
    child.start, child.end, child.key0, child.key1 = reply.start, reply.end, reply.key0, reply.key1
    child.within, child.width = frame.within - cost_of(game, reply.hit), width
    child.guessed = frame.guessed | letter_bit(frame.letter)
    child.option, child.first_reply, child.began = -1, frame.end_reply, status.steps
    count = 0
    for line in stack.lines[depth, : frame.lines]:
        stack.lines[depth + 1, count] = line
        count += lines.reply[line, frame.letter] == reply.hit
    child.lines = count
    status.depth += 1


@inline
def _advance(game: Game, lines: Lines, stack: Stack, scratch: Scratch) -> int:
    """The top frame's verdict, or OPEN once it has opened a frame for a reply."""
    depth = stack.status[0].depth
    frame = stack.frames[depth]
    if frame.option < 0:
        verdict = expand(game, lines, stack, scratch)
        if verdict != OPEN:
            return verdict
        frame.heard, frame.unsure = OPEN, False
    while True:
        if frame.heard == WINS:
            frame.reply += 1
            if frame.reply == frame.end_reply:
                return WINS
        elif frame.heard != OPEN and cost_of(game, stack.replies[frame.reply].hit) == 0:
            return int(frame.heard)  # a subset fails with all of the cost to spend
        else:
            frame.unsure |= frame.heard == UNSURE
            frame.option += 1
            if frame.option == frame.options:
                return UNSURE if frame.unsure else FAILS
            if frame.option > frame.width:
                return UNSURE
            frame.letter = stack.options[depth, frame.option]
            play(game, stack, scratch, BY_WEIGHT)
        reply = stack.replies[frame.reply]
        within = frame.within - cost_of(game, reply.hit)
        width = frame.width if frame.width == ANY else frame.width - frame.option
        if reply.end - reply.start - 1 <= within:
            frame.heard = WINS
        else:
            frame.heard = _verdict_of(recall(stack.memo, reply.key0, reply.key1), within, width)
        if frame.heard == OPEN:
            _push(game, lines, stack, width)
            return OPEN


@kernel
def record(stack: Stack, verdict: int) -> None:
    """Memoises the top frame's verdict, and notes it for others if it was costly to prove."""
    frame = stack.frames[stack.status[0].depth]
    if verdict == WINS:
        found = 0, frame.within, frame.letter << LETTER
    elif verdict == FAILS:
        found = frame.within + 1, NO_LIMIT, 0
    else:
        found = 0, NO_LIMIT, frame.within + 1 << TRIED | frame.width << WIDTH
    settle(stack, frame, frame.key0, found, verdict != UNSURE)


@inline
def _next_anchor(game: Game, lines: Lines, stack: Stack) -> bool:
    """Opens a frame for the next reply that the strategy must answer, if there is one."""
    status = stack.status[0]
    while status.depth >= 0:
        frame: Record = stack.frames[status.depth]
        if frame.reply == frame.end_reply:
            status.depth -= 1
            continue
        reply = stack.replies[frame.reply]
        status.least_left = min(status.least_left, frame.within - cost_of(game, reply.hit))
        if reply.end - reply.start > 1:
            _push(game, lines, stack, ANY)
        frame.reply += 1
        if reply.end - reply.start > 1:
            status.anchor = status.depth
            return True
    return False


@kernel
def search(game: Game, lines: Lines, stack: Stack, scratch: Scratch, until: int) -> int:
    """The verdict on the first frame, or OPEN if `status.steps` reaches `until` before it.

    With WINS, `stack.strategy` is a whole strategy. Its guesses are chosen in preorder, each by a
    search of its own. The memo mostly answers those at once, but nothing rests on its keeping them.
    """
    status = stack.status[0]
    while status.steps < until:
        verdict = _advance(game, lines, stack, scratch)
        if verdict == OPEN:
            continue
        record(stack, verdict)
        if status.depth > status.anchor:
            status.depth -= 1
            stack.frames[status.depth].heard = verdict
        elif verdict != WINS:
            return verdict
        else:
            stack.strategy[status.written] = stack.frames[status.depth].letter
            status.written += 1
            play(game, stack, scratch, AS_STORED)
            if not _next_anchor(game, lines, stack):
                return WINS
    return OPEN

"""Depth-first search for the fewest losses, on an explicit stack so that it can pause.

A frame is a function call: it *asks* by filling in the frame above it, and reads the answer there
in its next phase. An exact frame ends with `lower == upper`, or with `lower` at its limit or above.
"""

from wordswarm.hangman.kernels.entries import NOTHING, recall, write
from wordswarm.hangman.lives.entries import MAX_LOSS, pack, remember, unpack, with_lives
from wordswarm.hangman.lives.nodes import (
    best_rank,
    bring_forward,
    holders_of,
    letter_of,
    rank_letters,
    split,
)
from wordswarm.hangman.lives.tables import (
    COMMONEST,
    FREE_SHARE,
    GREEDY,
    NO_LETTER,
    NO_LIMIT,
    Letters,
    Stack,
)
from wordswarm.hangman.state import EXACT
from wordswarm.hangman.tables import Record, Scratch
from wordswarm.jit import helper, inline, kernel

# The phases of a frame that searches. One that begins with NAME also finds a letter for `upper`.
OPEN, NAME, NEXT_LETTER, POORER_HEARD, TRY, NEXT_HIT, HIT_HEARD = range(7)
FREE_GUESSED, FREE_HEARD, MISS, MISS_HEARD, TALLY, CLOSE = range(7, 13)
# The phases of a frame that writes a strategy.
WRITE, WRITE_HEARD, WRITE_HIT = range(13, 16)
ASKED, ANSWERED = -1, -2  # what a phase gives instead of the next phase

_SMALL = 8  # words: so few are solved exactly whatever is asked, since that answer serves again
_FREE_HITS = 3 / 16  # of the limit, what the hits must lose for a free reply to be worth a look
_NODE_STEPS, _SPLIT_STEPS = 30, 15  # beside one for each word
_COSTLY_EFFORT = 14  # a bound that took fewer than about 2**14 steps is not worth passing on


@inline
def _ask(frame: Record, child: Record, phase: int, lives: int, limit: int, width: int) -> int:
    """Asks about the candidates that the child already has; the frame goes on at `phase`."""
    frame.phase = phase
    child.phase, child.lives, child.limit, child.width = OPEN, lives, limit, width
    child.idle, child.first_part, child.lower = frame.idle, frame.end_part, 0
    return ASKED


@inline
def _take(child: Record, words: Record) -> None:
    child.start, child.end, child.key0, child.key1 = words.start, words.end, words.key0, words.key1


@inline
def _take_miss(child: Record, frame: Record) -> None:
    child.start, child.end = frame.start + frame.holders, frame.end
    child.key0, child.key1 = frame.miss_key0, frame.miss_key1


@inline
def _bounds(stack: Stack, key0: int, key1: int, size: int, lives: int) -> tuple[int, int]:
    """What is known of a loss with no search. Any letter that splits wins a word for each life."""
    if lives == 0 or size <= lives:
        loss = 0 if lives else size
        return loss, loss
    if size <= MAX_LOSS:
        known = recall(stack.memo, with_lives(key0, lives), key1)
        if known != NOTHING:
            lower, upper, _, _ = unpack(known)
            return lower, upper
    return 0, size - lives


@inline
def _open(letters: Letters, stack: Stack, frame: Record) -> int:
    status, size = stack.status[0], frame.end - frame.start
    frame.upper, frame.best, tried = max(0, size - frame.lives), NO_LETTER, 0
    if frame.width != COMMONEST and frame.lives < size <= MAX_LOSS:
        known = recall(stack.memo, with_lives(frame.key0, frame.lives), frame.key1)
        if known != NOTHING:
            lower, frame.upper, tried, frame.best = unpack(known)
            frame.lower = max(frame.lower, lower)
    settled = frame.lower >= min(frame.limit, frame.upper) or tried >= frame.width
    if settled and (frame.phase == OPEN or frame.best != NO_LETTER):
        return ANSWERED
    frame.began = status.steps
    status.nodes += 1
    status.steps += _NODE_STEPS + size
    rank = rank_letters(letters, stack, frame, stack.ranks[status.depth])
    if frame.best == NO_LETTER:
        frame.best = letter_of(rank)
    if settled:
        return ANSWERED
    if size <= _SMALL:
        frame.limit, frame.width = NO_LIMIT, EXACT
    # A word is won only if it holds one of the letters that are guessed while all miss.
    frame.lower = max(frame.lower, size - frame.lives * holders_of(rank))
    frame.letter, frame.holders = letter_of(rank), holders_of(rank)
    frame.option, frame.floor = 0, NO_LIMIT
    frame.poorer, frame.poorer_upper = size if frame.lives == 1 else 0, size
    return TRY if frame.lower < min(frame.limit, frame.upper) else _close(stack, frame)


@helper
def _close(stack: Stack, frame: Record) -> int:
    """Memoises what the frame found, and keeps it to pass on if it was costly."""
    status = stack.status[0]
    if frame.end - frame.start > MAX_LOSS:
        return ANSWERED
    effort = 5
    while status.steps - frame.began >> effort:
        effort += 1
    width = 0 if frame.width == EXACT else frame.width
    key0, found = (
        with_lives(frame.key0, frame.lives),
        pack(frame.lower, frame.upper, width, frame.best, effort),
    )
    remember(stack.memo, key0, frame.key1, found)
    if effort >= _COSTLY_EFFORT and status.costly_bounds < len(stack.costly_bounds):
        write(stack.costly_bounds[status.costly_bounds], key0, frame.key1, found)
        status.costly_bounds += 1
    return ANSWERED


@inline
def _next_letter(stack: Stack, frame: Record, child: Record) -> int:
    status = stack.status[0]
    ranks, cap = stack.ranks[status.depth], min(frame.limit, frame.upper)
    if frame.lower >= cap:
        return _close(stack, frame)
    ranks[frame.letter] = 0
    rank = 0 if frame.holders == frame.end - frame.start else best_rank(ranks)
    frame.letter, frame.holders = letter_of(rank), holders_of(rank)
    frame.option += 1
    # A letter that one word alone holds can wait for the last life.
    if frame.holders <= 1 or (frame.width != EXACT and frame.option >= frame.width):
        return _conclude(stack, frame)
    if frame.poorer - frame.holders >= cap:
        frame.floor = min(frame.floor, frame.poorer - frame.holders)
        return _conclude(stack, frame)
    return TRY


@inline
def _conclude(stack: Stack, frame: Record) -> int:
    if frame.width == EXACT:
        frame.lower = max(frame.lower, min(frame.floor, frame.upper))
    return _close(stack, frame)


@inline
def _try(letters: Letters, stack: Stack, frame: Record, scratch: Scratch) -> int:
    stack.status[0].steps += _SPLIT_STEPS + (frame.end - frame.start) // 2 + 2 * frame.holders
    split(letters, stack, frame, frame.lives + 1, True, scratch)
    size = frame.end - frame.start - frame.holders
    miss, frame.miss_upper = _bounds(stack, frame.miss_key0, frame.miss_key1, size, frame.lives - 1)
    frame.miss, frame.hits, frame.mixed = max(miss, frame.poorer - frame.holders), 0, False
    for index in range(frame.first_part, frame.end_part):
        part = stack.parts[index]
        size = part.end - part.start
        part.lower, part.upper = _bounds(stack, part.key0, part.key1, size, frame.lives)
        frame.hits += part.lower
    return NEXT_HIT


@inline
def _may_be_free(frame: Record) -> bool:
    return bool(
        frame.option == 0
        and frame.width == EXACT
        and frame.limit <= frame.upper
        and frame.lives > 1
    )


@inline
def _width_below(frame: Record) -> int:
    return EXACT if frame.width == EXACT else frame.width - frame.option


@inline
def _loss(frame: Record, child: Record) -> int:
    return int(child.lower if frame.width == EXACT else child.upper)


@inline
def _next_hit(stack: Stack, frame: Record, child: Record) -> int:
    cap = min(frame.limit, frame.upper)
    short = cap - frame.hits - (0 if _may_be_free(frame) else frame.miss)
    while frame.part < frame.end_part and short > 0:
        part = stack.parts[frame.part]
        if part.lower < part.upper:
            _take(child, part)
            limit = part.lower + short if frame.width == EXACT else NO_LIMIT
            _ask(frame, child, HIT_HEARD, frame.lives, limit, _width_below(frame))
            child.lower = part.lower
            return ASKED
        frame.part += 1
    if frame.width == EXACT:
        frame.lower = max(frame.lower, frame.hits)
    missing = frame.end - frame.start - frame.holders
    if (
        _may_be_free(frame)
        and 0 < short <= missing - frame.lives
        and frame.hits >= cap * _FREE_HITS
    ):
        _take_miss(child, frame)
        return _ask(frame, child, FREE_GUESSED, frame.lives, NO_LIMIT, GREEDY)
    return MISS


@inline
def _miss(letters: Letters, stack: Stack, frame: Record, child: Record) -> int:
    short = min(frame.limit, frame.upper) - frame.hits
    if frame.miss >= min(short, frame.miss_upper):
        return TALLY
    if (
        frame.width == EXACT
        and frame.option
        and frame.poorer < frame.poorer_upper
        and short + frame.holders <= frame.poorer_upper
    ):
        _take(child, frame)
        frame.end_part = frame.first_part
        width = GREEDY if frame.poorer_upper == frame.end - frame.start else EXACT
        return _ask(frame, child, POORER_HEARD, frame.lives - 1, NO_LIMIT, width)
    if frame.mixed:
        bring_forward(letters, stack.words[frame.start : frame.end], frame.letter)
    _take_miss(child, frame)
    limit = short if frame.width == EXACT else NO_LIMIT
    _ask(frame, child, MISS_HEARD, frame.lives - 1, limit, _width_below(frame))
    child.lower = frame.miss
    return ASKED


@inline
def _tally(frame: Record) -> int:
    loss = frame.hits + frame.miss
    if loss < min(frame.limit, frame.upper):
        frame.upper, frame.best = loss, frame.letter
    frame.floor = min(frame.floor, loss)
    return NEXT_LETTER


@inline
def _search_phase(letters: Letters, stack: Stack, phase: int, scratch: Scratch) -> int:
    status = stack.status[0]
    frame, child = stack.frames[status.depth], stack.frames[status.depth + 1]
    if phase <= NAME:
        return _open(letters, stack, frame)
    if phase == NEXT_LETTER:
        return _next_letter(stack, frame, child)
    if phase == POORER_HEARD:
        frame.poorer, frame.poorer_upper = child.lower, child.upper
        frame.miss = max(frame.miss, frame.poorer - frame.holders)
        frame.mixed = True
        return MISS
    if phase == TRY:
        return _try(letters, stack, frame, scratch)
    if phase == HIT_HEARD:
        frame.hits += _loss(frame, child) - stack.parts[frame.part].lower
        frame.part += 1
        return NEXT_HIT
    if phase == NEXT_HIT:
        return _next_hit(stack, frame, child)
    if phase == FREE_GUESSED:
        short = min(frame.limit, frame.upper) - frame.hits
        if child.upper * FREE_SHARE < short:
            return MISS
        return _ask(frame, child, FREE_HEARD, frame.lives, short, EXACT)
    if phase == FREE_HEARD:
        frame.lower = max(frame.lower, frame.hits + child.lower)
        frame.miss = max(frame.miss, child.lower)
        return MISS
    if phase == MISS:
        return _miss(letters, stack, frame, child)
    if phase == CLOSE:
        return _close(stack, frame)
    if phase == MISS_HEARD:
        frame.miss = _loss(frame, child)
    return _tally(frame)


@helper
def _write_phase(letters: Letters, stack: Stack, phase: int, scratch: Scratch) -> int:
    status = stack.status[0]
    frame, child = stack.frames[status.depth], stack.frames[status.depth + 1]
    if phase == WRITE:
        if frame.lives == 0:
            for word in stack.words[frame.start : frame.end]:
                stack.lost[status.lost] = word
                status.lost += 1
        if frame.lives == 0 or frame.end - frame.start <= 1:
            return ANSWERED
        _take(child, frame)
        frame.end_part = frame.first_part
        _ask(frame, child, WRITE_HEARD, frame.lives, NO_LIMIT, frame.width)
        child.phase = NAME
        return ASKED
    if phase == WRITE_HEARD:
        frame.letter = stack.strategy[status.written] = child.best
        frame.idle = child.idle
        status.written += 1
        status.steps += _SPLIT_STEPS + 2 * (frame.end - frame.start)
        split(letters, stack, frame, 2, False, scratch)
        _take_miss(child, frame)
        _ask(frame, child, WRITE_HIT, frame.lives - 1, NO_LIMIT, frame.width)
    elif frame.part < frame.end_part:
        _take(child, stack.parts[frame.part])
        frame.part += 1
        _ask(frame, child, WRITE_HIT, frame.lives, NO_LIMIT, frame.width)
    else:
        return ANSWERED
    child.phase = WRITE
    return ASKED


@kernel
def search(letters: Letters, stack: Stack, scratch: Scratch, until: int) -> bool:
    """Whether the first frame has its answer before `status.steps` reaches `until`."""
    status = stack.status[0]
    while status.steps < until:
        phase = stack.frames[status.depth].phase
        while phase >= 0:
            if phase < WRITE:
                phase = _search_phase(letters, stack, phase, scratch)
            else:
                phase = _write_phase(letters, stack, phase, scratch)
        if phase == ASKED:
            status.depth += 1
        elif status.depth == 0:
            return True
        else:
            status.depth -= 1
    return False

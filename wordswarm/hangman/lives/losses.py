"""Depth-first search for the fewest losses, on an explicit stack so that it can pause.

An exact frame ends with `lower == upper`, or with `lower` at its limit or above. A narrower one
looks only to lower `upper`. Each function here is a phase of a frame, and gives the next phase.
"""

from wordswarm.contract.jit import inline, kernel
from wordswarm.hangman.core.entries import LETTER, WIDTH, field, recall, settle
from wordswarm.hangman.core.state import NO_LIMIT
from wordswarm.hangman.core.tables import Array, Record
from wordswarm.hangman.lives import frames, near, nodes
from wordswarm.hangman.lives.frames import ANSWERED, ASKED, MISS, TRY, ask, take, take_miss
from wordswarm.hangman.lives.nodes import held_of, letter_of
from wordswarm.hangman.lives.tables import (
    COMMONEST,
    EXACT,
    FREE_HOLDERS,
    GREEDY,
    KEY0,
    KEY1,
    LIFE,
    LIKELY_SHARE,
    NO_LETTER,
    WEIGHT,
    Letters,
    Stack,
)
from wordswarm.hangman.lives.writing import write_phase

_SMALL = 8  # words: so few are solved exactly whatever is asked, since that answer serves again
_FREE_HITS = 3 / 16  # of the limit, what the hits must lose for a free reply to be worth a look


@inline
def _plain_upper(letters: Letters, words: Record, lives: int) -> int:
    """A loss that any letter that splits can keep to, since it can win a word for each life."""
    return int(words.weight - lives * letters.lightest if words.end - words.start > lives else 0)


@inline
def _bounds(letters: Letters, stack: Stack, words: Record, lives: int) -> tuple[int, int]:
    """What is known of a loss with no search."""
    plain = _plain_upper(letters, words, lives)
    if lives == 0 or plain == 0:
        return plain, plain
    lower, upper, _ = recall(stack.memo, words.key0 ^ lives * LIFE, words.key1)
    return lower, min(upper, plain)


@inline
def _least_loss(frame: Record) -> int:
    """If no letter that is guessed while all miss is held by more than the frame's own.

    A word is won only if it holds one of them. There are no more than 256 letters.
    """
    return int(frame.weight - min(frame.lives, 256) * frame.held)


@inline
def _open(letters: Letters, stack: Stack, frame: Record) -> int:
    """Answers from the memo, or else ranks the letters and takes up the first."""
    status, size = stack.status[0], frame.end - frame.start
    frame.upper, frame.best, tried = _plain_upper(letters, frame, frame.lives), NO_LETTER, 0
    if frame.width != COMMONEST and frame.lives < size:
        lower, upper, tag = recall(stack.memo, frame.key0 ^ frame.lives * LIFE, frame.key1)
        if upper != NO_LIMIT:
            frame.lower, frame.upper = max(frame.lower, lower), upper
            frame.best, tried = field(tag, LETTER), field(tag, WIDTH)
    settled = frame.lower >= min(frame.limit, frame.upper) or tried >= frame.width
    if settled and (frame.phase == frames.OPEN or frame.best != NO_LETTER):
        return ANSWERED
    frame.began, frame.poorer = status.steps, frame.weight if frame.lives == 1 else 0
    if frame.width == EXACT and not settled:
        if status.depth:
            near.inherit(letters, stack, frame, stack.frames[status.depth - 1])
        lower, poorer = near.bounds(letters, stack, frame, frame.lives, frame.limit)
        frame.lower, frame.poorer = max(frame.lower, lower), max(frame.poorer, poorer)
        if frame.lower >= frame.limit and frame.phase == frames.OPEN:
            return ANSWERED
    status.nodes += 1
    status.steps += frames.NODE_STEPS + size
    rank = nodes.rank_letters(letters, stack, frame, stack.ranks[status.depth])
    if frame.best == NO_LETTER:
        frame.best = letter_of(rank)
    if settled:
        return ANSWERED
    if size <= _SMALL and (letters.even or frame.width != COMMONEST):
        frame.limit, frame.width = NO_LIMIT, EXACT
    frame.letter, frame.held = letter_of(rank), held_of(rank)
    frame.lower = max(frame.lower, _least_loss(frame))
    if frame.lower:
        frame.lower = max(frame.lower, frame.lightest)
    frame.option, frame.floor = 0, NO_LIMIT
    frame.poorer_known = frame.lives == 1
    return TRY if frame.lower < min(frame.limit, frame.upper) else frames.CLOSE


@inline
def _close(stack: Stack, frame: Record) -> int:
    tag = frame.best << LETTER | (0 if frame.width == EXACT else frame.width) << WIDTH
    key0 = frame.key0 ^ frame.lives * LIFE
    settle(stack, frame, key0, (frame.lower, frame.upper, tag), True)
    return ANSWERED


@inline
def _next_letter(letters: Letters, stack: Stack, frame: Record) -> int:
    status = stack.status[0]
    ranks, cap = stack.ranks[status.depth], min(frame.limit, frame.upper)
    if frame.lower >= cap:
        return frames.CLOSE
    ranks[frame.letter] = 0
    rank = 0 if frame.held == frame.weight else nodes.best_rank(ranks)
    frame.letter, frame.held = letter_of(rank), held_of(rank)
    # A letter that one word alone holds can wait for the last life. So it need come first only
    # where all that follow are such letters too, and they win a word each.
    if frame.letter == frame.single and _least_loss(frame) >= cap:
        frame.floor = min(frame.floor, _least_loss(frame))
        return frames.NEXT_LETTER
    frame.option += 1
    if frame.held <= int(letters.even) or (frame.width != EXACT and frame.option >= frame.width):
        return _conclude(frame)
    if frame.poorer - frame.held >= cap:
        frame.floor = min(frame.floor, frame.poorer - frame.held)
        return _conclude(frame)
    return TRY


@inline
def _conclude(frame: Record) -> int:
    """Closes a frame that has no letter left to try."""
    if frame.width == EXACT:
        frame.lower = max(frame.lower, min(max(frame.floor, frame.lightest), frame.upper))
    return frames.CLOSE


@inline
def _try(letters: Letters, stack: Stack, frame: Record, child: Record) -> int:
    """Splits the candidates by the frame's letter, and adds up what is known of the replies."""
    nodes.split(letters, stack, frame, frame.lives + 1, True)
    stack.status[0].steps += frames.SPLIT_STEPS + (frame.end - frame.start) // 2 + 2 * frame.holders
    take_miss(child, frame)
    miss, frame.miss_upper = _bounds(letters, stack, child, frame.lives - 1)
    frame.miss, frame.hits, frame.mixed = max(miss, frame.poorer - frame.held), 0, False
    for index in range(frame.first_part, frame.end_part):
        part = stack.parts[index]
        part.lower, part.upper = _bounds(letters, stack, part, frame.lives)
        frame.hits += part.lower
    short = min(frame.limit, frame.upper) - frame.hits
    # A near bound on the miss may spare the search of the hits.
    has_hits = frame.first_part < frame.end_part and not frame.skewed
    if frame.width == EXACT and has_hits and frame.miss < min(short, frame.miss_upper):
        child.first_near = child.end_near = frame.end_near
        near.inherit(letters, stack, child, frame)
        frame.miss = max(frame.miss, near.bounds(letters, stack, child, frame.lives - 1, short)[0])
    return MISS if frame.skewed else frames.NEXT_HIT


@inline
def _may_be_free(letters: Letters, frame: Record) -> bool:
    """Whether to try for a bound by telling the first letter's reply at no cost in lives.

    That can only help the guesser, so the replies' losses add up to a lower bound for every letter.
    """
    return bool(
        letters.even  # with weights it costs more than it saves
        and frame.option == 0
        and frame.width == EXACT
        and frame.limit <= frame.upper
        and frame.lives > 1
        and frame.held >= FREE_HOLDERS * frame.weight
    )


@inline
def _width_below(frame: Record) -> int:
    return EXACT if frame.width == EXACT else frame.width - frame.option


@inline
def _loss(frame: Record, child: Record) -> int:
    return int(child.lower if frame.width == EXACT else child.upper)


@inline
def _next_hit(letters: Letters, stack: Stack, frame: Record, child: Record) -> int:
    """Asks about the hits. Unless the set is skewed, they come before the miss.

    They are cheap to solve exactly, and all that they lose is taken off what the miss must show.
    """
    cap = min(frame.limit, frame.upper)
    short = cap - frame.hits - (0 if _may_be_free(letters, frame) else frame.miss)
    while frame.part < frame.end_part and short > 0:
        part = stack.parts[frame.part]
        if part.lower < part.upper:
            take(child, part)
            limit = part.lower + short if frame.width == EXACT else NO_LIMIT
            ask(frame, child, frames.HIT_HEARD, frame.lives, limit, _width_below(frame))
            child.lower = part.lower
            return ASKED
        frame.part += 1
    if frame.width == EXACT:
        frame.lower = max(frame.lower, frame.hits)
    take_miss(child, frame)
    if (
        _may_be_free(letters, frame)
        and 0 < short <= _plain_upper(letters, child, frame.lives)
        and frame.hits >= cap * _FREE_HITS
    ):
        return ask(frame, child, frames.FREE_GUESSED, frame.lives, NO_LIMIT, GREEDY)
    return frames.TALLY if frame.skewed else MISS


@inline
def _miss(letters: Letters, stack: Stack, frame: Record, child: Record) -> int:
    """Asks about the miss, or first about all the candidates with a life fewer.

    The miss loses at least as much as they do, less what is held. That one answer serves every
    later letter, and the sets that it solves on the way bound many that are near them.
    """
    short = min(frame.limit, frame.upper) - frame.hits
    if frame.miss >= min(short, frame.miss_upper):
        return frames.NEXT_HIT if frame.skewed else frames.TALLY
    if frame.width == EXACT and frame.option and not frame.poorer_known:
        take(child, frame)
        frame.end_part = frame.first_part
        ask(frame, child, frames.POORER_HEARD, frame.lives - 1, NO_LIMIT, EXACT)
        child.lower = frame.poorer
        return ASKED
    if frame.mixed:
        nodes.bring_forward(letters, stack.words[frame.start : frame.end], frame.letter)
    take_miss(child, frame)
    limit = short if frame.width == EXACT else NO_LIMIT
    ask(frame, child, frames.MISS_HEARD, frame.lives - 1, limit, _width_below(frame))
    child.lower = frame.miss
    return ASKED


@inline
def _tally(frame: Record) -> int:
    """Notes the letter's loss, which is exact if it is below the limit and the best so far."""
    loss = frame.hits + frame.miss
    if loss < min(frame.limit, frame.upper):
        frame.upper, frame.best = loss, frame.letter
    frame.floor = min(frame.floor, loss)
    return frames.NEXT_LETTER


@inline
def _search_phase(letters: Letters, stack: Stack, phase: int) -> int:
    status = stack.status[0]
    frame, child = stack.frames[status.depth], stack.frames[status.depth + 1]
    if phase <= frames.NAME:
        return _open(letters, stack, frame)
    if phase == frames.NEXT_LETTER:
        return _next_letter(letters, stack, frame)
    if phase == frames.POORER_HEARD:
        frame.poorer, frame.poorer_known = child.lower, True
        frame.miss = max(frame.miss, frame.poorer - frame.held)
        frame.mixed = True
        return TRY if frame.skewed else MISS  # its hits are yet to come, and must be listed again
    if phase == TRY:
        return _try(letters, stack, frame, child)
    if phase == frames.HIT_HEARD:
        frame.hits += _loss(frame, child) - stack.parts[frame.part].lower
        frame.part += 1
        return frames.NEXT_HIT
    if phase == frames.NEXT_HIT:
        return _next_hit(letters, stack, frame, child)
    if phase == frames.FREE_GUESSED:
        short = min(frame.limit, frame.upper) - frame.hits
        if child.upper * LIKELY_SHARE < short:
            return MISS
        return ask(frame, child, frames.FREE_HEARD, frame.lives, short, EXACT)
    if phase == frames.FREE_HEARD:
        frame.lower = max(frame.lower, frame.hits + child.lower)
        frame.miss = max(frame.miss, child.lower)
        return MISS
    if phase == MISS:
        return _miss(letters, stack, frame, child)
    if phase == frames.CLOSE:
        return _close(stack, frame)
    if phase == frames.MISS_HEARD:
        frame.miss = _loss(frame, child)
        if frame.skewed:
            return frames.NEXT_HIT
    return _tally(frame)


@kernel
def begin(
    letters: Letters, stack: Stack, words: Array, aids: Array, asked: tuple[int, ...]
) -> None:
    """Makes some words, with their near words, the only frame."""
    status, frame = stack.status[0], stack.frames[0]
    frame.lives, frame.limit, frame.width, frame.phase, steps = asked
    status.steps += steps
    status.depth = status.written = status.lost = 0
    frame.end, frame.end_near = len(words), len(aids)
    frame.key0 = frame.key1 = frame.weight = frame.lower = frame.idle = 0
    for index, word in enumerate(words):
        stack.words[index] = word
        frame.key0 ^= letters.traits[word, KEY0]
        frame.key1 ^= letters.traits[word, KEY1]
        frame.weight += letters.traits[word, WEIGHT]
    for index, entry in enumerate(aids):
        stack.near[index] = entry


@kernel
def search(letters: Letters, stack: Stack, until: int) -> bool:
    """Whether the first frame has its answer before `status.steps` reaches `until`."""
    status = stack.status[0]
    while status.steps < until:
        phase = stack.frames[status.depth].phase
        while phase >= 0:
            if phase < frames.WRITE:
                phase = _search_phase(letters, stack, phase)
            else:
                phase = write_phase(letters, stack, phase)
        if phase == ASKED:
            status.depth += 1
        elif status.depth == 0:
            return True
        else:
            status.depth -= 1
    return False

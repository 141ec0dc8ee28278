"""Writes out a strategy in the stored form, and lists the words that it loses."""

from wordswarm.contract.jit import inline
from wordswarm.hangman.core.state import NO_LIMIT
from wordswarm.hangman.lives import frames
from wordswarm.hangman.lives.frames import ANSWERED, ASKED, WRITE, WRITE_HIT, ask, take, take_miss
from wordswarm.hangman.lives.nodes import split
from wordswarm.hangman.lives.tables import Letters, Stack


@inline
def write_phase(letters: Letters, stack: Stack, phase: int) -> int:
    """Asks for the best guess within the frame's width, and then writes each of its replies."""
    status = stack.status[0]
    frame, child = stack.frames[status.depth], stack.frames[status.depth + 1]
    if phase == WRITE:
        if frame.lives == 0:
            for word in stack.words[frame.start : frame.end]:
                stack.lost[status.lost] = word
                status.lost += 1
        if frame.lives == 0 or frame.end - frame.start <= 1:
            return ANSWERED
        take(child, frame)
        frame.end_part = frame.first_part
        ask(frame, child, frames.WRITE_HEARD, frame.lives, NO_LIMIT, frame.width)
        child.phase = frames.NAME
        return ASKED
    if phase == frames.WRITE_HEARD:
        frame.letter = stack.strategy[status.written] = child.best
        frame.idle = child.idle
        status.written += 1
        status.steps += frames.SPLIT_STEPS + 2 * (frame.end - frame.start)
        split(letters, stack, frame, 2, False)
        take_miss(child, frame)
        ask(frame, child, WRITE_HIT, frame.lives - 1, NO_LIMIT, frame.width)
    elif frame.part < frame.end_part:
        take(child, stack.parts[frame.part])
        frame.part += 1
        ask(frame, child, WRITE_HIT, frame.lives, NO_LIMIT, frame.width)
    else:
        return ANSWERED
    child.phase = WRITE
    return ASKED

"""Writes out a strategy in the stored form, and lists the words that it loses."""

from wordswarm.contract.jit import helper
from wordswarm.hangman.core.tables import Scratch
from wordswarm.hangman.lives.frames import (
    ANSWERED,
    ASKED,
    NAME,
    SPLIT_STEPS,
    WRITE,
    WRITE_HEARD,
    WRITE_HIT,
    ask,
    take,
    take_miss,
)
from wordswarm.hangman.lives.nodes import split
from wordswarm.hangman.lives.tables import NO_LIMIT, Letters, Stack


@helper
def write_phase(letters: Letters, stack: Stack, phase: int, scratch: Scratch) -> int:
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
        ask(frame, child, WRITE_HEARD, frame.lives, NO_LIMIT, frame.width)
        child.phase = NAME
        return ASKED
    if phase == WRITE_HEARD:
        frame.letter = stack.strategy[status.written] = child.best
        frame.idle = child.idle
        status.written += 1
        status.steps += SPLIT_STEPS + 2 * (frame.end - frame.start)
        split(letters, stack, frame, 2, False, scratch)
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

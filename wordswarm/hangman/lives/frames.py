"""How the frames of a search call each other.

A frame is a function call that can pause. It *asks* by filling in the frame above it, its child,
and reads the answer there in its next phase.
"""

from wordswarm.contract.jit import inline
from wordswarm.hangman.core.tables import Record

# The phases of a frame that searches. One that begins with NAME also finds a letter for `upper`.
OPEN, NAME, NEXT_LETTER, POORER_HEARD, TRY, NEXT_HIT, HIT_HEARD = range(7)
FREE_GUESSED, FREE_HEARD, MISS, MISS_HEARD, TALLY, CLOSE = range(7, 13)
# The phases of a frame that writes a strategy.
WRITE, WRITE_HEARD, WRITE_HIT = range(13, 16)
ASKED, ANSWERED = -1, -2  # what a phase gives instead of the next phase

NODE_STEPS, SPLIT_STEPS = 30, 15  # beside those for each word


@inline
def ask(frame: Record, child: Record, phase: int, lives: int, limit: int, width: int) -> int:
    """Asks about the candidates that the child already has; the frame goes on at `phase`."""
    frame.phase = phase
    child.phase, child.lives, child.limit, child.width = OPEN, lives, limit, width
    child.idle, child.first_part, child.lower = frame.idle, frame.end_part, 0
    child.first_near = child.end_near = frame.end_near
    return ASKED


@inline
def take(child: Record, words: Record) -> None:
    child.start, child.end, child.key0, child.key1 = words.start, words.end, words.key0, words.key1
    child.weight = words.weight


@inline
def take_miss(child: Record, frame: Record) -> None:
    child.start, child.end = frame.start + frame.holders, frame.end
    child.key0, child.key1 = frame.miss_key0, frame.miss_key1
    child.weight = frame.weight - frame.held

"""Answers a ladder request: the ladder and the count, or why there is none."""

from itertools import islice

from wordswarm.contract import Json, WordList
from wordswarm.errors import TooLargeError
from wordswarm.ladder.models import MAX_LADDERS, LadderAnswer, LadderRequest
from wordswarm.ladder.moves import one_way
from wordswarm.ladder.network import Finder, Network
from wordswarm.lists.lexicon import of_length, why_absent

_MAX_LISTED_WORDS = 1_000_000
_MAX_COUNT_DIGITS = 4000  # Python reads no longer number from JSON


def answer(
    request: LadderRequest, wordlist: WordList, network: Network, kernel: Finder | None = None
) -> LadderAnswer:
    """The ladder's own fields of its result, for a prepared request."""
    played = request.played or [request.start]
    rungs = network.rungs(played, request.end, kernel)
    count = rungs.count()
    if count >= 10**_MAX_COUNT_DIGITS:
        raise TooLargeError(f"the count of shortest ladders passes {_MAX_COUNT_DIGITS:,} digits")
    words = rungs.commonest(network.count_of) if request.prefer else rungs.first()
    fields: Json = {
        "words": words,
        "length": len(words),
        "steps": len(words) - 1 if words else None,
        "count": count,
    }
    if request.all:
        limit = min(MAX_LADDERS, _MAX_LISTED_WORDS // len(words) or 1) if words else 0
        fields["ladders"] = list(islice(rungs.each(), limit))
    if request.played:
        shortest = network.rungs([request.start], request.end, kernel).length
        fields["par"] = shortest - 1 if shortest else None
        fields["over_par"] = len(words) - shortest if words else None
        fields["next"] = rungs.words_at(len(played))
    pairs = ", ".join(f"{typed!r} as {own!r}" for typed, own in request.respelt.items())
    notices = [f"read in the list's case: {pairs}"] if pairs else []
    if not words:
        fields["reason"] = _why_none(played[-1], request, wordlist, network)
    elif request.start not in network.index:
        notices.append(why_absent(request.start, wordlist, request))
    return LadderAnswer(**fields, notice="; ".join(notices) or None)


def _why_none(start: str, request: LadderRequest, wordlist: WordList, network: Network) -> str:
    end, moves = request.end, request.moves
    if end not in of_length(wordlist, request, len(end)):
        return why_absent(end, wordlist, request)
    narrowed = request.exclude or request.common or request.polite
    among = "the words allowed" if narrowed else "the list"
    needed = "add" if len(start) < len(end) else "remove"
    if len(start) != len(end) and needed not in moves:
        reason = (
            f"{start!r} has {len(start)} letters and {end!r} has {len(end)}, "
            f"and {needed} is not among the moves"
        )
    elif one_way(moves):
        reason = f"these moves do not lead from {start!r} to {end!r} in {among}"
    elif lonely := [word for word in (start, end) if not network.neighbours(word)]:
        reason = f"{lonely[0]!r} is isolated: it has no neighbour in {among}"
    else:
        reason = f"{start!r} and {end!r} are in different components of {among}"
    if start not in network.index:
        reason += f"; {why_absent(start, wordlist, request)}"
    return reason

"""Answers a ladder request: the ladder and the count, or why there is none."""

from itertools import islice

from wordswarm.errors import TooLargeError
from wordswarm.ladder.models import MAX_LADDERS, LadderAnswer, LadderRequest
from wordswarm.ladder.network import Network, network_of
from wordswarm.ladder.rungs import commonest_ladder, count_ladders, each_ladder
from wordswarm.lists.lexicon import of_length, why_absent
from wordswarm.lists.wordlist import WordList
from wordswarm.models import Json

_MAX_LISTED_WORDS = 1_000_000
_MAX_COUNT_DIGITS = 4000  # Python reads no longer number from JSON


def answer(request: LadderRequest, wordlist: WordList) -> LadderAnswer:
    """The ladder's own fields of its result, for a prepared request."""
    lexicon = of_length(wordlist, request, len(request.start))
    network = network_of(lexicon)
    rungs = network.rungs(request.start, request.end)
    count = count_ladders(rungs)
    if count >= 10**_MAX_COUNT_DIGITS:
        raise TooLargeError(f"the count of shortest ladders passes {_MAX_COUNT_DIGITS:,} digits")
    if request.prefer:
        words = commonest_ladder(rungs, network.count_of)
    else:
        words = next(each_ladder(rungs), [])
    fields: Json = {
        "words": words,
        "length": len(words),
        "steps": len(words) - 1 if words else None,
        "count": count,
    }
    if request.all:
        limit = min(MAX_LADDERS, _MAX_LISTED_WORDS // len(words) or 1) if words else 0
        fields["ladders"] = list(islice(each_ladder(rungs), limit))
    if not words:
        fields["reason"] = _why_none(request, wordlist, network)
    elif request.start not in lexicon:
        fields["notice"] = why_absent(request.start, wordlist, request)
    return LadderAnswer(**fields)


def _why_none(request: LadderRequest, wordlist: WordList, network: Network) -> str:
    start, end = request.start, request.end
    if end not in network.index:
        return why_absent(end, wordlist, request)
    among = "the words allowed" if request.exclude or request.common else "the list"
    if lonely := [word for word in (start, end) if not network.neighbours(word)]:
        reason = f"{lonely[0]!r} is isolated: it has no neighbour in {among}"
    else:
        reason = f"{start!r} and {end!r} are in different components of {among}"
    if start not in network.index:
        reason += f"; {why_absent(start, wordlist, request)}"
    return reason

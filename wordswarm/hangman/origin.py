"""Tells a wrong strategy from a right one for other words, when nothing else is known of it.

A strategy by itself does not say for which list or position it was made. But its leaves are the
words that it was made for, and it can be played against those.
"""

from collections.abc import Iterator, Sequence

from wordswarm.hangman.core.position import BLANK, replies
from wordswarm.lists.spelling import fault

_NAMED = 3  # words in a message


def own_words(tree: object) -> list[str] | None:
    """The words for which this is a strategy that wastes no guess, if there are any.

    Of a strategy that gives up, these are the words that it wins.
    """
    words, branches = [], [(tree, dict[str, str]())]
    while branches:
        match branches.pop():
            case str(word), heard if not fault(word) and all(
                reply in replies([word], guess) for guess, reply in heard.items()
            ):
                words.append(word)
            case None, _:
                pass
            case {"guess": str(guess), "then": dict(then)}, heard if (
                len(guess) == 1 and guess not in heard and len(then) > 1
            ):
                branches += [(branch, heard | {guess: reply}) for reply, branch in then.items()]
            case _:
                return None
    return sorted(words)


def other_words(tree: object, own: Sequence[str], words: Sequence[str]) -> str | None:
    """For a strategy that fails on these words: how its own differ, if it may be right for them."""
    if strangers := sorted(set(own).difference(words)):
        return f"it names words that are not among the candidates, such as {_some(strangers)}"
    lacking = sorted(set(words).difference(own))
    if len(lacking) > 1 and len(ends := set(_ends(tree, lacking))) == 1 and None not in ends:
        return None  # another list would hardly differ by one whole branch and nothing else
    return f"it leaves out {len(lacking):,} of the candidates, such as {_some(lacking)}"


def position_of(own: Sequence[str], words: Sequence[str]) -> tuple[str, str] | None:
    """A board and few missed letters that leave just `own` of the words, if any do."""
    if not set(own) <= set(words):
        return None
    held, left = set("".join(own)), list(words)
    shown = {letter for letter in own[0] if len(replies(own, letter)) == 1}
    for letter in shown:
        left = replies(left, letter)[next(iter(replies(own[:1], letter)))]
    missed = ""
    while unheld := sorted(set("".join(left)) - held):
        missed += max(unheld, key="".join(left).count)
        left = [word for word in left if missed[-1] not in word]
    board = "".join(letter if letter in shown else BLANK for letter in own[0])
    return (board, "".join(sorted(missed))) if sorted(left) == list(own) else None


def _ends(tree: object, words: Sequence[str], path: str = "") -> Iterator[str | None]:
    """Where these words leave the tree: at a reply that it lacks, or None for a leaf."""
    if not isinstance(tree, dict):
        yield None
        return
    for reply, group in replies(words, tree["guess"]).items():
        if reply in tree["then"]:
            yield from _ends(tree["then"][reply], group, path + reply)
        else:
            yield path + reply


def _some(words: Sequence[str]) -> str:
    return ", ".join(words[:_NAMED])

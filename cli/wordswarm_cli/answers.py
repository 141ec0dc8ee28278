"""Results, as a person reads them."""

import math

from rich.text import Text

from wordswarm.chain.models import ChainResult
from wordswarm.hangman.models import HangmanResult
from wordswarm.ladder.models import LadderResult
from wordswarm.models import Result
from wordswarm_cli.output import marked_words, notice, print_json, say
from wordswarm_cli.progress import duration, number

SHOWN_WORDS = 40
SHOWN_LEVELS = 5
ROW_WORDS = 10
_ENDINGS = {
    "proof": "Proven in",
    "time": "Out of time after",
    "restarts": "Out of restarts after",
    "cancel": "Cancelled after",
    None: "Still running after",
}


def show_result(result: Result, *, as_json: bool, whole: bool = False) -> None:
    if as_json:
        print_json(result.model_dump(mode="json"))
    elif isinstance(result, LadderResult):
        _show_ladder(result)
    elif isinstance(result, ChainResult):
        _show_chain(result, whole)
    elif isinstance(result, HangmanResult):
        _show_hangman(result)


def _counted(count: int, one: str, many: str | None = None) -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def _show_ladder(result: LadderResult) -> None:
    if result.steps is None:
        say(f"No ladder: {result.reason}")
        return
    if result.notice:
        notice(result.notice)
    for ladder in result.ladders or [result.words]:
        say(Text(" → ").join(marked_words(ladder)))
    if result.ladders and result.request.prefer and result.count > 1:
        say(Text("The most familiar: ") + Text(" → ").join(marked_words(result.words)))
    count = f"{result.count:,} shortest ladders"
    if result.count == 1:
        which = "the only shortest ladder"
    elif not result.ladders:
        which = f"one of {count} (--all lists them)"
    elif len(result.ladders) < result.count:
        which = f"the first {len(result.ladders):,} of {count}"
    else:
        which = f"all {count}"
    say(f"{_counted(result.length, 'word')}, {_counted(result.steps, 'step')}: {which}.")


def _show_chain(result: ChainResult, whole: bool) -> None:
    words, size = marked_words(result.words), result.level_length
    # A player in mid-game wants the words that come next.
    first = 0 if whole else len(result.request.played) // size * size
    first = min(first, (len(words) - 1) // size * size)
    ahead = len(result.request.played) - first + SHOWN_WORDS
    last = len(words) if whole else min(len(words), first + min(SHOWN_LEVELS * size, ahead))
    for level_start in range(first, last, size):
        level = level_start // size
        say(Text(f"Level {level + 1}, {result.levels[level]}", "bold"))
        level_end = min(level_start + size, last)
        for start in range(level_start, level_end, ROW_WORDS):
            row = words[start : min(start + ROW_WORDS, level_end)]
            say(Text.assemble((f"{start + 1:>5}  ", "dim"), Text(" ").join(row)))
    if last < len(words):
        say(f"  ... and {len(words) - last:,} more; --all-words or --json gives them all.")
    say()
    say(
        Text.assemble(
            (f"Score {number(result.score)}", "bold"),
            f" in {_counted(len(words), 'word')}, found by {result.strategy}. {_gap(result)}",
        )
    )
    _show_ending(result)


def _gap(result: ChainResult) -> str:
    if result.optimal:
        return "No chain scores more."
    gap = 100 * (1 - result.score / result.upper_bound) if result.upper_bound else 0.0
    bound = number(math.ceil(result.upper_bound * 100) / 100)
    return f"No chain can pass {bound}, so it is within {math.ceil(gap * 100) / 100:.2f}%."


def _show_hangman(result: HangmanResult) -> None:
    one, many = (
        ("guess", "guesses") if result.request.objective == "guesses" else ("miss", "misses")
    )
    value = _counted(result.upper_bound, one, many)
    if not result.optimal:
        value = f"between {result.lower_bound} and {value}"
    among = _counted(result.candidates, "candidate")
    say(Text.assemble("Identifying the word takes ", (value, "bold"), f" at worst, among {among}."))
    if result.candidates <= SHOWN_WORDS:
        say("Candidates: " + " ".join(result.words))
    if result.guess is not None:
        say(Text.assemble("Guess ", (result.guess, "bold cyan"), " next."))
    _show_ending(result)


def _show_ending(result: Result) -> None:
    text = f"{_ENDINGS[result.stopped_by]} {duration(result.seconds)}"
    say(Text(text + (f", as job {result.job}." if result.job else "."), "dim"))

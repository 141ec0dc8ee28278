"""The puzzles, by kind. Runners find a search here and know nothing else about it."""

from wordswarm.chain.search import ChainSearch
from wordswarm.hangman.search import HangmanSearch
from wordswarm.ladder.search import LadderSearch
from wordswarm.search import AnySearch

SEARCHES: dict[str, type[AnySearch]] = {
    "ladder": LadderSearch,
    "chain": ChainSearch,
    "hangman": HangmanSearch,
}

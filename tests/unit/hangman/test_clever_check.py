"""What `verify` says of a result against the clever host, beyond its bounds."""

import wordswarm
from wordswarm.contract import WordList
from wordswarm_cli.kinds.hangman_check import HangmanCheck, Position


def test_verify_does_not_vouch_for_an_opening_that_the_mix_lacks():
    words = ["cat", "car", "bar"]
    result = wordswarm.solve_hangman(words, lives=1, host="clever", tree=True)

    def doubted(**changes):
        lines = HangmanCheck(Position()).result(
            result.model_copy(update=changes), WordList.of(words)
        )
        return any("opens otherwise" in line for line in lines)

    assert not doubted()
    assert doubted(guess="q")
    assert doubted(first_letters=result.first_letters[1:])

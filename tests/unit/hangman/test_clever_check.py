"""What `verify` says of a result against the clever host, beyond its bounds."""

import wordswarm
from wordswarm.contract import WordList
from wordswarm_cli.kinds.hangman_check import HangmanCheck, Position, percent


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


def test_a_bound_is_shown_rounded_outward():
    assert [percent(0.19375, down=True), percent(0.41001, up=True)] == ["19.3%", "41.1%"]
    assert percent(0.4, down=True) == percent(0.4, up=True) == "40.0%"

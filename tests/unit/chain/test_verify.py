"""The plain checker against the reference rules and the referee."""

import random

import pytest

from tests.shared import referee
from tests.unit.chain.reference import changed, is_legal, random_rules, random_words, solve
from wordswarm.chain.models import ChainRequest
from wordswarm.chain.rules.verify import check_chain, verify_chain
from wordswarm.errors import IllegalAnswerError
from wordswarm.lists.wordlist import WordList

WORDS = random_words(0, 64)


def walks():
    chance = random.Random(0)
    for _ in range(3000):
        chain = [chance.choice(WORDS)]
        for _ in range(chance.randint(0, 9)):
            chain.append(chance.choice([w for w in WORDS if changed(chain[-1], w) is not None]))
        yield chain, random_rules(chance)


def passes(check, fault, *arguments):
    try:
        check(*arguments)
    except fault:
        return False
    return True


def test_the_checker_agrees_with_the_reference():
    verdicts = []
    for chain, rules in walks():
        request = ChainRequest(rules=rules)
        verdicts.append(passes(check_chain, IllegalAnswerError, chain, request))
        assert verdicts[-1] == is_legal(chain, rules), (chain, rules)
    assert 500 < sum(verdicts) < 2500


def test_the_reference_agrees_with_the_referee():
    judge = referee()
    for chain, rules in walks():
        theirs = judge.Rules(**rules.model_dump())
        legal = passes(judge.chain_score, judge.Foul, chain, set(WORDS), theirs, "count")
        assert legal == is_legal(chain, rules), (chain, rules)


LIST = ["bold", "cold", "cord", "hold", "hole"]


def test_verify_says_what_it_checked_and_what_it_could_not():
    legal, score, bound = verify_chain(solve(LIST, start="hole"), WordList.of(LIST))
    assert "5 words" in legal
    assert "as claimed" in score
    assert bound.startswith("Not checked")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"words": []}, "no words"),
        ({"words": ["hold", "hole"]}, "does not begin with hole"),
        ({"words": ["hole", "mole"]}, "'mole', is not among"),
        ({"words": ["hole", "hol"]}, "'hol', is not among"),
        ({"words": ["hole", "cold"]}, "not one letter away"),
        ({"score": 99.0}, "not 99"),
        ({"upper_bound": 1.0}, "below the score"),
        ({"upper_bound": 99.0}, "called optimal"),
        ({"levels": ["new-position"]}, "levels"),
        ({"played_score": 1.0}, "played words score 0"),
        ({"level_scores": [1.0]}, "level 1 scores"),
        ({"level_scores": []}, "level 1 scores"),
    ],
)
def test_verify_refuses_a_result_that_was_altered(change, message):
    result = solve(LIST, start="hole").model_copy(update=change)
    with pytest.raises(IllegalAnswerError, match=message):
        verify_chain(result, WordList.of(LIST))

from wordswarm.testing import check_puzzle
from wordswarm_honeycomb import HoneycombSearch

WORDS = ["amalgam", "cacciatore", "erotica", "game", "glam", "megaplex", "games"]


def test_it_keeps_the_contract_and_finds_the_best():
    results = check_puzzle(HoneycombSearch, [{}], WORDS)
    assert {(it.letters, it.centre, it.score) for it in results} == {("aceiort", "a", 31)}

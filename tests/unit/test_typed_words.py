"""Words typed in another case than the list's, and answers that show no rude word."""

import pytest

from wordswarm import InputError, WordGraph, read_wordlist, solve_chain, solve_ladder
from wordswarm.chain.rules.verify import verify_chain
from wordswarm.errors import IllegalAnswerError
from wordswarm.ladder.verify import verify_ladder
from wordswarm.lists.wordlist import WordList

SEVEN = ["hope", "hole", "bold", "hold", "cold", "sold", "dold"]
RUDE = WordList.of(["turn", "turd", "curd", "curt", "burn", "burl", "curl"])


def in_file(*words):
    return read_wordlist("\n".join(words).encode()).wordlist


def test_a_word_that_a_list_has_only_in_another_case_is_read_as_it_is_spelt_there():
    found = solve_ladder("Cold", "WARM", exclude="Cord")
    assert found.words == solve_ladder("cold", "warm", exclude="cord").words
    assert (
        found.notice
        == "read in the list's case: 'Cold' as 'cold', 'WARM' as 'warm', 'Cord' as 'cord'"
    )
    assert "respelt" not in found.model_dump()["request"]
    assert solve_ladder("Bold", "hope", in_file(*SEVEN), played="BOLD,Cold").over_par == 1
    names = in_file("McCoy", "McCay", "Mccay", "moody")
    assert solve_ladder("mccoy", "McCay", names).words == ["McCoy", "McCay"]
    assert solve_ladder("Bold", "hope", in_file(*SEVEN, "Bold")).notice is None
    assert solve_chain("Bold", in_file(*SEVEN), restarts=1).words[0] == "bold"


def test_a_graph_reads_words_in_the_same_way():
    graph = WordGraph(in_file(*SEVEN), exclude=["Sold"])
    assert graph.ladder("Bold", "HOPE") == ["bold", "hold", "hole", "hope"]
    assert graph.neighbours("Bold") == ["cold", "dold", "hold"]
    assert graph.check("Bold", "Hope", ["Cold"]).over_par == 1


def test_case_is_exact_when_it_is_kept_and_for_a_programs_own_words():
    assert solve_ladder("bold", "HOPE", SEVEN).length == 0
    assert solve_ladder("bold", "HOPE", in_file(*SEVEN), case="keep").length == 0
    assert WordGraph(SEVEN).ladder("bold", "HOPE") == []
    assert WordGraph(in_file(*SEVEN), case="keep").ladder("bold", "HOPE") == []


def test_a_polite_ladder_goes_round_rude_words():
    plain, polite = (solve_ladder("turn", "curd", RUDE, polite=it) for it in (False, True))
    assert plain.words == ["turn", "turd", "curd"]
    assert polite.words == ["turn", "burn", "burl", "curl", "curd"]
    assert WordGraph(RUDE, polite=True).ladder("turn", "curd") == polite.words
    assert verify_ladder(polite, RUDE)
    with pytest.raises(IllegalAnswerError, match="'turd' is not among"):
        verify_ladder(plain.model_copy(update={"request": polite.request}), RUDE)
    assert "among the rude words" in solve_ladder("turn", "turd", RUDE, polite=True).reason


def test_a_polite_chain_and_its_bound_leave_rude_words_out():
    rules = {"rules": "free", "scoring": "count", "time": 60}
    plain, polite = (solve_chain("turn", RUDE, polite=it, **rules) for it in (False, True))
    assert (plain.score, polite.score, polite.upper_bound) == (7, 6, 6)
    assert "turd" not in polite.model_dump_json()
    with pytest.raises(IllegalAnswerError, match="'turd'"):
        verify_chain(plain.model_copy(update={"request": polite.request}), RUDE)
    with pytest.raises(InputError, match="among the rude words"):
        solve_chain("turd", RUDE, polite=True)

"""Errors name fields, and each fault has its own sentence."""

import ast
import pickle
import re

import httpx
import pytest

import wordswarm
from tests.shared import ROOT
from wordswarm.runtime.registry import PUZZLES, search_of

SEVEN = ["hope", "hole", "bold", "hold", "cold", "sold", "dold"]
ODD_VALUES = [-1, 0, 10**30, 1.5, float("nan"), "", "x" * 2000, "\0", True, [], [[]], {}, {1: 2}]
PYDANTICS = re.compile(r"should|Field required|Value error|Extra inputs|[Uu]nable to|valid ")


def faults_of(solve, *arguments, **fields):
    with pytest.raises(wordswarm.InputError) as caught:
        solve(*arguments, **fields)
    assert caught.value.field == caught.value.faults[0].field
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
    return {fault.field: fault.detail for fault in caught.value.faults}


def test_faults_of_form_and_of_meaning_come_together():
    faults = faults_of(wordswarm.solve_chain, "zzqx", SEVEN, time="40d", rules={"levels": ["no"]})
    assert faults.keys() == {"start", "time", "rules"}
    assert faults["start"] == "'zzqx' is not in the list"
    assert faults["time"] == "'40d' is over the limit of 30 days"
    assert faults_of(wordswarm.solve_ladder, "a-b", "c d", SEVEN).keys() == {"start", "end"}
    assert faults_of(wordswarm.solve_hangman, SEVEN, board="!", missed="!").keys() == {
        "board",
        "missed",
    }


def test_a_field_that_is_at_fault_is_not_also_called_missing():
    assert faults_of(wordswarm.solve_ladder, "", "cold", SEVEN) == {"start": "it is empty"}


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("kind", PUZZLES)
def test_no_fault_has_pydantics_wording(kind, strict):
    model, sentences = search_of(kind).request_type, set()
    for field in [*model.model_fields, "colour"]:
        for value in ODD_VALUES:
            try:
                model.parse({field: value}, strict=strict)
            except wordswarm.InputError as error:
                sentences |= {fault.detail for fault in error.faults}
    assert len(sentences) > 20
    assert not [text for text in sentences if PYDANTICS.search(text) or len(text) > 250]


def test_the_library_names_no_flag():
    for path in (ROOT / "wordswarm").rglob("*.py"):
        tree = ast.parse(path.read_text(encoding="utf-8"))
        docstrings = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
        is_program = "__main__" in {getattr(node, "value", None) for node in ast.walk(tree)}
        for node in ast.walk(tree):
            if isinstance(node, ast.Constant) and id(node) not in docstrings and not is_program:
                assert not re.search(r"(?<![\w-])--[a-z]{3}", str(node.value)), path


def test_the_client_ignores_fields_that_it_does_not_know_and_keeps_each_fault():
    result = wordswarm.solve_chain("bold", SEVEN, rules={"level_length": 3}).model_dump(mode="json")
    result["request"] |= {"colour": "red", "rules": result["request"]["rules"] | {"bonus": 1}}
    progress = {"seconds": 1, "fraction": 1, "best": 1, "bound": 1, "slices": 1, "counters": {}}
    progress["stalled"] = None
    job = {"id": "a", "kind": "chain", "label": None, "state": "succeeded", "progress": progress}
    job |= {"stopped_by": "proof", "error": None, "created_at": 0, "ended_at": 1, "mood": "good"}
    job |= {"priority": "normal", "batch": None}
    errors = [{"field": "time", "detail": "too long"}, {"field": "seed", "detail": "too odd"}]

    def answer(request):
        if request.method == "POST":
            problem = {"content-type": "application/problem+json"}
            return httpx.Response(422, json={"errors": errors}, headers=problem)
        return httpx.Response(200, json=job | {"request": result["request"], "result": result})

    client = wordswarm.Client("localhost", transport=httpx.MockTransport(answer))
    assert client.job("a").wait().request.rules.level_length == 3
    assert faults_of(client.submit, "chain") == {"time": "too long", "seed": "too odd"}


def test_a_fault_in_the_lives_comes_with_those_of_the_board():
    fields = {"board": "!", "lives": 2, "objective": "misses"}
    assert faults_of(wordswarm.solve_hangman, SEVEN, **fields).keys() == {"board", "lives"}

"""Word lists as people have them, and the puzzle makers' commands."""

import gzip
import json

import pytest

from tests.acceptance.shell import SEVEN
from tests.shared import shared_path
from wordswarm import solve_chain, solve_hangman

LADDER = ["bold", "hold", "hole", "hope"]


def shared_inputs():
    """Each file, with its words and a ladder among them."""
    for path in sorted(shared_path("inputs").iterdir()):
        if path.name.startswith("umlauts"):
            yield path, ["bar", "bor", "bär", "für", "tor", "tür"], ["bar", "bor", "tor", "tür"]
        elif path.name != "README.md":
            yield path, sorted(SEVEN), LADDER


def result_of(http, **request):
    job = http.post("/v1/jobs", json=request).raise_for_status().json()
    job = http.get(f"/v1/jobs/{job['id']}", params={"wait": 30}).json()
    assert job["state"] == "succeeded", job
    return job["result"]


def test_every_kind_of_file_serves_all_three_puzzles_by_upload(http):
    ladders = {}
    for path, words, ladder in shared_inputs():
        upload = http.post("/v1/wordlists", content=path.read_bytes()).raise_for_status().json()
        ladders[upload["id"]] = words, ladder
    # An id is a digest of the list: plain, with counts, in capitals, with umlauts.
    assert len(ladders) == 4
    for wordlist, (words, ladder) in ladders.items():
        ends = {"start": ladder[0], "end": ladder[-1]}
        found = result_of(http, kind="ladder", wordlist=wordlist, **ends)["words"]
        assert len(found) == 4 and set(found) <= set(words)
        chain = result_of(http, kind="chain", wordlist=wordlist, start=ladder[0], restarts=1)
        assert sorted(chain["words"]) == words
        assert sorted(result_of(http, kind="hangman", wordlist=wordlist)["words"]) == words


def test_the_command_reads_every_kind_of_file(wordswarm):
    for path, words, _ in shared_inputs():
        summary = wordswarm.json("words", "--wordlist", path)
        assert summary["lengths"] == {str(len(words[0])): len(words)}, path.name
        assert summary["alphabet"] == "".join(sorted(set("".join(words)))), path.name


def test_all_three_commands_read_gzip_on_standard_input_and_name_the_encoding(wordswarm):
    data = gzip.compress("Wort;Anzahl\r\nbär;5\r\ntär;1\r\ntür;9\r\n".encode("cp1252"))
    words = ["bär", "tär", "tür"]
    for command in (["ladder", "ba\u0308r", "tür"], ["chain", "BÄR", "--restarts=1"], ["hangman"]):
        done = wordswarm(*command, "--wordlist", "-", "--local", "--json", stdin=data)
        assert all(f'"{word}"' in done.stdout for word in words)
        assert "Windows-1252" in done.stderr and "Skipped 1 line" in done.stderr


def test_a_file_in_capitals_is_folded_with_a_notice_unless_case_is_kept(wordswarm):
    name = wordswarm.write("club.txt", [word.upper() for word in SEVEN])
    done = wordswarm("ladder", "bold", "hope", "--wordlist", name)
    assert " → ".join(LADDER) in done.stdout and "capitals" in done.stderr
    kept = wordswarm.json("ladder", "bold", "hope", "--wordlist", name, "--case", "keep")
    assert kept["length"] == 0 and "HOPE" in kept["reason"] and "fold case" in kept["reason"]


def test_words_shows_what_was_skipped_and_the_graph(wordswarm):
    name = wordswarm.write("list.txt", [*SEVEN, "ugly", "[red]co-op", "Bold", "cat"])
    shown = wordswarm("words", "--wordlist", name, "--letters", 4).stdout
    for line in (
        "Words: 9, without counts",
        "Repeats, counted once: 1",
        "line 9: [red]co-op  (holds '[')",
        "Pairs of neighbours: 12",
        "Components: 2",
        "Isolated words: 1",
        "Diameter in steps: 3",
        "bold hope",
    ):
        assert line in shown


FRUIT = ["Difficulty,Word,French", "easy,Plum,prune", "hard,fig,figue", "easy,pear,poire"]


def test_words_names_the_form_and_lists_the_words_as_read(wordswarm):
    on_file = ["words", "--wordlist", wordswarm.write("fruit.csv", FRUIT)]
    shown = wordswarm(*on_file).stdout
    assert "Read as: text separated by commas\nFirst words: Plum fig pear\n" in shown
    assert "Choices for --column: Difficulty (easy), Word (Plum), French (prune)" in shown
    assert wordswarm(*on_file, "--list").stdout == "Plum\nfig\npear\n"
    chosen = ["--column", "french", "--exclude", "figue"]
    assert wordswarm(*on_file, "--list", *chosen).stdout == "prune\npoire\n"
    refusal = wordswarm(*on_file, "--column", "German", status=2).stderr
    assert "--column" in refusal and "French (prune)" in refusal


def test_a_column_is_chosen_over_http_by_the_client_and_for_a_job(wordswarm, service, http):
    data = "\n".join(FRUIT).encode()
    reply = http.post("/v1/wordlists?column=3", content=data).json()
    assert (reply["form"], reply["first_words"][0]) == ("text separated by commas", "prune")
    assert reply["columns"][1] == {"name": "Word", "example": "Plum"}
    assert service.client.upload(data, column="French").id == reply["id"]
    assert service.client.upload(data).first_words == ["Plum", "fig", "pear"]
    assert http.post("/v1/wordlists?column=9", content=data).json()["field"] == "column"
    there = ["--url", service.url, "--wordlist", "-", "--column", "French"]
    assert wordswarm.json("hangman", *there, stdin=data)["words"] == ["figue", "poire", "prune"]


def test_the_same_words_keep_their_first_name(http):
    def upload(**query):
        return http.post("/v1/wordlists", params=query, content=b"first\nnames").json()["name"]

    assert [upload(), upload(name="a"), upload(name="b"), upload()] == [None, "a", "a", "a"]


def test_a_file_that_no_form_explains_is_refused_and_a_chosen_column_is_obeyed(wordswarm, http):
    data = b"cold not warm at all\nbold very daring\n"
    command = ["ladder", "cold", "bold", "--wordlist", "-"]
    said = " ".join(wordswarm(*command, stdin=data, status=2).stderr.split())
    assert "line 1 (cold not warm at all)" in said and "--column" in said
    assert wordswarm.json(*command, "--column", 1, stdin=data)["steps"] == 1
    assert "line 1 (cold not" in http.post("/v1/wordlists", content=data).json()["detail"]


def test_an_exclusion_that_matches_nothing_is_said(wordswarm):
    def said(excluded):
        return wordswarm("ladder", "bold", "hope", "--wordlist", name, "--exclude", excluded).stderr

    name = wordswarm.write("list.txt", SEVEN)
    assert "--exclude rudewords matched nothing: there is no such file" in said("rudewords")
    assert "matched nothing" not in said("SOLD")
    assert "none of its words" in said(wordswarm.write("none.txt", ["ugly", "rude"]))
    assert said(wordswarm.write("some.txt", ["ugly", "sold"])) == ""


def test_turkish_capitals_and_ligatures_give_the_right_ladders(http):
    turkish = http.post("/v1/wordlists", content="KIR KİR KAR KIZ SIR".encode()).json()["id"]
    found = result_of(http, kind="ladder", wordlist=turkish, start="kız", end="kar")
    assert found["words"] == ["kız", "kır", "kar"]
    french = {"words": ["cœur", "sœur"], "fold_accents": True}
    assert result_of(http, kind="ladder", start="coeur", end="sœur", **french)["steps"] == 1


def test_greek_has_one_sigma_in_play_and_two_in_print(wordswarm):
    words = ["νέος", "σέλα", "ναός", "λαός", "μέλι"]
    greek = ["--wordlist", wordswarm.write("el.txt", words)]
    done = wordswarm("hangman", "--board", "_αό_", *greek, "--local", "--json", "--tree", "t.json")
    assert json.loads(done.stdout)["words"] == ["λαός", "ναός"]
    assert "λαός" in (wordswarm.folder / "t.json").read_text(encoding="utf-8")
    wordswarm("verify", "-", "--tree", "t.json", *greek, stdin=done.stdout.encode())
    assert solve_hangman(words, missed="ς").words == ["μέλι"]
    chain = solve_chain("ΛΑΌΣ", words, restarts=1)
    assert (chain.request.start, chain.words) == ("λαός", ["λαός", "ναός"])
    wordswarm("verify", "-", *greek, stdin=chain.model_dump_json().encode())


def test_one_command_makes_a_year_of_puzzles_and_a_seed_repeats_it(wordswarm):
    command = ["puzzles", "--letters", 5, "--steps", 5, "--unique", "--seed", 1]
    puzzles = wordswarm.json(*command)["puzzles"]
    assert len({end for puzzle in puzzles for end in (puzzle["start"], puzzle["end"])}) == 730
    assert {(len(puzzle["words"]), puzzle["count"]) for puzzle in puzzles} == {(6, 1)}
    shown = [line.split(":  ")[1] for line in wordswarm(*command, cold=True).stdout.splitlines()]
    assert shown == [" → ".join(puzzle["words"]) for puzzle in puzzles]


def test_too_few_puzzles_bring_a_notice(wordswarm):
    done = wordswarm("puzzles", "--steps", 3, "--wordlist", wordswarm.write("list.txt", SEVEN))
    assert len(done.stdout.splitlines()) == 1
    assert "Only 1 of the 365 puzzles exist" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["words", "--common", 3], "needs a list with counts"),
        (["words", "--letters", 9], "no words of 9 letters"),
        (["words", "--encoding", "klingon"], "not a text encoding"),
        (["puzzles", "--steps", 0], "steps"),
    ],
)
def test_bad_input_is_refused_with_its_cause(wordswarm, arguments, cause):
    name = wordswarm.write("list.txt", SEVEN)
    assert cause in wordswarm(*arguments, "--wordlist", name, status=2).stderr


def test_a_gzip_that_unpacks_past_the_limit_is_refused(wordswarm, http):
    bomb = gzip.compress(b"cold\n" * 2**20) * 800
    assert "larger than" in wordswarm("words", "--wordlist", "-", stdin=bomb, status=2).stderr
    assert http.post("/v1/wordlists", content=bomb).status_code == 413

"""The puzzle commands, with no service running."""

import json
import os
import pty
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from rig.cluster import WORDSWARM
from rig.waiting import free_port
from tests.acceptance.shell import SEVEN, alive, descendants, finished
from tests.shared import referee, shared_path, shared_words
from wordswarm_storage import views
from wordswarm_storage.database import Database


@pytest.mark.parametrize(("end", "length"), [("hope", 4), ("nope", 0), ("HOPE", 4)])
def test_a_ladder_is_answered_in_the_process(wordswarm, end, length):
    result = wordswarm.json("ladder", "bold", end, "--wordlist", wordswarm.write("w.txt", SEVEN))
    assert (result["length"], result["job"]) == (length, None)


def test_a_chain_runs_through_workers_beside_files_named_as_our_packages(wordswarm):
    for name in ("api.py", "cli.py", "workers.py", "storage/__init__.py"):
        (wordswarm.folder / name).parent.mkdir(exist_ok=True)
        wordswarm.write(name, ["raise SystemExit('the wrong module')"])
    shown = wordswarm("chain", "moon", "--time", 1, "--label", "[bold]mine", cold=True).stdout
    assert shown.startswith("Level 1, free: ") and " points\n    1  moon " in shown
    assert "--all-words or --json gives them all" in shown
    assert len(shown.splitlines()) < 20

    (job,) = wordswarm.json("jobs", "list")
    assert (job["state"], job["stopped_by"]) == ("succeeded", "time")
    assert "[bold]mine" in wordswarm("jobs", "list").stdout
    (wordswarm.folder / "job.json").write_text(
        wordswarm("jobs", "show", job["id"], "--json").stdout
    )
    assert wordswarm.json("verify", "job.json")["valid"]
    assert wordswarm.json("jobs", "delete", "--older-than", "1h") == {"deleted": []}
    assert wordswarm.json("jobs", "delete", "--older-than", "0") == {"deleted": [job["id"]]}


def test_the_referee_accepts_a_chain_from_the_workers(wordswarm):
    path = shared_path("lists/enable1.txt")
    result = wordswarm.json("chain", "moon", "--wordlist", path, "--restarts", 2, "--seed", 1)
    words = {word for word in shared_words("enable1.txt") if len(word) == 4}
    assert result["job"]
    assert referee().chain_score(result["words"], words) == pytest.approx(result["score"])
    assert result["score"] >= 12_900


def test_a_hangman_strategy_is_saved_and_verified(wordswarm):
    wordlist = ("--wordlist", wordswarm.write("w.txt", ["cat", "car", "bar"]))
    result = wordswarm.json("hangman", *wordlist, "--tree", "tree.json")
    assert (result["value"], bool(result["job"])) == (2, True)
    assert "at worst 2 guesses" in wordswarm("verify", "tree.json", *wordlist).stdout

    wordswarm("jobs", "show", result["job"], "--tree", "again.json")
    wordswarm.write("boast.json", [json.dumps(result | {"lower_bound": 1, "upper_bound": 1})])
    wrong = wordswarm("verify", "boast.json", "--tree", "again.json", *wordlist, status=1)
    assert "takes 2 guesses" in wrong.stderr


def test_a_player_gets_a_plan_from_the_game_so_far(wordswarm):
    played = wordswarm.write("game.txt", ["Moon", "moan", "mean"])
    wordswarm.write("rules.toml", ['levels = ["new-position"]'])
    options = ("--played", played, "--exclude", "meat,bean", "--rules", "rules.toml")
    result = wordswarm.json("chain", *options, "--max-words", 9, "--local", "--time", 0.5)
    assert result["words"][:3] == ["moon", "moan", "mean"]
    assert (len(result["words"]), result["job"]) == (9, None)
    assert not {"meat", "bean"} & set(result["words"])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("chain moon --wordlist missing.txt", "cannot read missing.txt"),
        ("chain moon --wordlist empty.txt", "is empty"),
        ("chain moon --wordlist binary.txt", "binary"),
        ("ladder cold warmer", "'warmer' has 6"),
        ("chain zzzz", "'zzzz' is not in the list"),
        ("hangman --letters 60", "no words of 60 letters"),
        ("chain moon --time -1", "--time: -1.0 is too small"),
        ("chain moon --time soon", "'soon' is not seconds"),
        ("chain moon --restarts -1", "restarts"),
        ("chain moon --rules clasic", "not one of classic, cycle"),
        ("chain moon --exclude missing.txt", "cannot read missing.txt"),
        ("chain moon --detach", "needs a running service"),
        ("hangman --letters 5 --tree nowhere/tree.json", "cannot write"),
        ("verify binary.txt", "is not the JSON"),
        ("jobs show nothing", "there is no job 'nothing'"),
        ("api --host 0.0.0.0", "set WORDSWARM_TOKEN"),
        ("worker", "there is no service to join"),
    ],
)
def test_bad_input_is_named_and_makes_no_job(wordswarm, arguments, cause):
    (wordswarm.folder / "empty.txt").touch()
    (wordswarm.folder / "binary.txt").write_bytes(Path(sys.executable).read_bytes()[:5000])
    refusal = wordswarm(*arguments.split(), status=2)
    assert cause in refusal.stderr
    assert (refusal.stdout, wordswarm.stored_jobs()) == ("", [])


def test_a_worker_refuses_one_url_alone(wordswarm):
    refusal = wordswarm("worker", status=2, WORDSWARM_DATABASE_URL="sqlite:///jobs.db")
    assert "WORDSWARM_REDIS_URL is not set" in refusal.stderr


def test_a_service_that_does_not_answer_is_a_failure(wordswarm):
    failure = wordswarm("status", "--url", f"http://127.0.0.1:{free_port()}", status=1)
    assert "no service answers" in failure.stderr


def test_two_commands_share_a_home_and_ctrl_c_gives_each_its_best_answer(wordswarm):
    commands = {
        start: wordswarm.start("chain", start, "--time", "1h", "--workers", 1, "--json")
        for start in ("moon", "cat")
    }
    wordswarm.wait_for_answers(2)
    for start, command in commands.items():
        family = descendants(command)
        command.send_signal(signal.SIGINT)
        result = json.loads(finished(command, 130).stdout)
        assert (result["words"][0], result["stopped_by"]) == (start, "cancel")
        assert alive(family) == []
    database = Database.in_file(wordswarm.folder / "home" / "wordswarm.db")
    shares = [views.history(database, job["id"])[1] for job in wordswarm.stored_jobs()]
    assert len({share.worker for of_job in shares for share in of_job}) == 2
    assert list(map(len, shares)) == [1, 1]


def test_with_no_usable_redis_a_command_says_why_and_solves_locally(wordswarm):
    broken = wordswarm.folder / wordswarm.write("redis-server", ["#!/bin/sh", "exit 1"])
    broken.chmod(0o755)
    path = f"{wordswarm.folder}{os.pathsep}{os.environ['PATH']}"
    done = wordswarm("hangman", "--wordlist", "-", "--json", stdin=b"ab\ncd\n", PATH=path)
    assert "did not start" in done.stderr
    assert (json.loads(done.stdout)["value"], json.loads(done.stdout)["job"]) == (1, None)


def test_a_terminal_shows_a_bar_and_ctrl_c_ends_a_local_search_with_its_answer(wordswarm):
    ours, theirs = pty.openpty()
    command = subprocess.Popen(
        [WORDSWARM, "chain", "moon", "--local", "--time", "1h"],
        env=wordswarm.env | {"TERM": "xterm"},
        stdout=subprocess.PIPE,
        stderr=theirs,
        text=True,
    )
    os.close(theirs)
    screen = b""
    while b", bound " not in screen:
        screen += os.read(ours, 4096)
    command.send_signal(signal.SIGINT)
    assert "Cancelled after" in command.communicate()[0]
    assert (command.returncode, "━" in screen.decode(errors="ignore")) == (130, True)
    os.close(ours)


def test_only_the_first_run_says_that_it_compiles(wordswarm):
    cache = str(wordswarm.folder / "kernels")
    runs = [wordswarm("words", "--letters", 2, NUMBA_CACHE_DIR=cache) for _ in range(2)]
    assert ["Compiling" in run.stderr for run in runs] == [True, False]


def test_help_version_and_completion(wordswarm):
    assert wordswarm("--version").stdout.startswith("wordswarm 0.")
    about_chain = wordswarm("chain", "--help").stdout
    assert "wordswarm chain moon --time 1m" in about_chain
    assert "<bool>" not in about_chain + wordswarm("--help").stdout
    typed = {
        "_WORDSWARM_COMPLETE": "complete_bash",
        "COMP_WORDS": "wordswarm ha",
        "COMP_CWORD": "1",
    }
    assert wordswarm(**typed).stdout.split() == ["hangman"]

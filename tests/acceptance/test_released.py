"""The two promises of a release: its names keep working, and what it stored opens."""

import gzip
import json
import sys
from contextlib import closing

import httpx
import pytest
from sqlalchemy import select

from tests.released import surface
from tests.released.homes import RELEASED, restore, saved
from wordswarm import read_wordlist, solve_chain, solve_hangman
from wordswarm.hangman.proof.checker import Proof
from wordswarm_cli.main import main
from wordswarm_storage.database import Database
from wordswarm_storage.tables import FactRow

ON_BOTH = pytest.mark.parametrize("engine", ["sqlite", "postgresql"])
HOME = saved("ea3ea65")
SAID = HOME["said"]
JOBS = {said["label"]: said for said in SAID.values() if said.get("kind") and said["label"]}
BATCHES = {said["label"]: said for said in SAID.values() if "counts" in said}


def test_every_name_flag_and_route_remains():
    now = surface.everything()
    then = set(saved("ea3ea65.surface"))
    assert {"jobs extend --restarts", "get /v1/jobs before", "WordGraph.figures"} <= then
    assert then - set(now) == set()


def lost(now, then, place=""):
    """The places where a reply no longer says what it said then."""
    if isinstance(then, list) and isinstance(now, list):
        if len(now) == len(then) or place.endswith("/fields"):  # a table may gain columns
            return lost(dict(enumerate(now)), dict(enumerate(then)), place)
    elif isinstance(then, dict) and isinstance(now, dict):
        no_ladder = then.get("best") == then.get("bound") == 0  # for which there are no figures
        keys = then.keys() - ({"best", "bound", "optimal"} if no_ladder else set())
        return [at for key in keys for at in lost(now.get(key, ...), then[key], f"{place}/{key}")]
    same = now == (pytest.approx(then) if isinstance(then, float) else then)
    return [] if same else [f"{place}: {now!r} for {then!r}"]


@pytest.fixture
def server(engine, request):
    return request.getfixturevalue("postgres") if engine == "postgresql" else None


@ON_BOTH
def test_the_home_of_ea3ea65_opens_whole_and_goes_on(wordswarm, server):
    restore("ea3ea65", wordswarm, server)
    _, client = wordswarm.up()
    going = [said["id"] for said in SAID.values() if said.get("state") in ("queued", "running")]
    with httpx.Client(base_url=wordswarm.url, timeout=200) as http:
        for url, then in SAID.items():
            if not any(name in url for name in going) and not url.endswith("/proof"):
                assert lost(http.get(url).json(), then) == [], url

    jobs = {label: client.job(said["id"]) for label, said in JOBS.items()}
    fields = {"start": "cold", "end": "warm", "wordlist": JOBS["no ladder"]["request"]["wordlist"]}
    again = {"label": "finished ladder", "idempotency_key": "finished ladder"}
    assert client.submit("ladder", all=True, **fields, **again).id == jobs["finished ladder"].id
    jobs["cancelled hangman"].extend(time=600)
    results = {label: job.wait(timeout=200) for label, job in jobs.items()}
    for label, then in HOME["ends"].items():
        assert lost(results[label].model_dump(), then) == [], label
    assert results["unfinished ladder"].words == results["finished ladder"].words
    chain, then = results[label := "unfinished chain with a solver"], JOBS[label]["result"]
    assert then["score"] <= chain.score <= chain.upper_bound <= then["upper_bound"]
    assert chain.seconds > then["seconds"]
    for label in "unfinished hangman", "unfinished lives":
        assert jobs[label].tree()["guess"] == results[label].guess
    proof = Proof(jobs["finished hangman"].proof())
    proof.check(read_wordlist(HOME["words.txt"].encode()).wordlist.words)
    assert proof.bound == results["finished hangman"].value

    assert jobs["no ladder"].get().progress.best is None
    batch = client.batch(BATCHES["unfinished batch"]["id"])
    assert batch.wait(200).counts["succeeded"] == 5
    assert batch.results().rows[0]["best"] == results["finished ladder"].length


@pytest.mark.parametrize("label", [it for it in JOBS if it.startswith(("finished", "no ladder"))])
def test_a_result_that_ea3ea65_saved_verifies(label, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "words.txt").write_text(HOME["words.txt"])
    (tmp_path / "result").write_text(json.dumps(JOBS[label]["result"]))
    command = ["wordswarm", "verify", "result", "--wordlist", "words.txt"]
    for name in "tree", "proof":
        if artefact := SAID.get(f"/v1/jobs/{JOBS[label]['id']}/{name}"):
            (tmp_path / name).write_text(json.dumps(artefact))
            command += [f"--{name}", name]
    monkeypatch.setattr(sys, "argv", command)
    with pytest.raises(SystemExit) as ended:
        main()
    assert ended.value.code == 0, capsys.readouterr()


@ON_BOTH
def test_the_home_of_33b3865_opens_whole_and_goes_on(wordswarm, server):
    restore("33b3865", wordswarm, server)
    _, client = wordswarm.up()
    home = saved("33b3865")
    jobs = {label: client.job(said[""]["id"]) for label, said in home.items()}
    with httpx.Client(base_url=f"{wordswarm.url}/v1/jobs") as http:
        for label, said in home.items():
            for route, then in said.items() if not label.startswith("unfinished") else ():
                assert lost(http.get(f"/{jobs[label].id}{route}").json(), then) == [], label

    (list_id,) = {said[""]["request"]["wordlist"] for said in home.values()}
    again = {"wordlist": list_id, "label": "finished ladder", "idempotency_key": "finished ladder"}
    ladder = client.submit("ladder", start="cold", end="warm", all=True, **again)
    assert ladder.id == jobs["finished ladder"].id
    jobs["cancelled hangman"].extend(time=600)
    results = {label: job.wait(timeout=200) for label, job in jobs.items()}
    words = read_wordlist("\n".join(HOME["words.txt"].splitlines()[:700]).encode()).wordlist
    assert words.digest == list_id
    assert results["unfinished ladder"].words == results["finished ladder"].words
    alone = solve_chain("cold", words, restarts=9000, seed=2, strategy="random")
    assert results["unfinished chain"].words == alone.words
    assert results["unfinished timed chain"].stopped_by in ("time", "proof")
    assert results["unfinished hangman"].value == solve_hangman(words).value
    assert results["cancelled hangman"].value == solve_hangman(words, objective="misses").value
    proof = Proof(jobs["finished hangman"].proof())
    proof.check(words.words)
    assert proof.bound == results["finished hangman"].value
    assert jobs["unfinished hangman"].tree()["guess"] == results["unfinished hangman"].guess


@ON_BOTH
def test_jobs_of_33b3865_go_on_with_their_words_as_it_folded_them(wordswarm, server):
    failed_solver = """UPDATE jobs SET search_state = '{"solver_stage": null}' WHERE number = 2"""
    restore("33b3865-folding", wordswarm, server, edit=failed_solver)
    _, client = wordswarm.up()
    results = {job.label: client.job(job.id).wait(60) for job in client.jobs()}
    assert results["turkish"].words == ["kar", "kir"]
    assert results["german"].words == ["bar", "tur"]
    assert sorted(results["french"].words) == ["cœur", "lœur", "sœur"]
    assert client.submit("hangman", words=["KIR", "KİR", "KAR"]).wait(60).candidates == 3

    file = wordswarm.write("fr.txt", ["cœur", "sœùr", "peur", "læur", "lœur"])
    now = results["french"].model_dump(mode="json")
    then = now | {"request": now["request"] | {"fold_accents": True, "exclude": ["LÆUR"]}}
    then["wordlist"] = read_wordlist((wordswarm.folder / file).read_bytes()).wordlist.digest
    for result in (now, then) if server is None else ():
        checked = wordswarm("verify", "-", "--wordlist", file, stdin=json.dumps(result).encode())
        assert "as 0.1.0 folded them" in checked.stdout and not checked.stderr


def test_a_migration_drops_the_bounds_that_hangman_had_cached(wordswarm):
    restore("ea3ea65", wordswarm)
    path, dump = wordswarm.folder / "home" / "wordswarm.db", RELEASED / "ea3ea65.sql.gz"
    with closing(Database.in_file(path)) as database, database.reading() as session:
        keys = set(session.scalars(select(FactRow.key)))
    assert b"'lessons'" in gzip.decompress(dump.read_bytes())
    assert "chain" in keys and "lessons" not in keys

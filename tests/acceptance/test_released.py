"""The two promises of a release: its programs keep working, and what it stored opens."""

import gzip
import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import httpx
import pytest
from sqlalchemy import MetaData, create_engine, func, make_url, select

from rig.cluster import ROOT, Cluster
from wordswarm import solve_chain, solve_hangman
from wordswarm.hangman.proof.checker import Proof
from wordswarm_storage import schema, wordlists
from wordswarm_storage.database import Database

RELEASED = ROOT / "tests" / "released"
SAID = json.loads(gzip.decompress((RELEASED / "33b3865.json.gz").read_bytes()))
PROGRAM = """
import sys, wordswarm
assert wordswarm.__file__.startswith(sys.path[1]), "this is not the release's own client"
client, words = wordswarm.Client(sys.argv[1]), ["cat", "car", "bar"]
upload = client.upload(b"cat\\ncar\\nbar\\n", name="three.txt")
assert client.submit("ladder", start="cat", end="bar", wordlist=upload).wait(60).steps == 2
hangman = client.submit("hangman", words=words, objective="misses")
assert (hangman.wait(60).value, hangman.tree()["guess"]) == (1, hangman.get().result.guess)
chain = client.submit("chain", start="moon", restarts=2, strategy="random", label="old")
assert chain.wait(60).stopped_by == "restarts"
assert chain.extend(restarts=3).request.restarts == 5
assert list(chain.progress())[-1].progress.counters == {"restarts": 5}
assert chain.history().samples and chain.cancel().state == "succeeded"
assert next(client.jobs(kind="chain")).label == "old"
assert client.fleet().workers and client.status().database
chain.delete()
try:
    client.submit("hangman", words=words, letters=9)
except wordswarm.InputError as error:
    print(error.field)
"""


def python(path, *arguments):
    env = os.environ | {"PYTHONPATH": str(path), "COLUMNS": "200"}
    done = subprocess.run([sys.executable, *arguments], env=env, cwd=RELEASED, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    """The code of 33b3865, from the repository's history."""
    folder = tmp_path_factory.mktemp("33b3865")
    archive = subprocess.run(["git", "archive", "33b3865"], cwd=ROOT, capture_output=True)
    if archive.returncode:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs the repository's history")
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=folder, check=True)
    return folder


def test_every_name_flag_and_route_remains(release):
    modules = ["cli.main", "api.app", "workers.settings"]
    then = set(json.loads(python(release, "surface.py", *modules)))
    now = set(json.loads(python(ROOT, "surface.py", *(f"wordswarm_{name}" for name in modules))))
    assert {"jobs extend --restarts", "get /v1/jobs before", "WordGraph.figures"} <= then
    # That one is taken by `**more`, as the program below shows.
    assert then - now == {"RemoteJob.extend( restarts=None)"}


def test_its_client_works_with_this_service(release, tmp_path):
    # Not the shared service: that client cannot list another test's job with a newer field.
    with Cluster(f"sqlite:///{tmp_path}/jobs.db", tmp_path) as service:
        service.add_workers(1)
        service.wait_for_workers(1)
        assert python(release, "-c", PROGRAM, service.url) == "letters\n"


def holds(now, then):
    """Whether a reply says all that it said then."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == (pytest.approx(then) if isinstance(then, float) else then)


def copy_to_postgresql(path, url, monkeypatch):
    with monkeypatch.context() as patch, closing(Database(url)) as database:
        patch.setattr(schema, "REVISION", "0001")
        database.migrate()
    source = create_engine(f"sqlite:///{path}")
    target, tables = create_engine(make_url(url).set(drivername="postgresql+psycopg")), MetaData()
    tables.reflect(target)
    with source.connect() as old, target.begin() as new:
        for table in tables.sorted_tables:
            if table.name != "alembic_version" and (rows := old.execute(select(table)).all()):
                new.execute(table.insert(), [row._asdict() for row in rows])
                if (serial := table.autoincrement_column) is not None:
                    sequence = func.pg_get_serial_sequence(table.name, serial.name)
                    new.execute(select(func.setval(sequence, func.max(serial))))
    source.dispose()
    target.dispose()


@pytest.mark.parametrize("engine", ["sqlite", "postgresql"])
def test_its_home_opens_whole_and_goes_on(wordswarm, engine, request, monkeypatch):
    path = wordswarm.folder / "home" / "wordswarm.db"
    path.parent.mkdir()
    with closing(sqlite3.connect(path)) as connection:
        dump = gzip.decompress((RELEASED / "33b3865.sql.gz").read_bytes())
        connection.executescript(dump.decode())
    if engine == "postgresql":
        url = request.getfixturevalue("postgres").new_database()
        wordswarm.env["WORDSWARM_DATABASE_URL"] = url
        copy_to_postgresql(path, url, monkeypatch)
        wordswarm("migrate")
    _, client = wordswarm.up()
    jobs = {label: client.job(said[""]["id"]) for label, said in SAID.items()}
    with httpx.Client(base_url=f"{wordswarm.url}/v1/jobs") as http:
        for label, said in SAID.items():
            for route, then in said.items() if not label.startswith("unfinished") else ():
                assert holds(http.get(f"/{jobs[label].id}{route}").json(), then), (label, route)

    (list_id,) = {said[""]["request"]["wordlist"] for said in SAID.values()}
    again = {"wordlist": list_id, "label": "finished ladder", "idempotency_key": "finished ladder"}
    ladder = client.submit("ladder", start="cold", end="warm", all=True, **again)
    assert ladder.id == jobs["finished ladder"].id
    jobs["cancelled hangman"].extend(time=600)
    results = {label: job.wait(timeout=200) for label, job in jobs.items()}
    with closing(Database.in_file(path)) as database:
        words = wordlists.load(database, list_id)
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

"""docker-compose.yml with no Docker engine: its own commands and variables, as plain processes."""

import json
import os
import re
import subprocess
from contextlib import ExitStack
from pathlib import Path

import httpx
import psycopg
import pytest
from psycopg import sql

from rig.cluster import ROOT, WORDSWARM, Process, clean_environment
from rig.forks import stand_ins
from rig.waiting import free_port, until
from wordswarm import Client
from wordswarm_embedded import conda
from wordswarm_embedded.redis_server import find_redis

SECRETS = {"WORDSWARM_TOKEN": "a-token", "POSTGRES_PASSWORD": "p@ss/w:rd"}


def compose_config(**variables):
    prefix = conda.user_prefix("docker-compose")
    conda.install("docker-compose", prefix)
    program = next(path for path in prefix.rglob("docker-compose") if path.is_file())
    command = [program, "--env-file", os.devnull, "config", "--format", "json"]
    return subprocess.run(command, cwd=ROOT, env=variables, capture_output=True, text=True)


@pytest.fixture(scope="module")
def services():
    done = compose_config(**SECRETS)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["services"]


@pytest.mark.parametrize("missing", SECRETS)
def test_there_is_no_default_secret(missing):
    done = compose_config(**{name: "x" for name in SECRETS if name != missing})
    assert (done.returncode != 0, missing in done.stderr) == (True, True)


def test_the_api_alone_is_published_and_on_loopback(services):
    published = {name: service.get("ports") for name, service in services.items()}
    assert [port["host_ip"] for port in published.pop("api")] == ["127.0.0.1"]
    assert not any(published.values())
    assert "container_name" not in services["worker"]  # it would stop --scale
    assert services["postgres"]["volumes"][0]["type"] == "volume"


def test_the_files_commands_make_a_healthy_service(services, postgres, tmp_path):
    made = services["postgres"]["environment"]
    user, name = sql.Identifier(made["POSTGRES_USER"]), sql.Identifier(made["POSTGRES_DB"])
    with psycopg.connect(postgres.url(), autocommit=True) as admin:
        role = sql.SQL("CREATE ROLE {} LOGIN PASSWORD {}")
        admin.execute(role.format(user, made["POSTGRES_PASSWORD"]))
        admin.execute(sql.SQL("CREATE DATABASE {} OWNER {}").format(name, user))

    ports = {"5432": str(postgres.port), "6379": str(free_port()), "8000": str(free_port())}
    hosts = {"@postgres:": "@127.0.0.1:", "//redis:": "//127.0.0.1:", "0.0.0.0": "127.0.0.1"}
    folders = [
        stand_ins() / "bin",
        Path(WORDSWARM).parent,
        Path(find_redis()).parent,
        postgres.programs,
    ]
    path = os.pathsep.join([*map(str, folders), os.environ["PATH"]])

    def here(text):
        for old, new in hosts.items():
            text = text.replace(old, new)
        return re.sub("|".join(ports), lambda match: ports[match[0]], text)

    def variables(role):
        own = {name: here(value) for name, value in services[role].get("environment", {}).items()}
        return clean_environment(tmp_path) | own | {"PATH": path}

    def run(role, command):
        return subprocess.run(list(map(here, command)), env=variables(role), capture_output=True)

    def command_of(role):
        entry_point = ["wordswarm"] if "build" in services[role] else []
        return [*entry_point, *services[role]["command"]]

    assert 'ENTRYPOINT ["wordswarm"]' in (ROOT / "Dockerfile").read_text()
    assert run("migrate", command_of("migrate")).returncode == 0
    with ExitStack() as stack:
        for number, role in enumerate(("redis", "api", "worker", "worker")):
            command = [*map(here, command_of(role)), *(["--bind", "127.0.0.1"] * (role == "redis"))]
            stack.callback(Process(command, variables(role), tmp_path / f"{number}.log").kill)
        url = f"http://127.0.0.1:{ports['8000']}"
        client = stack.enter_context(Client(url, SECRETS["WORDSWARM_TOKEN"]))
        until(lambda: len(client.fleet().workers) == 2, 90)
        assert client.submit("ladder", start="cold", end="warm").wait(60).length == 5
        assert httpx.get(f"{url}/v1/jobs").status_code == 401
        for role in ("redis", "postgres", "api", "worker"):
            check = run(role, services[role]["healthcheck"]["test"][1:])
            assert check.returncode == 0, check

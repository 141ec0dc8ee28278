"""The `wordswarm` command, in a folder and a home of its own."""

import json
import subprocess

import psutil

from rig import forks
from rig.cluster import WORDSWARM, clean_environment
from rig.waiting import until
from wordswarm import Client
from wordswarm_api import replies
from wordswarm_storage import views
from wordswarm_storage.database import Database

SEVEN = ["hope", "hole", "bold", "hold", "cold", "sold", "dold"]
_ROLES_TOO = {forks.ROLES_TOO: "1"}  # where no test looks at a command's own processes


class Shell:
    def __init__(self, folder):
        self.folder = folder
        self.env = clean_environment(folder / "home") | {"COLUMNS": "100"}
        self._started = []

    def __call__(self, *arguments, status=0, stdin=b"", **variables):
        """Runs to the end, and checks the exit status. Gives `.stdout` and `.stderr` as text."""
        process = self.start(*arguments, **_ROLES_TOO, **variables)
        return finished(process, status, stdin)

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)

    def start(self, *arguments, cold=False, **variables):
        """A fork, unless it must be `cold`: a new Python, which loads everything itself."""
        pipe = subprocess.PIPE
        process = forks.start(
            [WORDSWARM, *map(str, arguments)],
            self.env | variables,
            cold=cold,
            cwd=self.folder,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
        )
        self._started.append(process)
        return process

    def up(self, **variables):
        """Starts the home's service with one worker. Gives its process and a client; sets `url`.

        Its workers and API are among its `descendants` only if it is `cold`.
        """
        process = self.start("up", "--port", 0, "--workers", 1, **_ROLES_TOO, **variables)
        process.has_stand_ins = isinstance(process, forks.Fork)
        self.url = process.stdout.readline().decode().split()[4]
        client = Client(self.url)
        until(lambda: client.fleet().workers, 120)
        return process, client

    def write(self, name, words):
        (self.folder / name).write_text("\n".join(words) + "\n", encoding="utf-8")
        return name

    def stored_jobs(self):
        """The home's jobs, read more quickly than a command can."""
        path = self.folder / "home" / "wordswarm.db"
        if not path.exists():
            return []
        database = Database.in_file(path)
        try:
            return [replies.summary(view) for view in views.page(database, 99)]
        finally:
            database.close()

    def wait_for_answers(self, count):
        until(lambda: sum(bool(job["progress"]["best"]) for job in self.stored_jobs()) >= count, 60)

    def close(self):
        for process in self._started:
            if process.poll() is None:
                process.kill()
                process.communicate()


def finished(process, status=0, stdin=b""):
    stdout, stderr = (stream.decode() for stream in process.communicate(stdin, timeout=300))
    assert "Traceback" not in stderr, stderr
    assert process.returncode == status, stderr
    return subprocess.CompletedProcess(process.args, status, stdout, stderr)


def descendants(process):
    assert not getattr(process, "has_stand_ins", False), "start it with `up(cold=True)`"
    return psutil.Process(process.pid).children(recursive=True)


def alive(processes):
    def lives(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return [process for process in processes if lives(process)]

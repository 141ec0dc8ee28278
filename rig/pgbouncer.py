"""The machine's PgBouncer, in transaction mode, before a private PostgreSQL."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from rig.postgres import as_plain_user
from rig.waiting import free_port, listens, until

PROGRAM = shutil.which("pgbouncer", path=f"{os.environ.get('PATH', '')}{os.pathsep}/usr/sbin")
_SETTINGS = """
[databases]
* = host={server.hostname} port={server.port}

[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = md5
auth_file = users
pool_mode = transaction
default_pool_size = {connections}
max_client_conn = 2000
; Each transaction then gets another connection, as it would under load.
server_round_robin = 1
"""


@contextmanager
def pgbouncer(database_url: str, connections: int) -> Iterator[str]:
    """Gives the URL by which the same database is reached through so many connections."""
    server, port = urlsplit(database_url), free_port()
    with tempfile.TemporaryDirectory(prefix="wordswarm-pgbouncer-", dir="/tmp") as name:
        folder = Path(name)
        settings = _SETTINGS.format(server=server, port=port, connections=connections)
        (folder / "pgbouncer.ini").write_text(settings)
        (folder / "users").write_text(f'"{server.username}" "{server.password}"\n')
        command = [PROGRAM or "pgbouncer", "--quiet", "pgbouncer.ini"]
        with subprocess.Popen(command, **as_plain_user(folder)) as process:
            try:
                until(lambda: listens(port))
                yield database_url.replace(f":{server.port}/", f":{port}/")
            finally:
                process.kill()

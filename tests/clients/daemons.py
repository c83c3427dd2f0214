"""Installed servers, run for a test."""

import os
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# Neither Postgres nor PgBouncer runs as root.
USER = "nobody" if os.geteuid() == 0 else None


def program(name: str) -> str:
    folders = [*Path("/usr/lib/postgresql").glob("*/bin"), "/usr/sbin", os.environ["PATH"]]
    found = shutil.which(name, path=os.pathsep.join(map(str, folders)))
    assert found, f"{name} is not installed"
    return found


@contextmanager
def daemon(name: str, *args: str | Path, ready: str) -> Iterator[None]:
    """Run a program from when it has logged `ready`. It must log little after that."""
    command = [program(name), *args]
    with subprocess.Popen(command, user=USER, cwd="/", env={}, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert any(ready in line for line in process.stderr or []), f"{name} did not start"
            yield
        finally:
            process.send_signal(signal.SIGQUIT if name == "postgres" else signal.SIGTERM)


@contextmanager
def own_folder() -> Iterator[Path]:
    """A temporary folder that belongs to the user whom the servers run as."""
    with tempfile.TemporaryDirectory(prefix="fogwood-") as folder:
        if USER:
            shutil.chown(folder, USER)
        yield Path(folder)


@contextmanager
def empty_postgres() -> Iterator[Path]:
    """A folder that has the socket of an empty Postgres."""
    with own_folder() as folder:
        data = folder / "postgres"
        initdb = [program("initdb"), "--username=fogwood", "--encoding=UTF8", "--no-sync", str(data)]
        subprocess.run(initdb, user=USER, cwd="/", env={}, check=True, capture_output=True)
        with daemon("postgres", "-D", data, "-k", folder, "-h", "", ready="ready to accept"):
            yield folder

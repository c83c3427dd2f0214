"""Three Postgres servers under Patroni, with etcd and HAProxy, as docs/failover configures them."""

import hashlib
import hmac
import os
import secrets
import shutil
import signal
import socket
import subprocess
import time
from base64 import b64encode
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

import httpx
import psutil
import psycopg

from daemons import USER, own_folder, program
from harness import ROOT, until

HOST = "127.0.0.1"
# For how many seconds replication is held up before a kill. On loopback a standby is otherwise never
# behind, and even an asynchronous one would lose nothing.
LAG = 0.5


@dataclass(frozen=True)
class Death:
    # Whether the last commits reach the standbys. Either way, the primary never hears that they did.
    replicated: bool
    # Whether connections hang until another member has taken over, as after a power cut.
    silent: bool

    def __str__(self) -> str:
        commits = "last commits replicated" if self.replicated else "last commits not replicated"
        return f"{commits}, connections {'hang' if self.silent else 'close'}"


DEATHS = [Death(False, False), Death(True, True), Death(False, True), Death(True, False)]


def cheap_verifier(password: str) -> str:
    """A SCRAM verifier of 80 rounds.

    The usual 4,096 cost a debug build 50 ms for each connection. On a busy machine, a node that opens
    all of its connections at once then runs out of time for every one.
    """
    rounds, salt = 80, secrets.token_bytes(16)
    salted = hashlib.pbkdf2_hmac("sha256", password.encode(), salt, rounds)
    client, server = (hmac.digest(salted, name, "sha256") for name in (b"Client Key", b"Server Key"))
    parts = (b64encode(part).decode() for part in (salt, hashlib.sha256(client).digest(), server))
    return "SCRAM-SHA-256${}:{}${}:{}".format(rounds, *parts)


def reserve_port(stack: ExitStack) -> int:
    """A port that a server can listen on, and that is given to nobody else while the server is down."""
    holder = stack.enter_context(socket.socket())
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind((HOST, 0))
    return int(holder.getsockname()[1])


def spawn(name: str, *args: str, log: Path, env: dict[str, str]) -> psutil.Popen:
    with log.open("a") as output:
        command = [program(name), *args]
        return psutil.Popen(
            command, user=USER, cwd=log.parent, env=env, stdout=output, stderr=subprocess.STDOUT
        )


def freeze(root: psutil.Process) -> list[psutil.Process]:
    """Stop a process and its descendants, each before it can start another, and return them."""
    try:
        root.suspend()
        return [root, *(process for child in root.children() for process in freeze(child))]
    except psutil.NoSuchProcess:
        return []


def has_ended(process: psutil.Process) -> bool:
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def kill(processes: list[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    until(lambda: all(map(has_ended, processes)))
    psutil.wait_procs(processes, timeout=0)


class Member:
    """A Patroni and its Postgres, which stand for one machine."""

    def __init__(self, name: str, folder: Path, shared: dict[str, str], stack: ExitStack) -> None:
        self.name, self.data, self.log = name, folder / name, folder / f"{name}.log"
        self.address, self.api_port = f"{HOST}:{reserve_port(stack)}", reserve_port(stack)
        self.env = shared | {
            "PATRONI_NAME": name,
            "PATRONI_POSTGRESQL_DATA_DIR": str(self.data),
            "PATRONI_POSTGRESQL_PGPASS": str(folder / f"{name}.pgpass"),
            "PATRONI_POSTGRESQL_LISTEN": self.address,
            "PATRONI_POSTGRESQL_CONNECT_ADDRESS": self.address,
            "PATRONI_RESTAPI_LISTEN": f"{HOST}:{self.api_port}",
            "PATRONI_RESTAPI_CONNECT_ADDRESS": f"{HOST}:{self.api_port}",
        }
        self.http = stack.enter_context(
            httpx.Client(base_url=f"http://{HOST}:{self.api_port}", trust_env=False)
        )
        self.start()
        stack.callback(self.stop)

    def start(self) -> None:
        self.patroni = spawn("patroni", "patroni.yml", log=self.log, env=self.env)

    def has_role(self, role: str) -> bool:
        assert self.patroni.poll() is None, f"the Patroni of {self.name} has exited"
        try:
            return self.http.get(f"/{role}").is_success
        except httpx.TransportError:
            return False

    def postmaster(self) -> psutil.Process | None:
        """Patroni detaches it, so only its file tells which process it is."""
        with suppress(FileNotFoundError, ValueError, psutil.NoSuchProcess):
            # A server in single-user mode writes a negative number. It is a child of Patroni.
            process = psutil.Process(int((self.data / "postmaster.pid").read_text().partition("\n")[0]))
            if str(self.data) in process.cmdline():
                return process
        return None

    def backends(self, title: str) -> list[psutil.Process]:
        postmaster, found = self.postmaster(), []
        assert postmaster, f"the Postgres of {self.name} is not running"
        for child in postmaster.children():
            with suppress(psutil.NoSuchProcess):
                found += [child] if title in " ".join(child.cmdline()) else []
        assert found, f"{self.name} has no {title}"
        return found

    def freeze(self) -> list[psutil.Process]:
        processes, postmaster = freeze(self.patroni), self.postmaster()
        return processes + (freeze(postmaster) if postmaster else [])

    def stop(self) -> None:
        kill(freeze(self.patroni))
        if postmaster := self.postmaster():
            # Unlike SIGKILL, this lets Postgres free its shared memory.
            with suppress(psutil.NoSuchProcess):
                postmaster.send_signal(signal.SIGQUIT)
                postmaster.resume()
            until(lambda: has_ended(postmaster))


class Cluster:
    def __init__(self, folder: Path, stack: ExitStack) -> None:
        self.folder = folder
        self.password = secrets.token_hex()
        self.deaths = cycle(DEATHS)
        # Under root, the programs' user may be unable to read the checkout.
        for file in (ROOT / "docs/failover").iterdir():
            shutil.copyfile(file, folder / file.name).chmod(0o644)

        etcd, peer = (f"{HOST}:{reserve_port(stack)}" for _ in range(2))
        flags = [f"--{flag}=http://{etcd}" for flag in ("listen-client-urls", "advertise-client-urls")]
        flags += [f"--{flag}=http://{peer}" for flag in ("listen-peer-urls", "initial-advertise-peer-urls")]
        flags += [f"--initial-cluster=default=http://{peer}"]
        stack.callback(kill, [spawn("etcd", *flags, log=folder / "etcd.log", env={})])
        until(lambda: "ready to serve" in (folder / "etcd.log").read_text())

        shared = {
            "PATRONI_ETCD3_HOSTS": etcd,
            "PATRONI_POSTGRESQL_BIN_DIR": str(Path(program("initdb")).parent),
            "PATRONI_SUPERUSER_PASSWORD": self.password,
            "PATRONI_REPLICATION_PASSWORD": self.password,
            "PATRONI_RESTAPI_USERNAME": "patroni",
            "PATRONI_RESTAPI_PASSWORD": self.password,
            "PATH": os.defpath,
        }
        self.members = [Member(f"db{number}", folder, shared, stack) for number in (1, 2, 3)]
        self.hosts = ",".join(member.address for member in self.members)
        self.wait_until_whole()

        self.proxy = f"{HOST}:{reserve_port(stack)}"
        env = {"LISTEN": self.proxy}
        for member in self.members:
            env[member.name.upper()] = member.address
            env[f"{member.name.upper()}_PATRONI_PORT"] = str(member.api_port)
        stack.callback(kill, [spawn("haproxy", "-f", "haproxy.cfg", log=folder / "haproxy.log", env=env)])
        # HAProxy counts every server as up until it has checked it.
        until(lambda: (folder / "haproxy.log").read_text().count("is DOWN") >= 2)

    def url(self, user: str, hosts: str) -> str:
        return f"postgres://{user}:{self.password}@{hosts}/{user}?target_session_attrs=read-write"

    def create_database(self, name: str, hosts: str) -> str:
        """Add a database and an ordinary user who owns it, and return its URL by way of `hosts`."""
        with psycopg.connect(self.url("postgres", self.hosts), autocommit=True) as connection:
            connection.execute(f"CREATE USER {name} PASSWORD '{cheap_verifier(self.password)}'")
            connection.execute(f"CREATE DATABASE {name} OWNER {name}")
        return self.url(name, hosts)

    def wait_until_whole(self) -> Member:
        """Wait for a primary that both standbys stream from, one of them synchronously, and return it."""

        def whole() -> Member | None:
            primary = next((member for member in self.members if member.has_role("primary")), None)
            if not primary or not any(member.has_role("synchronous") for member in self.members):
                return None
            standbys = primary.http.get("/patroni").json().get("replication", [])
            return primary if [standby["state"] for standby in standbys] == ["streaming"] * 2 else None

        return until(whole)

    def kill_primary(self, primary: Member, death: Death) -> None:
        """Kill a member's every process, and start it again once another has taken over."""
        others = [member for member in self.members if member is not primary]

        def wait_for_successor() -> None:
            until(lambda: any(member.has_role("primary") for member in others))

        receivers = [process for member in others for process in member.backends("walreceiver")]
        with ExitStack() as dying:
            with ExitStack() as lagging:
                for process in receivers if death.replicated else primary.backends("walsender"):
                    process.suspend()
                    if death.replicated:
                        lagging.callback(process.resume)
                time.sleep(LAG)
                dying.callback(kill, primary.freeze())
            if death.silent:
                wait_for_successor()
        wait_for_successor()
        # As after a reboot, no process has the old number, not even one that is yet to be reaped.
        (primary.data / "postmaster.pid").unlink()
        primary.start()


@contextmanager
def patroni_cluster() -> Iterator[Cluster]:
    with own_folder() as folder, ExitStack() as stack:
        try:
            yield Cluster(folder, stack)
        finally:
            logs = ROOT / "target/failover"
            logs.mkdir(parents=True, exist_ok=True)
            for log in folder.glob("*.log"):
                shutil.copyfile(log, logs / log.name)

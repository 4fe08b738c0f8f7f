"""Starts or joins a Dask cluster. Every wait has a limit, so a cluster that is down gives an error and no hang."""

import contextlib
import importlib.util
import logging
import platform
import re
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from typing import Any, TypeVar

from balance.errors import BadInput, fold, quoted
from balance.version import __version__

T = TypeVar("T")
CONNECT_SECONDS = 5.0
ANSWER_SECONDS = 30.0
_START_SECONDS = 120.0
_ADDRESS = re.compile(r"((tcp|tls)://)?([\w.\-]+|\[[0-9a-f:]+\]):(?P<port>\d{1,5})/?", re.IGNORECASE)


def check_cluster(cluster: Any) -> None:
    if hasattr(cluster, "submit") and hasattr(cluster, "get_versions"):
        return
    text = cluster.strip() if isinstance(cluster, str) else ""
    address = _ADDRESS.fullmatch(text)
    if fold(text) != "local" and not (address and 0 < int(address["port"]) < 2**16):
        raise BadInput(
            f"--cluster: {quoted(cluster)} will not do. Give local, tcp://HOST:PORT or, in Python, a Dask Client."
        )
    if not importlib.util.find_spec("distributed"):
        raise BadInput('--cluster needs Dask. Install it with: pip install "dask[distributed]"')


@contextlib.contextmanager
def joined(cluster: Any, workers: int) -> Iterator[Any]:
    """A `Client`. The caller's own is left open."""
    if not isinstance(cluster, str):
        _check_workers(cluster)
        yield cluster
        return
    from distributed import Client, LocalCluster

    with contextlib.ExitStack() as stack:
        address = cluster.strip()
        if fold(address) == "local":
            options: dict[str, Any] = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": logging.CRITICAL}
            options["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
            local = within(_START_SECONDS, lambda: LocalCluster(n_workers=workers, threads_per_worker=1, **options))
            stack.callback(_close_local, local)
            address = local.scheduler_address
        try:
            patience = ANSWER_SECONDS if fold(cluster) == "local" else CONNECT_SECONDS
            client = within(3 * patience, lambda: Client(address, timeout=patience, set_as_default=False))
        except Exception as error:
            raise ConnectionError(
                f"--cluster {address}: no scheduler answers there. Check the address, or run `dask scheduler`."
            ) from error
        stack.callback(_close, client)
        _check_workers(client)
        if fold(cluster) == "local":
            within(ANSWER_SECONDS, lambda: client.run(_ignore_ctrl_c))
        yield client


def _ignore_ctrl_c() -> None:
    """A terminal sends it to the workers too. They are closed in good order instead."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def within(seconds: float, call: Callable[[], T]) -> T:
    """The result of a call that might otherwise wait for ever."""
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(call())
        except BaseException as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    due = time.monotonic() + seconds
    while thread.is_alive() and time.monotonic() < due:
        thread.join(0.1)
    if not outcome.done():
        raise ConnectionError(f"the cluster has not answered for {seconds:g} s. See that its scheduler is running.")
    return outcome.result()


def _check_workers(client: Any) -> None:
    """Each task checks again, for workers that join later."""
    if getattr(client, "status", "running") != "running":
        raise BadInput(f"cluster: this Client is {client.status}. Make a new one.")

    def installed() -> str:  # nested, so that it is sent whole and runs where balance is missing
        try:
            return "balance " + __import__("balance").__version__
        except (ImportError, AttributeError):
            return "no balance"

    def pythons() -> dict[str, str]:
        workers = client.get_versions(check=False)["workers"]
        return {at: "Python " + ".".join(each["host"]["python"].split(".")[:2]) for at, each in workers.items()}

    python = "Python " + ".".join(platform.python_version_tuple()[:2])
    # Python comes first, because one version cannot run a function sent by another.
    for ours, ask in ((python, pythons), (f"balance {__version__}", lambda: client.run(installed, on_error="ignore"))):
        for address, theirs in within(ANSWER_SECONDS, ask).items():
            if theirs != ours:
                raise ConnectionError(
                    f"the worker at {address} has {theirs}, and this machine has {ours}. Install the same on each."
                )


def _close(part: Any, seconds: float = 0.5) -> None:
    """Closing goes on in the background if it takes longer."""
    with contextlib.suppress(Exception):
        within(seconds, part.close)


def _close_local(local: Any) -> None:
    """Its workers hold nothing worth the wait for the tasks that they have begun."""
    processes = [nanny.process.process for nanny in local.workers.values() if nanny.process]
    _close(local, 0.1)
    for process in filter(None, processes):
        with contextlib.suppress(Exception):  # it has ended already
            process.kill()
    due = time.monotonic() + 1
    while local.status.name != "closed" and time.monotonic() < due:
        time.sleep(0.02)

"""Machines on one machine: each has a network namespace and an address of its own, and sees no other's files.

They hang on a bridge in a private namespace, which has no route out and ends with this process.
"""

import os
import subprocess
import sys
from pathlib import Path

from loopback import Host

# Reserved for documentation, so it is nobody's.
SUBNET = "192.0.2"
_INSIDE = "CLICKALIGN_DRILL_NAMESPACE"
# Covers the folder in $1, and shows the working directory alone in it.
_ALONE = (
    'set -e; mount -t tmpfs none "$1"; mkdir -p "$PWD"; mount -c --bind . "$PWD"; cd "$PWD"; shift; exec "$@"'
)


def is_inside() -> bool:
    return _INSIDE in os.environ


def run_inside(arguments: list[object]) -> int:
    """Runs Python in the private namespace."""
    as_root = [] if os.geteuid() == 0 else ["--map-root-user"]
    command = ["unshare", "--net", "--mount", *as_root, sys.executable, *map(str, arguments)]
    return subprocess.run(command, env=os.environ | {_INSIDE: "1"}, check=False).returncode


class Network:
    """This process is the host `driver`."""

    def __init__(self, hidden: Path) -> None:
        assert is_inside()
        self.hidden, self.driver, self.hosts = hidden, Host(f"{SUBNET}.1"), 1
        subprocess.run(["mount", "-t", "tmpfs", "none", "/run"], check=True)
        _ip(
            "link set lo up", "link add hub type bridge", f"addr add {SUBNET}.1/24 dev hub", "link set hub up"
        )

    def host(self, name: str) -> Host:
        self.hosts += 1
        address = f"{SUBNET}.{self.hosts}"
        _ip(
            f"netns add {name}",
            f"link add name to-{name} master hub up type veth peer name eth0 netns {name}",
        )
        _ip(
            *(
                f"-n {name} {step}"
                for step in ("link set lo up", f"addr add {address}/24 dev eth0", "link set eth0 up")
            )
        )
        return Host(address, ("ip", "netns", "exec", name, "sh", "-c", _ALONE, "sh", self.hidden))


def _ip(*commands: str) -> None:
    for command in commands:
        subprocess.run(["ip", *command.split()], check=True)

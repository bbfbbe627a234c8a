"""Writes topologies.txt: random rings, with the replicas that the Python cassandra-driver finds.

A line has four fields between tabs: each node's datacenter and rack, the node of each token in
ring order, the replication factors, and the replicas of each range. A node is one letter.
Run it with the driver of referee/python/requirements.txt installed.
"""

import random
from pathlib import Path
from string import ascii_lowercase

from cassandra.metadata import Murmur3Token, NetworkTopologyStrategy, SimpleStrategy
from cassandra.policies import SimpleConvictionPolicy
from cassandra.pool import Host

TOPOLOGIES = 1200
SIMPLE_SHARE = 0.2


def line(dice: random.Random) -> str:
    """Make one topology, and describe it."""
    datacenters = "ABC"[: dice.randint(1, 3)]
    places = [
        name + str(dice.randint(1, racks))
        for name in datacenters
        for racks in [dice.randint(1, 4)] * dice.randint(1, 5)
    ]
    hosts = [Host(f"127.0.0.{n + 1}", SimpleConvictionPolicy, at[0], at[1]) for n, at in enumerate(places)]
    letters = dict(zip(hosts, ascii_lowercase, strict=False))
    owners = hosts * dice.randint(1, 4)
    dice.shuffle(owners)
    ring = [Murmur3Token(place) for place in range(len(owners))]

    if dice.random() < SIMPLE_SHARE:
        factors = {"replication_factor": dice.randint(1, 6)}
        strategy = SimpleStrategy(factors)
    else:
        factors = {
            name: dice.randint(1, 5) for name in dice.sample(datacenters, dice.randint(1, len(datacenters)))
        }
        strategy = NetworkTopologyStrategy(factors)
    replicas = strategy.make_token_replica_map(dict(zip(ring, owners, strict=True)), ring)

    fields = [
        " ".join(places),
        "".join(letters[host] for host in owners),
        " ".join(f"{name}={factor}" for name, factor in factors.items()),
        " ".join("".join(sorted(letters[host] for host in replicas[token])) for token in ring),
    ]
    return "\t".join(fields) + "\n"


if __name__ == "__main__":
    lines = (line(random.Random(seed)) for seed in range(TOPOLOGIES))
    Path(__file__).with_name("topologies.txt").write_text("".join(lines), encoding="utf-8")

"""Writes a seeded graph that conforms to shapes/, as N-Triples.

Sites hold rooms, rooms hold devices, and devices have points. Sites, makers and tags are chosen by a power law,
so a few of them are hubs. Each room has an address in a blank node.
"""

import argparse
import itertools
import random
import sys
from collections.abc import Iterator

TYPE = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>"
XSD = "http://www.w3.org/2001/XMLSchema#"
WORDS = ["north", "south", "east", "west", "upper", "lower", "supply", "return", "exhaust", "chilled", "hot", "main"]


def iri(name: str) -> str:
    return f"<https://example.org/plant/{name}>"


def describe(node: str, kind: str | None, **properties: str) -> Iterator[str]:
    if kind:
        yield f"{node} {TYPE} {iri(kind)} .\n"
    for name, value in properties.items():
        yield f"{node} {iri(name)} {value} .\n"


class Plant:
    def __init__(self, triples: int, seed: int) -> None:
        self.random = random.Random(seed)
        self.sizes = {"Site": 1 + triples // 5_000, "Maker": 1 + triples // 20_000, "Tag": 1 + triples // 2_000}

    def popular(self, kind: str) -> str:
        """Number n comes up in proportion to 1/n."""
        return iri(f"{kind}{int((self.sizes[kind] + 1) ** self.random.random()) - 1}")

    def name(self) -> str:
        return '"' + " ".join(self.random.sample(WORDS, 2)) + f' {self.random.randrange(1000)}"'

    def hubs(self) -> Iterator[str]:
        for kind, size in self.sizes.items():
            for number in range(size):
                yield from describe(iri(f"{kind}{number}"), kind, name=self.name())

    def room(self, number: int) -> Iterator[str]:
        room, address = iri(f"Room{number}"), f"_:address{number}"
        yield from describe(room, "Room", name=self.name(), site=self.popular("Site"), address=address)
        yield from describe(address, None, street=self.name(), postalCode=f'"{self.random.randrange(100_000):05}"')
        for position in range(min(int(self.random.paretovariate(1.5)), 200)):
            yield from self.device(f"{number}-{position}", room)

    def device(self, label: str, room: str) -> Iterator[str]:
        device = iri(f"Device{label}")
        kind, serial = self.random.choice(["Pump", "Fan", "Valve"]), f'"SN-{self.random.randrange(10**8):08}"'
        yield from describe(device, kind, room=room, maker=self.popular("Maker"), serial=serial)
        for position in range(self.random.randint(1, 4)):
            point, least = iri(f"Point{label}-{position}"), self.random.randrange(100)
            low, high = (f'"{value}"^^<{XSD}integer>' for value in (least, least + self.random.randint(1, 400)))
            yield from describe(device, None, point=point)
            yield from describe(point, "Point", low=low, high=high, tag=self.popular("Tag"))


def hub(values: int) -> Iterator[str]:
    """One node with very many values."""
    for number in range(values):
        yield from describe(iri("Site0"), None, alias=f'"wing {number}"')


def lines(triples: int, seed: int = 0, hub_values: int = 0) -> Iterator[str]:
    """At least `triples` lines, ending with a whole room."""
    plant, count = Plant(triples, seed), 0
    for part in itertools.chain([plant.hubs(), hub(hub_values)], map(plant.room, itertools.count())):
        for line in part:
            count += 1
            yield line
        if count >= triples + hub_values:
            return


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("triples", type=int)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--hub", type=int, default=0, metavar="VALUES", help="give one node this many more values")
    arguments = parser.parse_args()
    sys.stdout.writelines(lines(arguments.triples, arguments.seed, arguments.hub))

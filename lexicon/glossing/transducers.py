"""Reading finite-state transducers, and running words through them in a bounded number of steps."""

import struct
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import regex

MOST_STEPS = 20_000
MOST_SYMBOLS = 200
MOST_OUTPUTS = 24
EMPTY = {"@0@", "@_EPSILON_SYMBOL_@", "<eps>", "ε", ""}
ESCAPED = {"@_SPACE_@": " ", "@_TAB_@": "\t", "@_COLON_@": ":"}
SAME, OTHER = "@_IDENTITY_SYMBOL_@", "@_UNKNOWN_SYMBOL_@"
FLAG = regex.compile(r"@([PNRDCU])\.([^.@]+)(?:\.([^@]*))?@")
NO_SYMBOL, NO_PLACE, IN_ARCS = 0xFFFF, 0xFFFFFFFF, 1 << 31

Arc = tuple[str, str, int, float]
"""What it reads, what it writes, where it leads, and its weight."""
Flags = frozenset[tuple[str, tuple[bool, str]]]


class State(NamedTuple):
    final: float | None
    arcs: dict[str, list[Arc]]
    """By what they read. Flags read nothing."""


class Transducer(NamedTuple):
    kind: str
    start: int
    state: Callable[[int], State]
    reads: set[str]
    size: int
    """The number of its arcs."""

    def outputs(self, text: str, longest: int) -> list[tuple[float, tuple[str, ...]]]:
        """The lightest first. `longest` is the length of the longest symbol that it reads."""
        found: dict[tuple[str, ...], float] = {}
        stack: list[tuple[int, int, tuple[str, ...], float, Flags, tuple[object, ...]]]
        stack = [(self.start, 0, (), 0.0, frozenset(), ())]
        for _ in range(MOST_STEPS):
            if not stack or len(found) >= MOST_OUTPUTS:
                break
            number, at, output, weight, flags, idle = stack.pop()
            # Coming back to a state without having read anything is a cycle.
            if (number, flags) in idle or max(len(output), len(idle)) > MOST_SYMBOLS:
                continue
            final, arcs = self.state(number)
            if at == len(text) and final is not None:
                found[output] = min(found.get(output, np.inf), weight + final)
            for read, wrote, target, cost in arcs.get("", ()):
                if (after := _flagged(flags, read) if read else flags) is not None:
                    longer = (*output, wrote) if wrote and not FLAG.fullmatch(wrote) else output
                    stack.append((target, at, longer, weight + cost, after, (*idle, (number, flags))))
            for end in range(at + 1, min(at + longest, len(text)) + 1):
                symbol = text[at:end]
                foreign = end == at + 1 and symbol not in self.reads
                for key in (SAME, OTHER) if foreign else (symbol,):
                    for _, wrote, target, cost in arcs.get(key, ()):
                        wrote = symbol if wrote in (SAME, OTHER) else wrote
                        longer = (*output, wrote) if wrote and not FLAG.fullmatch(wrote) else output
                        stack.append((target, end, longer, weight + cost, flags, ()))
        return sorted((weight, output) for output, weight in found.items())


@lru_cache(4096)
def _flagged(flags: Flags, symbol: str) -> Flags | None:
    """The flags after a flag diacritic, or None if it bars the way."""
    operation, feature, value = FLAG.findall(symbol)[0]
    now = dict(flags).get(feature)
    rest = flags - {(feature, now)}
    if operation in "RD":
        holds = now == (True, value) if value else now is not None
        return flags if holds == (operation == "R") else None
    if operation == "U" and now is not None and now[0] != (now[1] == value):
        return None
    return rest if operation == "C" else rest | {(feature, (operation != "N", value))}


def _symbol(name: str) -> str:
    return "" if name in EMPTY else ESCAPED.get(name, name)


def _state(final: float | None, arcs: Iterator[Arc] | list[Arc]) -> State:
    by_symbol = defaultdict(list)
    for arc in arcs:
        by_symbol["" if FLAG.fullmatch(arc[0]) else arc[0]].append(arc)
    return State(final, by_symbol)


def _listed(kind: str, start: int, finals: dict[int, float], arcs: dict[int, list[Arc]]) -> Transducer:
    if not finals:
        raise ValueError("it has no final state")
    state = lru_cache(None)(lambda number: _state(finals.get(number), arcs.get(number, [])))
    reads = {arc[0] for each in arcs.values() for arc in each}
    return Transducer(kind, start, state, reads, sum(map(len, arcs.values())))


def read(data: bytes) -> Transducer:
    """Raises ValueError, with the reason, if it is not a transducer."""
    if not data.startswith(b"HFST\0"):
        return _att(data)
    try:
        (length,) = struct.unpack_from("<H", data, 5)
        fields = data[8 : 8 + length].decode().split("\0")
        kind = dict(zip(fields[::2], fields[1::2], strict=False)).get("type", "")
        if kind in ("HFST_OL", "HFST_OLW"):
            return _optimised(data, 8 + length)
        if kind in ("TROPICAL_OPENFST", "LOG_OPENFST"):
            return _openfst(data, 8 + length)
    except (struct.error, ValueError, LookupError) as error:
        raise ValueError("the HFST file is cut short or damaged") from error
    raise ValueError(f"it is an HFST file of the type {kind[:20]!r}, which `hfst-fst2fst -w` can convert")


def _att(data: bytes) -> Transducer:
    finals: dict[int, float] = {}
    arcs: dict[int, list[Arc]] = defaultdict(list)
    start = None
    for number, line in enumerate(data.removeprefix(b"\xef\xbb\xbf").splitlines(), 1):
        # Further transducers can follow the first.
        if line.strip() == b"--":
            break
        try:
            fields = line.decode().rstrip("\t").split("\t")
            match fields if len(fields) > 1 else fields[0].split():
                case []:
                    continue
                case [state] | [state, _]:
                    finals[int(state)] = float(fields[1]) if len(fields) > 1 else 0.0
                case [state, target, read, wrote, *weight] if len(weight) < 2:
                    cost = float(weight[0]) if weight else 0.0
                    arcs[int(state)].append((_symbol(read), _symbol(wrote), int(target), cost))
                case [state, target, read]:
                    arcs[int(state)].append((_symbol(read), _symbol(read), int(target), 0.0))
                case _:
                    raise ValueError
        except ValueError:
            raise ValueError(f"line {number} is neither an arc nor a final state") from None
        start = int(state) if start is None else start
    return _listed("AT&T", 0 if 0 in arcs else start or 0, finals, arcs)


def _openfst(data: bytes, at: int) -> Transducer:
    def take(layout: str) -> tuple:
        nonlocal at
        at += (size := struct.calcsize("<" + layout))
        return struct.unpack_from("<" + layout, data, at - size)

    def text() -> str:
        return take(f"{take('I')[0]}s")[0].decode()

    def symbols() -> dict[int, str]:
        take("i"), text()
        named = ((text(), take("q")[0]) for _ in range(take("qq")[1]))
        return {number: _symbol(name) for name, number in named}

    take("i"), text(), text()
    _, has, _, start, states, _ = take("iiQqqq")
    reads = symbols()
    writes = symbols() if has & 2 else reads
    finals, arcs = {}, {}
    for state in range(states):
        weight, count = take("fq")
        if weight != np.inf:
            finals[state] = weight
        found = (take("iifi") for _ in range(count))
        arcs[state] = [(reads[read], writes[wrote], target, cost) for read, wrote, cost, target in found]
    return _listed("HFST", start, finals, arcs)


def _optimised(data: bytes, at: int) -> Transducer:
    """Its tables are used where they lie, so that a large analyser loads at once."""
    inputs, count, places, size, _, _, weighted = struct.unpack_from("<HHIIIII", data, at)
    *names, tables = data[at + 56 :].split(b"\0", count)
    symbols = ["", *(_symbol(name.decode()) for name in names[1:])]
    index = np.frombuffer(tables, [("read", "<u2"), ("target", "<u4")], places)
    layout = [
        ("read", "<u2"),
        ("wrote", "<u2"),
        ("target", "<u4"),
        *([("weight", "<f4")] if weighted else []),
    ]
    table = np.frombuffer(tables, layout, size, index.nbytes)
    real = table[table["read"] != NO_SYMBOL]
    if not (places and len(real)) or max(real["read"].max(), real["wrote"].max()) >= len(symbols):
        raise ValueError

    def run(start: int) -> Iterator[Arc]:
        for place in range(start, size):
            read, wrote, target, *weight = table[place].item()
            if read == NO_SYMBOL:
                return
            yield symbols[read], symbols[wrote], target, sum(weight)

    @lru_cache(200_000)
    def state(number: int) -> State:
        if IN_ARCS <= number < IN_ARCS + size:
            read, wrote, target, *weight = table[number - IN_ARCS].item()
            final = sum(weight) if (read, wrote, target) == (NO_SYMBOL, NO_SYMBOL, 1) else None
            return _state(final, run(number - IN_ARCS + 1))
        if number >= places:
            return State(None, {})
        read, target = index[number].item()
        final = struct.unpack("<f", struct.pack("<I", target))[0] if weighted else 0.0
        row = index[number + 1 : number + 1 + inputs]
        # A state's arcs lie together, so the first that the index points to leads to them all.
        starts = row["target"][(row["read"] == np.arange(len(row))) & (row["target"] >= IN_ARCS)]
        arcs = run(int(starts.min()) - IN_ARCS if len(starts) else size)
        return _state(final if read == NO_SYMBOL and target != NO_PLACE else None, arcs)

    return Transducer("HFST", 0, state, {symbols[read] for read in np.unique(real["read"])}, len(real))

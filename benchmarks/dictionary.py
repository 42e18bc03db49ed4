"""Search and pages at 100,000 entries, on a real server; and the import of a large FieldWorks dictionary."""

import csv
import random
import re
import statistics
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote, urlencode

from django.urls import URLPattern, URLResolver, get_resolver

from benchmarks import real_words
from benchmarks.harness import Figures, Installation, data_folder, installation
from benchmarks.real_words import Word
from benchmarks.served import Server, served

ENTRIES, FEW_ENTRIES = 100_000, 1000
QUERIES = 1000
SEED = 0
VISITS = 9
ROW = re.compile(r'data-entry="([0-9a-f-]{36})"')
QUERIES_OF = {
    "dictionary/": [
        "",
        "?q=ka",
        "?letter=m",
        "?filter=no-gloss",
        "?filter=no-recording",
        "?filter=not-reviewed",
    ],
    "dictionary/list/": ["", "?after=<uuid:uuid>", "?q=ka&filter=not-reviewed", "?filter=deleted"],
    "dictionary/merge/": ["?entries=<uuid:uuid>", "?entries=<uuid:uuid>,<other>"],
    "d/<slug:slug>/": ["", "?q=ka", "?q=<typo>"],
    "d/<slug:slug>/browse/": ["", "?letter=m", "?letter=m&after=<uuid:uuid>"],
}


def main() -> None:
    data, figures, chance = data_folder(__doc__), Figures("dictionary"), random.Random(SEED)
    words = real_words.dictionary(data, ENTRIES, chance)
    with installation() as kusanya:
        kusanya.run("project", "create", "natqgu", "--language", "ntu", "--gloss-language", "en")
        report, seconds = kusanya.run(
            "import", "natqgu", data / "formats/lift/Natqgu.zip", "--as", "dictionary"
        )
        figures.show(
            f"Import Natqgu.zip, {report['added']:,} entries", f"{seconds:.1f} s", "8 s", seconds <= 8
        )
        load(kusanya, "small", words[:FEW_ENTRIES], figures)
        load(kusanya, "large", words, figures)
        with served(kusanya) as server:
            ids = {slug: publish(slug) for slug in ("small", "large")}
            search(server, words, ids["large"], chance, figures)
            shown = [word.headword for word in words if word.headword.startswith("mb")][:2]
            typo = real_words.mistyped(
                next(word for word in words if real_words.letters(word.headword) >= 7), chance
            )
            pages(server, {slug: [ids[slug][each] for each in shown] for slug in ids}, typo, figures)
    figures.end()


def load(kusanya: Installation, slug: str, words: list[Word], figures: Figures) -> None:
    kusanya.run("project", "create", slug, "--language", "qaa-x-many", "--gloss-language", "en")
    with tempfile.TemporaryDirectory() as folder:
        with (path := Path(folder) / "words.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("headword", "gloss"), *((w.headword, w.gloss) for w in words)])
        report, seconds = kusanya.run("import", slug, path, "--as", "dictionary", "--visibility", "public")
    if report["added"] != len(words):
        sys.exit(f"Only {report['added']:,} of {len(words):,} words became entries.")
    figures.show(f"Import {len(words):,} words", f"{seconds:.1f} s")


def publish(slug: str) -> dict[str, str]:
    """Open the project's site to the public. Returns each headword's entry."""
    from lexicon.community.site.opening import open_to
    from lexicon.dictionary.models import Entry
    from workbench.projects.models import Project
    from workbench.projects.models.people import owners
    from workbench.projects.scoping import within

    with within(Project.objects.get(slug=slug).pk):
        open_to("public", by=owners()[0])
        return {headword: str(uuid) for headword, uuid in Entry.objects.values_list("headword", "uuid")}


def search(
    server: Server, words: list[Word], ids: dict[str, str], chance: random.Random, figures: Figures
) -> None:
    times: dict[str, list[float]] = {}

    def ask(query: str, kind: str) -> list[str]:
        answer = server.get(f"/p/large/dictionary/list/?{urlencode({'q': query})}")
        if answer.status != 200:
            sys.exit(f"Searching for {query!r} was answered with {answer.status}.")
        times.setdefault(kind, []).append(answer.milliseconds)
        return list(dict.fromkeys(ROW.findall(answer.text)))

    def rate(what: str, among: list[Word], target: int, *, typo: bool) -> None:
        hits = 0
        for word in chance.sample(among, QUERIES):
            query = real_words.mistyped(word, chance) if typo else real_words.without_marks(word.headword)
            hits += ids[word.headword] in ask(query, "with a typo" if typo else "without marks")[:5]
        share = 100 * hits / QUERIES
        figures.show(f"Top five: {what}", f"{share:.1f}%", f"{target}%", share >= target)

    for word in words[:50]:
        ask(word.headword, "warming")
    times.clear()
    marked = [word for word in words if real_words.without_marks(word.headword) != word.headword]
    rate("no marks, words that have some", marked, 98, typo=False)
    rate("a typo, all words", words, 90, typo=True)
    rate(
        "a typo, seven letters or more",
        [w for w in words if real_words.letters(w.headword) >= 7],
        99,
        typo=True,
    )
    for word in chance.sample(words, QUERIES // 2):
        ask(word.headword[: chance.randint(1, len(word.headword))], "a word half typed")
        ask(word.gloss[: chance.randint(1, len(word.gloss))], "a meaning half typed")
    for kind, taken in times.items():
        slow = statistics.quantiles(taken, n=20)[-1]
        figure = f"{statistics.median(taken):.1f}, {slow:.1f} ms"
        figures.show(f"Search, median and p95: {kind}", figure, "20 ms", slow <= 20)


def routes(patterns: list[URLPattern | URLResolver], start: str = "") -> Iterator[str]:
    for each in patterns:
        route = start + str(each.pattern)
        yield from routes(each.url_patterns, route) if isinstance(each, URLResolver) else [route]


def addresses() -> Iterator[str]:
    """All of the dictionary's and its site's, from the URL tables, so that a new page is measured too."""
    for urls, start, under in (("workbench.project_urls", "p/<slug:slug>/", "dictionary/"), (None, "", "d/")):
        for route in routes(get_resolver(urls).url_patterns):
            if route.startswith(under):
                yield from (f"/{start}{route}{query}" for query in QUERIES_OF.get(route, [""]))


def pages(server: Server, entries: dict[str, list[str]], typo: str, figures: Figures) -> None:
    """`entries` are two of each project. The site is visited by the public."""
    for address in addresses():
        signed_in, name = address.startswith("/p/"), re.sub(r"/p/<slug:slug>|\w+:|[<>]", "", address)
        filled = address.replace("<typo>", quote(typo))
        small, large = (
            filled.replace("<slug:slug>", slug).replace("<uuid:uuid>", one).replace("<other>", other)
            for slug, (one, other) in entries.items()
        )
        if "<" in large or (status := server.get(large, signed_in=signed_in).status) == 405:
            figures.show(name, "not measured")
            continue
        taken = statistics.median(server.get(large, signed_in=signed_in).milliseconds for _ in range(VISITS))
        few, many = (server.queries(path, signed_in=signed_in) for path in (small, large))
        figure = f"{taken:.0f} ms, {few} to {many} queries" if status == 200 else f"status {status}"
        figures.show(name, figure, "100 ms, no more queries", status == 200 and taken < 100 and many <= few)


if __name__ == "__main__":
    main()

"""Generated catalogs and click logs of any size, through the demo's own click generator."""

import random
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from itertools import accumulate, islice
from pathlib import Path

from clickalign.examples.movies.clicks import SPOKEN, Click, ClickGenerator
from clickalign.examples.movies.films import Film, film_path, listed_page, read_films
from clickalign.examples.movies.sample import write_clicks, write_graph
from clickalign.text.tokens import normalise

FILMS = 50_000
ZIPF = 0.9
ROWS_PER_FILE = 500_000
EXTRA_WORD = 0.7
HUB_SHARE, HUB_PROPERTIES = 0.2, 50_000
DROPPED_SHARE = 0.9
NEXT_DAY_SEED = 10**6
_SYLLABLES = [
    a + b + c for a in [*"bdfghklmnprstvz", "br", "ch", "st"] for b in "aeiou" for c in ["", *"lnrs"]
]


@cache
def vocabulary() -> list[str]:
    chance = random.Random(0)
    return list(
        dict.fromkeys("".join(chance.choices(_SYLLABLES, k=chance.choice([2, 2, 3]))) for _ in range(60_000))
    )


@cache
def invented_films(count: int = FILMS) -> list[Film]:
    """About 40 triples a film. Popularity follows Zipf's law, and some people are in many films."""
    chance, words, real = random.Random(0), vocabulary(), read_films()

    def name(size: int, among: int = len(words)) -> str:
        return " ".join(words[chance.randrange(among)] for _ in range(size)).title()

    people = [f"{name(1, 2_000)} {name(1)}" for _ in range(2 * count)]
    careers = list(accumulate((rank + 50) ** -0.6 for rank in range(len(people))))
    companies, subjects = ([name(size) for _ in range(count // 10 + 1)] for size in (2, 1))
    films = []
    for rank in range(1, count + 1):
        crew = chance.choices(people, cum_weights=careers, k=10)
        films.append(
            chance.choice(real)
            | {
                "title": [chance.choice(["", "", "The "]) + name(chance.choice([1, 2, 2, 3]))],
                "year": [str(chance.randint(1930, 2024))],
                "director": crew[:1],
                "writer": [chance.choice(crew[:2])],
                "producer": crew[2:3],
                "composer": crew[3:4],
                "cast": [f"{actor}={name(1, 2_000)} {name(1)}" for actor in crew[4:]],
                "company": [chance.choice(companies)],
                "subject": chance.sample(subjects, 3),
                "votes": [str(int(10**6 / rank**ZIPF) + 1)],
            }
        )
    return films


def clicks(seed: int, kind: str) -> Iterator[Click]:
    """An extra word keeps most queries distinct.

    In a "skewed" log, a fifth of the rows click the first film's page. In a "dropped" one, most have no query.
    """
    chance, words, films = random.Random(-1 - seed), vocabulary(), invented_films()
    hub = listed_page(film_path(films[0]))
    for click in ClickGenerator(films, seed):
        query = f"{click.query} {chance.choice(words)}" if chance.random() < EXTRA_WORD else click.query
        draw = chance.random()
        url = hub if kind == "skewed" and draw < HUB_SHARE else click.url
        yield Click("" if kind == "dropped" and draw < DROPPED_SHARE else query, url, *click[2:])


def planted_pairs() -> Iterator[dict[str, object]]:
    """Distinct (query, film) pairs as the mine stage gives them, with the names that were put in each query."""
    chance, generator, seen = random.Random(-1), ClickGenerator(invented_films(), 0), set()
    while True:
        query, path, names = generator.search(generator.film(), chance.random() < SPOKEN, only_page="movie")
        text = normalise(f"{query} {chance.choice(vocabulary())}" if chance.random() < EXTRA_WORD else query)
        if (text, path) not in seen:
            seen.add((text, path))
            pair = {"text": text, "entity": f"https://movies.example/{path}", "url": listed_page(path)}
            yield pair | {"source": "graph_urls", "weight": 1.0, "planted": [normalise(n) for n, _ in names]}


def _write_part(folder: Path, rows: int, kind: str, part: int) -> None:
    write_clicks(folder / f"part-{part:03}.tsv", islice(clicks(part, kind), rows))


def log_folder(data: Path, rows: int, kind: str = "") -> Path:
    """Written once, and found again by later benchmarks."""
    folder = data / f"clicks-{rows}-{kind}".rstrip("-")
    if not folder.exists():
        draft, parts = folder.with_suffix(".draft"), max(2, rows // ROWS_PER_FILE)
        draft.mkdir(parents=True, exist_ok=True)
        invented_films()
        with ProcessPoolExecutor() as pool:
            list(pool.map(partial(_write_part, draft, rows // parts, kind), range(parts)))
        draft.rename(folder)
    return folder


def next_day(data: Path, rows: int) -> Path:
    """A file of more rows, which no other log has."""
    file = data / f"next-day-{rows}.tsv"
    write_clicks(file, islice(clicks(NEXT_DAY_SEED, ""), rows))
    return file


def graph_file(data: Path, skewed: bool = False, copies: int = 1) -> Path:
    """When skewed, the first film has 50,000 more subjects. Each further copy has ids, pages and names of its own."""
    file = data / f"graph-{copies}{'-skewed' * skewed}.nt"
    if not file.exists():
        data.mkdir(parents=True, exist_ok=True)
        draft = file.with_suffix(".draft")
        if copies > 1:
            original = graph_file(data, skewed).read_bytes()
            with draft.open("wb") as out:
                out.writelines(_copied(original, word.encode()) for word in ["", *vocabulary()[1:copies]])
        else:
            first, *rest = invented_films()
            more = [
                f"{a} {b}"
                for a, b in zip(vocabulary()[:250] * 200, sorted(vocabulary()[:200] * 250), strict=True)
            ]
            write_graph(
                draft, [first | {"subject": first["subject"] + more[: HUB_PROPERTIES * skewed]}, *rest]
            )
        draft.rename(file)
    return file


def _copied(graph: bytes, word: bytes) -> bytes:
    for start in (b"example/film/", b"example/name/", b"_:", b'/name> "', b'/characterName> "'):
        graph = graph.replace(start, start + word)
    return graph

"""Writes the shop's two files. The brands exist; the products, queries and clicks are made up."""

import csv
import random
from collections import Counter
from datetime import date, timedelta
from pathlib import Path

SITE = "https://www.shop.example"
BRANDS = [
    "Nike",
    "Adidas",
    "Puma",
    "New Balance",
    "Asics",
    "Salomon",
    "Under Armour",
    "The North Face",
    "Reebok",
]
COLORS = ["Red", "Black", "White", "Blue", "Navy", "Green", "Grey", "Pink", "Orange", "Light Blue"]
MATERIALS = {
    "Running Shoes": ["Mesh", "Knit"],
    "Hiking Boots": ["Leather", "Suede"],
    "Sneakers": ["Leather", "Canvas", "Suede"],
    "Rain Jackets": ["Nylon", "Polyester"],
    "Hoodies": ["Cotton", "Fleece"],
    "Leggings": ["Nylon", "Polyester"],
    "Backpacks": ["Canvas", "Nylon"],
    "Socks": ["Merino Wool", "Cotton"],
}
FIRST = "Aero Alpine Canyon Cloud Comet Drift Echo Ember Falcon Glacier Harbor Lunar Meadow Nova Orbit"
SECOND = "Arc Blaze Crest Dash Edge Flow Glide Peak Pulse Ridge Rush Stride Swift Trek Wave Wing"
QUERIES = [
    *[
        "{name}",
        "{brand} {name}",
        "{name} {color}",
        "{brand} {name} review",
        "{name} price",
        "{name} {category}",
    ],
    *["{color} {brand} {category}", "{brand} {category}", "{color} {category}", "{material} {category}"],
    *["{brand} {category} for {audience}", "{audience} {category} {color}", "cheap {brand} {category}"],
    *["{category} sale", "buy {color} {material} {category}", "best {category} for {audience}"],
]
OTHER = [
    "returns policy",
    "store opening hours",
    "gift card balance",
    "track my order",
    "order for jo@mail.example",
]
NICKNAMES = {"The North Face": "tnf", "Backpacks": "rucksack", "Rain Jackets": "raincoat"}
"""What shoppers say and the catalog does not."""


def slug(text: str) -> str:
    return text.lower().replace(" ", "-")


def products(draw: random.Random) -> list[dict[str, str]]:
    rows = []
    for number, name in enumerate(
        f"{first} {second}" for first in FIRST.split() for second in SECOND.split()
    ):
        category = draw.choice(list(MATERIALS))
        rows.append(
            {
                "sku": f"SK-{1000 + number}",
                "product_name": name,
                "brand": draw.choice(BRANDS),
                "category": category,
                "colors": "|".join(draw.sample(COLORS, draw.randint(1, 3))),
                "material": draw.choice(MATERIALS[category]),
                "audience": draw.choice(["Men", "Women", "Kids"]),
                "price": f"{draw.randint(12, 180)}.99",
                "units_sold": str(int(40 * draw.paretovariate(1.5))),
                "url": f"{SITE}/p/{slug(name)}",
            }
        )
    return rows


def search(product: dict[str, str], draw: random.Random) -> tuple[str, str]:
    """A page and a query that leads to it. Some are misspelt, and some end on a page that is no product's."""
    if draw.random() < 0.04:
        return f"{SITE}/help", draw.choice(OTHER)
    color = draw.choice(product["colors"].split("|"))
    said = {
        column: NICKNAMES.get(cell, cell) if draw.random() < 0.4 else cell for column, cell in product.items()
    }
    query = draw.choice(QUERIES).format(**said, name=product["product_name"], color=color).lower()
    if draw.random() < 0.04:
        lost = draw.randrange(len(query))
        query = query[:lost] + query[lost + 1 :]
    pages = [product["url"], product["url"] + "?utm_source=feed", f"{SITE}/c/{slug(product['category'])}"]
    return draw.choices(pages, [8, 1, 1])[0], query


def main() -> None:
    draw, folder = random.Random(0), Path(__file__).parent
    catalog = products(draw)
    chosen = draw.choices(catalog, [int(product["units_sold"]) for product in catalog], k=2500)
    searches = Counter((date(2025, 3, 1) + timedelta(draw.randrange(28)), *search(p, draw)) for p in chosen)
    with (folder / "products.csv").open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([catalog[0], *(row.values() for row in catalog)])
    with (folder / "search-console.csv").open("w", newline="") as file:
        log = csv.writer(file, lineterminator="\n")
        log.writerow(["Date", "Page", "Query", "Clicks", "Impressions", "CTR", "Position"])
        for row, count in sorted(searches.items()):
            clicks = count * draw.choice([0, 1, 1, 1, 1, 2, 2, 3, 5, 9])
            shown = clicks + draw.randint(1, 60)
            log.writerow([*row, clicks, shown, round(clicks / shown, 3), round(draw.uniform(1, 15), 1)])


if __name__ == "__main__":
    main()

import csv

import pytest

from clickalign.search.rewriter import Rewriter


@pytest.fixture(scope="session")
def rewriter(shop_run):
    return Rewriter.load(shop_run / "model")


@pytest.fixture(scope="session")
def products(shop_run):
    with (shop_run / "sample/products.csv").open() as file:
        return {
            row["sku"]: row | {"colors": row["colors"].split("|"), "price": float(row["price"])}
            for row in csv.DictReader(file)
        }


@pytest.fixture(scope="session")
def found(opensearch, products, rewriter):
    """The products that a real OpenSearch finds for a query's rewrite, in an index of the usual shape."""
    index = opensearch({"settings": {"number_of_replicas": 0}}, products)
    return lambda query: [
        hit["_source"] for hit in index.search(rewriter.opensearch(query) | {"size": 300})["hits"]["hits"]
    ]

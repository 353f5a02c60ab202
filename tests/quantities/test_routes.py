from clickalign.pipeline.catalog.quantity_routes import with_routes


def test_the_clicks_give_a_unit_its_relation(spark, finder_of):
    sizes = [24, 32, 40, 43, 50, 55, 65, 75]
    items = {f"tv{size}": {"screen": size, "stand": 70 - size // 2, "price": size * 10} for size in sizes}
    values = {name: [str(item[name]) for item in items.values()] for name in ("screen", "stand", "price")}
    finder = finder_of({"screen": None, "stand": None, "price": None}, values)
    assert finder.find("55 inch tv")[0].relation is None

    queries = [(f"{size} tv", f'{size}" tv', f"tv{size}", 1.0) for size in sizes]
    clicks = spark.createDataFrame(queries, "text string, query string, entity string, weight double")
    rows = [(tv, name, None, str(value), 1) for tv, item in items.items() for name, value in item.items()]
    properties = spark.createDataFrame(
        rows, "center string, relation string, entity string, name string, weight int"
    )
    routed = with_routes(
        finder, clicks.selectExpr("text", "query", "true as leads"), clicks.drop("query"), properties, values
    )

    assert routed.facts.routes == {"inch": "screen"}
    (quantity,) = routed.find("tv over 127 cm")
    assert (quantity.relation, quantity.min, quantity.unit) == ("screen", 50, "inch")

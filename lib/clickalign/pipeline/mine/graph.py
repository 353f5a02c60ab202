"""Queries, pages and entities as a GraphFrame.

Edges run entity -seed-> query -click-> page -about-> entity. An edge's own fields sit in a struct named after
its kind. Motifs leave their end vertices unnamed, which saves a join with the vertex table for each.
"""

from graphframes import GraphFrame
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

UNITS = 10**12
_ENDS = {"seed": ("entity", "text"), "click": ("text", "url"), "about": ("url", "entity")}


def two_steps(between: DataFrame, **edges: DataFrame) -> DataFrame:
    """Every edge of the first kind followed by one of the second, as struct columns named after the kinds.

    Paths pass only through the vertices that `between` names, so it should be the smaller of the two tables.
    """
    first, second = edges
    tables = [
        table.select(
            _vertex(_ENDS[kind][0]).alias("src"),
            _vertex(_ENDS[kind][1]).alias("dst"),
            F.lit(kind).alias("kind"),
            F.struct(*table.columns).alias(kind),
        )
        for kind, table in edges.items()
    ]
    vertices = between.select(_vertex(_ENDS[first][1]).alias("id")).distinct()
    graph = GraphFrame(vertices, tables[0].unionByName(tables[1], allowMissingColumns=True))
    found = graph.find("()-[one]->(between); (between)-[two]->()")
    wanted = found.where((F.col("one.kind") == first) & (F.col("two.kind") == second))
    return wanted.select(f"one.{first}", f"two.{second}")


def in_units(probability: Column) -> Column:
    """Whole numbers add up the same in any order, and so with any partitioning; doubles do not."""
    return (probability * UNITS + 0.5).cast("long")


def _vertex(column: str) -> Column:
    return F.concat(F.lit(column[0] + ":"), F.col(column))

"""The parser as an MLflow pyfunc. It is logged by loader module, so nothing is pickled."""

from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from clickalign.model.parser import Parser

MODEL_NAME = "model"
REQUIREMENTS = (
    "mlflow-skinny",
    "pandas",
    "anyascii",
    "marisa-trie",
    "numpy",
    "pystemmer",
    "python-crfsuite",
    "rapidfuzz",
    "regex",
)
_COLUMNS = ["query", "corrected", "explicit", "implicit", "slots", "likely", "quantities", "error"]


class ParserModel:
    def __init__(self, parser: Parser) -> None:
        self.parser = parser

    def predict(self, model_input: pd.DataFrame, params: dict[str, Any] | None = None) -> pd.DataFrame:
        """One row for each row of the input. A missing query is read as an empty one."""
        parses = [self.parser.parse("" if pd.isna(query) else str(query)) for query in model_input["query"]]
        return pd.DataFrame(parses, columns=_COLUMNS, index=model_input.index, dtype=object)


def _load_pyfunc(path: str) -> ParserModel:
    """MLflow calls this by name."""
    return ParserModel(Parser.load(path))


def log_model(folder: Path, example: list[str]) -> Any:
    """Logs a model folder to the active run, with this package's code, and gives MLflow's `ModelInfo`."""
    import mlflow

    return mlflow.pyfunc.log_model(
        name=MODEL_NAME,
        loader_module=__name__,
        data_path=str(folder),
        code_paths=[str(Path(__file__).parent.parent)],
        signature=_signature(),
        input_example=pd.DataFrame({"query": example}),
        pip_requirements=[f"{name}=={version(name)}" for name in REQUIREMENTS],
    )


def _signature() -> Any:
    from mlflow.models import ModelSignature
    from mlflow.types.schema import Array, ColSpec, Map, Object, Property, Schema

    link = [Property(name, "string", required=False) for name in ("value", "entity")]
    link.append(Property("score", "double", required=False))
    span = [Property("start", "long"), Property("end", "long")]
    place = [Property("slot", "string"), *span, Property("text", "string")]
    slot = Object([*place, *link, Property("alternatives", Array(Object(link)))])
    amounts = {"relation": "string", "min": "double", "max": "double", "unit": "string"}
    quantity = Object([*span, *(Property(name, kind, required=False) for name, kind in amounts.items())])
    outputs: list[Any] = [
        ColSpec("string", "query"),
        ColSpec("string", "corrected"),
        ColSpec(Map("double"), "explicit"),
        ColSpec(Map("double"), "implicit"),
        ColSpec(Array(slot), "slots"),
        ColSpec(Map(Array(Object(link))), "likely"),
        ColSpec(Array(quantity), "quantities"),
        ColSpec("string", "error", required=False),
    ]
    return ModelSignature(Schema([ColSpec("string", "query")]), Schema(outputs))

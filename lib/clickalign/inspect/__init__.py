"""What users do with a run or a model: the report, explain, evaluate, compare and review."""

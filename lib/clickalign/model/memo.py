"""Remembered results. Queries seldom repeat whole, but their words and names do."""

from collections.abc import Callable
from typing import Any


class Memo[Key, Result](dict[Key, Result]):
    """`memo[key]` is `function(key)`. Unlike `lru_cache`, it goes to Spark's executors with its owner."""

    def __init__(self, function: Callable[[Key], Result], most: int = 20_000) -> None:
        self.function, self.most = function, most

    def __missing__(self, key: Key) -> Result:
        if len(self) >= self.most:
            self.clear()
        result = self[key] = self.function(key)
        return result

    def __reduce__(self) -> tuple[Any, ...]:
        return Memo, (self.function, self.most)

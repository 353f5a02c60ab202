"""A model folder's current model, which follows every publish, rollback and fix."""

import hashlib
import logging
import threading
from datetime import UTC, datetime
from typing import NamedTuple

from clickalign.model.parser import Parser
from clickalign.model.stamp import stamp_of
from clickalign.search.rewriter import Rewriter

POLL_SECONDS = 0.5
# A folder that failed to load is tried again, since a copy into it may only have been unfinished.
POLLS_BETWEEN_RETRIES = 10
# Reading this builds the parts that a model builds on first use, so that no request waits for them.
WARM_UP = "some wrods under $10 with 2 in"

log = logging.getLogger("uvicorn.error")


class Loaded(NamedTuple):
    parser: Parser
    rewriter: Rewriter
    id: str
    since: str


class LiveModel:
    """A request reads `current` once, so it is answered by one model from start to end."""

    def __init__(self, path: str) -> None:
        """Raises `UserError` if the folder holds no sound model."""
        self.path, self._stamp = path, stamp_of(path)
        self.current = self._load()
        self.fault: str | None = None
        """Why the folder's model is not the current one."""

    def follow(self, stop: threading.Event) -> None:
        polls = 0
        while not stop.wait(POLL_SECONDS):
            polls += 1
            self.refresh(retry=polls % POLLS_BETWEEN_RETRIES == 0)

    def refresh(self, retry: bool = False) -> None:
        try:
            stamp = stamp_of(self.path)
            if stamp != self._stamp or (retry and self.fault):
                self._stamp = stamp
                self.current, self.fault = self._load(), None
                log.info("Serving the new model %s", self.current.id)
        # Whatever is wrong with a new model, the old one must go on serving.
        except Exception as error:
            if self.fault != (fault := str(error) or type(error).__name__):
                log.error("Still serving the model %s. %s", self.current.id, fault)
            self.fault = fault

    def _load(self) -> Loaded:
        parser = Parser.load(self.path)
        rewriter = Rewriter(parser)
        rewriter.opensearch(WARM_UP)
        digest = hashlib.sha256(b"".join(part or b"" for part in self._stamp)).hexdigest()[:12]
        return Loaded(parser, rewriter, digest, datetime.now(UTC).isoformat(timespec="seconds"))

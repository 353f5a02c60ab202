"""Running the routes on Uvicorn."""

import os
from typing import Any

import uvicorn
from starlette.applications import Starlette
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from clickalign.serve.app import create_app
from clickalign.serve.live import LiveModel

MAX_HEAD_BYTES = 2**16
# Uvicorn starts workers anew from an import path, so they learn the folder from their environment.
_MODEL_VARIABLE = "CLICKALIGN_SERVED_MODEL"
# A worker that is loading a large model on a busy machine is not dead.
_WORKER_PATIENCE_SECONDS = 60


class BoundedProtocol(HttpToolsProtocol):
    """Uvicorn's fast protocol keeps a request's URL and headers in memory however long they grow."""

    head_bytes: int | None = None
    """How much of an unfinished head has arrived since its first packet."""

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self.head_bytes = 0

    def on_headers_complete(self) -> None:
        self.head_bytes = None
        super().on_headers_complete()

    def data_received(self, data: Any) -> None:
        if self.head_bytes is not None:
            self.head_bytes += len(data)
            if self.head_bytes > MAX_HEAD_BYTES:
                self.send_400_response(f"The URL and headers have over {MAX_HEAD_BYTES} bytes.")
                return
        super().data_received(data)


def serve(model: str, host: str, port: int, workers: int) -> None:
    """Runs until it is interrupted. A faulty model raises `UserError` before anything listens."""
    app: Starlette | str = create_app(LiveModel(model))
    if workers > 1:
        os.environ[_MODEL_VARIABLE], app = model, f"{__name__}:worker_app"
    uvicorn.run(
        app,
        factory=workers > 1,
        host=host,
        port=port,
        workers=workers,
        http=BoundedProtocol,
        timeout_worker_healthcheck=_WORKER_PATIENCE_SECONDS,
        proxy_headers=False,
        # Both of these log URLs, and so queries.
        access_log=False,
        ws="none",
    )


def worker_app() -> Starlette:
    return create_app(LiveModel(os.environ[_MODEL_VARIABLE]))

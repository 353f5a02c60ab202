"""The HTTP routes. `openapi.yaml` describes them."""

import asyncio
import json
import logging
import threading
import traceback
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from importlib.resources import files
from typing import Any

import yaml
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from clickalign.serve.live import LiveModel

MAX_BODY_BYTES, MAX_BATCH = 2**20, 1000
Reader = Callable[[str], dict[str, Any]]

log = logging.getLogger("uvicorn.error")


def create_app(model: LiveModel) -> Starlette:
    """Queries are read on the event loop: handing one to a thread costs about as much as reading it."""
    description = yaml.safe_load((files("clickalign.serve") / "openapi.yaml").read_text("utf-8"))

    async def parse(request: Request) -> Response:
        return await _answer(request, model.current.parser.parse)

    async def rewrite(request: Request) -> Response:
        rewriter, format = model.current.rewriter, request.query_params.get("format", "opensearch")
        if format not in ("opensearch", "neutral"):
            raise HTTPException(400, 'format must be "opensearch" or "neutral".')
        return await _answer(request, rewriter.opensearch if format == "opensearch" else rewriter.rewrite)

    async def health(request: Request) -> Response:
        current = model.current
        return _json({"status": "ok", "model": current.id, "since": current.since, "fault": model.fault})

    async def openapi(request: Request) -> Response:
        return _json(description)

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        stop = threading.Event()
        threading.Thread(target=model.follow, args=[stop], daemon=True).start()
        yield
        stop.set()

    routes = [
        Route("/parse", parse, methods=["GET", "POST"]),
        Route("/rewrite", rewrite, methods=["GET", "POST"]),
        Route("/health", health),
        Route("/openapi.json", openapi),
    ]
    handlers: dict[Any, Any] = {HTTPException: _refusal}
    return Starlette(
        routes=routes, exception_handlers=handlers, lifespan=lifespan, max_body_size=MAX_BODY_BYTES
    )


async def _answer(request: Request, read: Reader) -> Response:
    if request.method != "POST":
        if len(queries := request.query_params.getlist("q")) != 1:
            raise HTTPException(400, 'Give one query as ?q=..., or POST {"queries": [...]}.')
        return _json(_guarded(read, queries[0]))
    results = []
    for query in await _batch(request):
        results.append(_guarded(read, query))
        # Single queries get their turn within a batch.
        await asyncio.sleep(0)
    return _json({"results": results})


async def _batch(request: Request) -> list[str]:
    try:
        queries = json.loads(await request.body())["queries"]
    except ValueError, TypeError, KeyError, RecursionError, ClientDisconnect:
        queries = None
    if not isinstance(queries, list) or not all(isinstance(query, str) for query in queries):
        raise HTTPException(400, 'The body must be JSON of the form {"queries": ["a query", ...]}.')
    if len(queries) > MAX_BATCH:
        raise HTTPException(413, f"The batch has {len(queries)} queries, and the limit is {MAX_BATCH}.")
    return queries


def _guarded(read: Reader, query: str) -> dict[str, Any]:
    """An exception's message may quote the query, so only its kind and place are logged."""
    try:
        return read(query)
    except Exception as error:
        log.error("%s\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
        raise HTTPException(500, "The model failed on this query. The server's log says where.") from None


async def _refusal(request: Request, error: HTTPException) -> Response:
    return _json({"error": error.detail}, error.status_code, error.headers)


def _json(content: Any, status: int = 200, headers: Any = None) -> Response:
    return Response(json.dumps(content), status, headers, "application/json")

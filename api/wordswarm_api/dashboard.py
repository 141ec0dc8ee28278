"""Serves the dashboard's files. They hold no data, so they need no token."""

import json
from pathlib import Path

from fastapi import FastAPI, Response
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.types import Scope

from wordswarm.runtime.parsing import own_schema
from wordswarm.runtime.registry import PUZZLES, is_ours, searches, summary_of

STATIC = Path(__file__).with_name("static")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; base-uri 'none'",
    "Cache-Control": "no-cache",  # or, after an upgrade, a browser could mix old and new modules
}


class _Files(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(_HEADERS)
        return response


def install(app: FastAPI) -> None:
    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(STATIC / "index.html", headers=_HEADERS)

    @app.get("/static/puzzles/installed.js", include_in_schema=False)
    def installed() -> Response:
        """What the forms and views for plug-ins are made from. OpenAPI has the same."""
        about = {
            kind: {
                "summary": summary_of(kind),
                "request": own_schema(kind),
                "artefacts": list(search.artefacts),
            }
            for kind, search in searches().items()
            if not is_ours(PUZZLES[kind])
        }
        module = f"export default {json.dumps(about)};"
        return Response(module, headers=_HEADERS, media_type="text/javascript")

    app.mount("/static", _Files(directory=STATIC))

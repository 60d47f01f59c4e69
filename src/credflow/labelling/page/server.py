"""Serve the page on the loopback interface, to the one browser that has its address."""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import flask
from werkzeug.serving import WSGIRequestHandler, make_server

from credflow.errors import InputError
from credflow.labelling.page.screen import OutdatedError, Screen

HOST = "127.0.0.1"
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",  # The address holds the token, so a link in an item must not pass it on.
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_TYPES = {"index.html": "text/html", "page.css": "text/css", "page.js": "text/javascript"}


class _QuietHandler(WSGIRequestHandler):
    def log(self, *_: Any) -> None:
        """Keep requests out of the terminal."""


def _application(screen: Screen, token: str, ticket: str) -> flask.Flask:
    app, tickets = flask.Flask(__name__, static_folder=None), [ticket]
    app.config["MAX_CONTENT_LENGTH"] = 1 << 20

    @app.before_request
    def refuse_strangers() -> Any:
        request = flask.request
        own = f"{HOST}:{request.environ['SERVER_PORT']}"
        if request.host != own or request.origin not in (None, f"http://{own}"):
            flask.abort(403)
        given = request.path.split("/")[1].encode()
        if tickets and secrets.compare_digest(given, ticket.encode()):
            tickets.clear()
            return flask.redirect(f"/{token}/")
        if not secrets.compare_digest(given, token.encode()):
            flask.abort(403, "Open the address that credflow printed in the terminal.")
        return None

    @app.after_request
    def add_headers(response: flask.Response) -> flask.Response:
        response.headers.update(_HEADERS)
        return response

    @app.get(f"/{token}/")
    @app.get(f"/{token}/<any('page.css', 'page.js'):name>")
    def file(name: str = "index.html") -> flask.Response:
        # The types are given, since Windows may guess wrong ones from its registry.
        return flask.send_from_directory("static", name, mimetype=_TYPES[name])

    @app.get(f"/{token}/screen")
    def current() -> dict[str, Any]:
        return screen.current()

    @app.post(f"/{token}/screen")
    def act() -> tuple[dict[str, str], int]:
        try:
            screen.act(message if isinstance(message := flask.request.get_json(), dict) else {})
        except OutdatedError:
            return {"error": "The audit has moved on in another tab."}, 409
        except (InputError, OSError) as error:
            return {"error": str(error)}, 400
        return {}, 200

    return app


@contextmanager
def serving(screen: Screen) -> Iterator[tuple[str, str]]:
    """Serve `screen` on a free port. Yield its address, and an address that leads to it only once.

    The second is for starting a browser, since other users of the machine can read a command line.
    """
    token, ticket = secrets.token_urlsafe(24), secrets.token_urlsafe(24)
    app = _application(screen, token, ticket)
    server = make_server(HOST, 0, app, threaded=True, request_handler=_QuietHandler)
    threading.Thread(target=server.serve_forever, args=[0.1], daemon=True).start()
    try:
        yield f"http://{HOST}:{server.port}/{token}/", f"http://{HOST}:{server.port}/{ticket}"
    finally:
        server.shutdown()

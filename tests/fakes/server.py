"""A small HTTP server on loopback, shared by the fake GitHub and the scripted model."""

import json
import socket
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

STOP_POLL_SECONDS = 0.01


class _Handler(BaseHTTPRequestHandler):
    """Passes the requests of one connection to the `Server`. Connections are kept open, as real servers keep them."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        connections = self.server.owner.connections
        connections.add(self.connection)
        with suppress(ConnectionError):  # The client was killed, or gave up.
            super().handle()
        connections.discard(self.connection)

    def respond(self):
        """Reads one request with its JSON body, and writes the reply. A body that is not bytes is sent as JSON."""
        length = int(self.headers.get("Content-Length") or 0)
        request_body = json.loads(self.rfile.read(length) or "null")
        status, body, headers = self.server.owner.handle(self.command, self.path, self.headers, request_body)
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST = do_PATCH = do_DELETE = respond

    def log_message(self, *_):
        """Keeps the requests out of the tests' output."""


class Server:
    """Serves at `url` until it is stopped.

    A subclass provides `handle(method, path, headers, body)`, which returns a status, a body and headers.
    """

    def __init__(self):
        self.connections = set()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(STOP_POLL_SECONDS,), daemon=True).start()

    def stop(self):
        """Stops listening, and ends the connections that clients have left open."""
        with suppress(OSError):  # On Linux this wakes the server, so that it need not be waited for.
            self._http.socket.shutdown(socket.SHUT_RDWR)
        self._http.shutdown()
        self._http.server_close()
        for connection in self.connections.copy():
            with suppress(OSError):  # It has just ended by itself.
                connection.shutdown(socket.SHUT_RDWR)


class Site(Server):
    """A web site. `pages` holds a status, a body and headers for each path, or a function that returns them."""

    def __init__(self):
        super().__init__()
        self.pages = {}
        self.requests = []
        """The path, the Authorization header and the body of each."""

    def serve(self, path, text, media_type="text/plain"):
        """Serves a text at a path, and returns its address."""
        self.pages[path] = 200, text.encode(), {"Content-Type": media_type}
        return self.url + path

    def redirect(self, path, target):
        """Makes a path redirect to `target`, and returns its address."""
        self.pages[path] = 302, b"", {"Location": target}
        return self.url + path

    def handle(self, method, path, headers, body):
        """Logs a request, and returns its page."""
        self.requests.append((path, headers.get("Authorization"), body))
        page = self.pages.get(path, (404, b"", {}))
        return page() if callable(page) else page

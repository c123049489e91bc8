"""A small HTTP server on loopback, shared by the fake GitHub and the scripted model."""

import json
import socket
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler

HOST = "127.0.0.1"
RUNNING = {}
"""Each server that has not been stopped, by its port."""


class _Handler(BaseHTTPRequestHandler):
    """Passes the requests of one connection to the `Server`. Connections are kept open, as real servers keep them."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1  # The headers and the body leave together.

    def respond(self):
        """Reads one request, and writes the reply."""
        length = int(self.headers.get("Content-Length") or 0)
        status, data, headers = self.server.exchange(self.command, self.path, self.headers, self.rfile.read(length))
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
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
        self._connections = set()
        self._listener = socket.create_server((HOST, 0))
        self._port = self._listener.getsockname()[1]
        self.url = f"http://{HOST}:{self._port}"
        RUNNING[self._port] = self
        threading.Thread(target=self._accept, daemon=True).start()

    def exchange(self, method, path, headers, data):
        """Returns the status, bytes and headers that answer a request. A body that is not bytes is sent as JSON."""
        status, body, headers = self.handle(method, path, headers, json.loads(data or "null"))
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        return status, data, {"Content-Type": "application/json", **headers, "Content-Length": str(len(data))}

    def stop(self):
        """Stops listening, and ends the connections that clients have left open."""
        RUNNING.pop(self._port, None)
        for each in [self._listener, *self._connections]:
            with suppress(OSError):  # It has ended already.
                each.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):  # The server was stopped.
            while True:
                connection, address = self._listener.accept()
                self._connections.add(connection)
                threading.Thread(target=self._serve, args=(connection, address), daemon=True).start()

    def _serve(self, connection, address):
        with connection, suppress(ConnectionError):  # The client was killed, or gave up.
            _Handler(connection, address, self)
        self._connections.discard(connection)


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

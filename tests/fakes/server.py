"""A small HTTP server on loopback, shared by the fake GitHub and the scripted model."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Server:
    """Subclasses give `handle(method, path, headers, body)`, which returns a status, a body and headers."""

    def __init__(self):
        owner = self

        class Handler(BaseHTTPRequestHandler):
            def respond(self):
                raw = self.rfile.read(int(self.headers.get("Content-Length") or 0))
                status, body, headers = owner.handle(self.command, self.path, self.headers, json.loads(raw or "null"))
                data = body if isinstance(body, bytes) else json.dumps(body).encode()
                with suppress(ConnectionError):
                    self.send_response(status)
                    for name, value in {"Content-Type": "application/json", **headers}.items():
                        self.send_header(name, value)
                    self.send_header("Content-Length", str(len(data)))
                    self.end_headers()
                    self.wfile.write(data)

            do_GET = do_POST = do_PATCH = do_DELETE = respond

            def log_message(self, *_):
                pass

        self._http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self._http.shutdown()
        self._http.server_close()


class Site(Server):
    """Pages by path. A page is a status, a body and headers, or a function that gives them."""

    def __init__(self):
        super().__init__()
        self.pages, self.requests = {}, []

    def serve(self, path, text, media_type="text/plain"):
        self.pages[path] = 200, text.encode(), {"Content-Type": media_type}
        return self.url + path

    def redirect(self, path, target):
        self.pages[path] = 302, b"", {"Location": target}
        return self.url + path

    def handle(self, method, path, headers, body):
        self.requests.append((path, headers.get("Authorization"), body))
        page = self.pages.get(path, (404, b"", {}))
        return page() if callable(page) else page

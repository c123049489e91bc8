"""Bare repositories behind git's own HTTP backend, so that a push has to bring a token."""

import base64
import subprocess
import threading
from email.parser import BytesHeaderParser
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.fakes.deployment import BRANCH, CLEAN, git, records
from tests.fakes.github import TOKEN


class Origins:
    def __init__(self, folder, github):
        self.folder, self.github = folder, github
        self.pushes = []
        """The repository and the token of each."""
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Backend)
        self._http.origins = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self._http.shutdown()
        self._http.server_close()

    def admits(self, token, repo):
        app = self.github.app
        return token == TOKEN or bool(app and repo.partition("/")[2] in app.tokens.get(token, ()))


class _Backend(BaseHTTPRequestHandler):
    def respond(self):
        origins = self.server.origins
        path, _, query = self.path.partition("?")
        repo = "/".join(path.split("/")[1:3]).removesuffix(".git")
        credentials = base64.b64decode(self.headers.get("Authorization", "").rpartition(" ")[2]).decode()
        token = credentials.partition(":")[2]
        if not origins.admits(token, repo):
            self.send_error(403)
            return
        if path.endswith("/git-receive-pack"):
            origins.pushes.append((repo, token))
        request = {
            "GIT_PROJECT_ROOT": str(origins.folder),
            "GIT_HTTP_EXPORT_ALL": "1",
            "REMOTE_USER": "x-access-token",
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
            "HTTP_GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
        }
        sent = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        reply = subprocess.run(["git", "http-backend"], input=sent, env=CLEAN | request, capture_output=True).stdout
        self.send_response(int(BytesHeaderParser().parsebytes(reply).get("Status", "200").split()[0]))
        self.flush_headers()
        self.wfile.write(reply)

    do_GET = do_POST = respond

    def log_message(self, *_):
        pass


class Project:
    """One repository: its bare origin, its owner's checkout, and its side of the fake GitHub."""

    def __init__(self, origins, name):
        self.name, self.repo, self._clock = name, origins.github.repo(name), origins.github.clock
        self.origin, self.checkout = origins.folder / f"{name}.git", origins.folder / "checkouts" / name
        git(origins.folder, "init", "--quiet", "--bare", "--initial-branch=main", self.origin)
        git(self.origin, "config", "uploadpack.allowFilter", "true")
        git(origins.folder, "init", "--quiet", "--initial-branch=main", self.checkout)
        git(self.checkout, "remote", "add", "origin", f"{origins.url}/{name}")
        self.commit("Start the project", {"README.md": "A project.\n"})

    def commit(self, message, files=None):
        for name, text in (files or {}).items():
            (self.checkout / name).write_text(text)
        git(self.checkout, "add", "--all")
        when = {f"GIT_{role}_DATE": self._clock.tick() for role in ("AUTHOR", "COMMITTER")}
        git(self.checkout, "commit", "--quiet", "--message", message, **when)
        git(self.checkout, "push", "--quiet", self.origin, "main")

    @property
    def branches(self):
        return git(self.origin, "for-each-ref", "--format=%(refname:short)", "refs/heads").split()

    def read(self, name):
        return git(self.origin, "show", f"{BRANCH}:{name}")

    def history(self):
        return git(self.origin, "log", "--patch", BRANCH)

    def decision(self):
        return records(self.read("data/decisions.jsonl"))[-1]

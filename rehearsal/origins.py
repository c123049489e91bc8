"""Bare repositories behind git's own HTTP backend, so that a push has to bring a token."""

import base64
import subprocess
import threading
from email.parser import BytesHeaderParser
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.fakes.deployment import BRANCH, CLEAN, git, records
from tests.fakes.github import TOKEN

_STOP_POLL_SECONDS = 0.01


class Origins:
    """A git server on loopback, for the bare repositories in a folder."""

    def __init__(self, folder, github):
        self.folder = folder
        self.github = github
        self.pushes = []
        """The repository and the token of each."""
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Backend)
        self._http.origins = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(_STOP_POLL_SECONDS,), daemon=True).start()

    def stop(self):
        """Stops listening."""
        self._http.shutdown()
        self._http.server_close()

    def admits(self, token, repo):
        """Returns whether a token may use a repository. One from the App reaches only those that it was made for."""
        if token == TOKEN:
            return True
        app = self.github.app
        return app is not None and repo.partition("/")[2] in app.tokens.get(token, ())


class _Backend(BaseHTTPRequestHandler):
    """Handles one request to the git server."""

    def respond(self):
        """Checks the token, logs a push, and lets git answer."""
        origins = self.server.origins
        path, _, query = self.path.partition("?")
        repo = "/".join(path.split("/")[1:3]).removesuffix(".git")
        token = self._token()
        if not origins.admits(token, repo):
            self.send_error(403)
            return
        if path.endswith("/git-receive-pack"):
            origins.pushes.append((repo, token))
        self._pass_to_git(path, query)

    def _token(self):
        """Returns the password of the request's basic authentication."""
        encoded = self.headers.get("Authorization", "").rpartition(" ")[2]
        return base64.b64decode(encoded).decode().partition(":")[2]

    def _pass_to_git(self, path, query):
        """Runs `git http-backend` as a CGI program, and sends what it prints."""
        request = {
            "GIT_PROJECT_ROOT": str(self.server.origins.folder),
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
        status = BytesHeaderParser().parsebytes(reply).get("Status", "200")
        self.send_response(int(status.split()[0]))
        self.flush_headers()
        self.wfile.write(reply)

    do_GET = do_POST = respond

    def log_message(self, *_):
        pass


class Project:
    """One repository: its bare origin, its owner's checkout, and its side of the fake GitHub."""

    def __init__(self, origins, name):
        self.name = name
        self.repo = origins.github.repo(name)
        self.origin = origins.folder / f"{name}.git"
        self.checkout = origins.folder / "checkouts" / name
        self._clock = origins.github.clock
        git(origins.folder, "init", "--quiet", "--bare", "--initial-branch=main", self.origin)
        git(self.origin, "config", "uploadpack.allowFilter", "true")
        git(origins.folder, "init", "--quiet", "--initial-branch=main", self.checkout)
        git(self.checkout, "remote", "add", "origin", f"{origins.url}/{name}")
        self.commit("Start the project", {"README.md": "A project.\n"})

    def commit(self, message, files=None):
        """Writes files into the checkout, commits them and pushes."""
        for name, text in (files or {}).items():
            (self.checkout / name).write_text(text)
        git(self.checkout, "add", "--all")
        when = {f"GIT_{role}_DATE": self._clock.tick() for role in ("AUTHOR", "COMMITTER")}
        git(self.checkout, "commit", "--quiet", "--message", message, **when)
        git(self.checkout, "push", "--quiet", self.origin, "main")

    @property
    def branches(self):
        """The names of the origin's branches."""
        return git(self.origin, "for-each-ref", "--format=%(refname:short)", "refs/heads").split()

    def read(self, name):
        """Returns the text of a file on the state branch."""
        return git(self.origin, "show", f"{BRANCH}:{name}")

    def history(self):
        """Returns all the text that the state branch has ever held."""
        return git(self.origin, "log", "--patch", BRANCH)

    def decision(self):
        """Returns the latest decision."""
        return records(self.read("data/decisions.jsonl"))[-1]

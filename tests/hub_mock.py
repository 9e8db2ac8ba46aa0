"""Just enough of the Hugging Face Hub, on loopback, for push_to_hub and from_pretrained."""

import base64
import hashlib
import json
import os
import re
from collections import defaultdict
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = defaultdict(dict)  # by repository, then path
        self.commits = defaultdict(int)
        self.private = {}

    def environment(self, home):
        """For a subprocess: huggingface_hub reads its endpoint when it is imported."""
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("HF_", "HUGGING"))}
        own = {"HF_ENDPOINT": self.url, "HF_HOME": str(home), "HF_TOKEN": "hf_dummy", "no_proxy": "127.0.0.1"}
        return inherited | own | {"HF_HUB_DISABLE_XET": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}

    def head(self, repo):
        return f"{self.commits[repo]:040x}"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        hub, body = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        if self.path == "/api/repos/create":
            request = json.loads(body)
            repo = f"{request.get('organization') or 'user'}/{request['name']}"
            hub.private.setdefault(repo, request.get("private") or request.get("visibility") == "private")
            self.answer({"url": f"{hub.url}/{repo}"})
        elif self.path == "/api/validate-yaml":
            self.answer({})
        elif self.path.endswith("/preupload/main"):
            paths = [file["path"] for file in json.loads(body)["files"]]
            self.answer({"files": [{"path": path, "uploadMode": "regular", "shouldIgnore": False} for path in paths]})
        elif match := re.fullmatch(r"/api/models/(.+)/commit/main", self.path):
            repo = match[1]
            for line in map(json.loads, body.splitlines()):
                if line["key"] == "file":
                    hub.files[repo][line["value"]["path"]] = base64.b64decode(line["value"]["content"])
            hub.commits[repo] += 1
            self.answer({"commitUrl": f"{hub.url}/{repo}/commit/{hub.head(repo)}", "commitOid": hub.head(repo)})
        else:
            self.answer({}, 404)

    def do_GET(self):
        match = re.fullmatch(r"/(.+)/resolve/[^/]+/(.+)", self.path)
        content = match and self.server.files.get(match[1], {}).get(match[2])
        if content is None:
            self.answer({}, 404, {"X-Error-Code": "EntryNotFound"})
        else:
            headers = {"ETag": f'"{hashlib.sha256(content).hexdigest()}"', "X-Repo-Commit": self.server.head(match[1])}
            self.answer(content, 200, headers)

    do_HEAD = do_GET

    def answer(self, body, status=200, headers=None):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in ({"Content-Length": len(content)} | (headers or {})).items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    def log_message(self, *arguments):
        pass


@contextmanager
def running_hub():
    with Hub() as hub:
        Thread(target=hub.serve_forever, daemon=True).start()
        try:
            yield hub
        finally:
            hub.shutdown()

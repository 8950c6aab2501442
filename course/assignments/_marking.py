"""Serve the marking page to this computer, and save each mark as it is entered."""

import json
import mimetypes
import re
import secrets
import threading
import webbrowser
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from assignments._marks import Marks
from assignments._reports import marking_page
from assignments._work import Work

SCRIPT = Path(__file__).parent / "templates" / "marking.js"


class MarkingServer(ThreadingHTTPServer):
    def __init__(self, works: list[Work], out: Path) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.works, self.out = works, out
        self.names = sorted({work.assignment.name for work in works})
        self.lock = threading.Lock()
        # Other users of the computer, and other pages in the browser, cannot guess it.
        self.root = f"/{secrets.token_urlsafe()}/"
        self.url = f"http://127.0.0.1:{self.server_port}{self.root}{self.names[0]}.html"

    def page(self, name: str) -> str:
        marks = Marks(self.out)
        results = [marks.result(work) for work in self.works]
        return marking_page(results, name, self.out / "marking", live=True)

    def save(self, key: str, mark: str, criteria: list[str], comment: str) -> dict:
        """Enter one answer's marks or one override. Nothing is kept if one is invalid."""
        marks = Marks(self.out)  # afresh, in case a spreadsheet has changed them
        part = key.split("/")[1]
        (work,) = (work for work in self.works if work.key(part) == key)
        written = {each.name: each.out_of for each in work.assignment.questions}
        if part in written:
            marks.written.enter(key, written[part], mark, criteria, comment)
        else:
            before = marks.result(work)
            parts = [*before.parts(), *before.terms.values()]
            (old,) = (each for each in parts if each.name == part)
            marks.overrides.enter(key, old.out_of, mark, [], comment)
        result = marks.result(work)
        marks.save()
        answers = {each.question.name: each.mark for each in result.answers}
        reply = {
            "mark": answers.get(part),
            "total": result.final,
            "holds": result.holds,
        }
        outdated = [each for each in result.parts() if each.override.outdated]
        return reply | {"outdated": [work.key(each.name) for each in outdated]}


class _Handler(BaseHTTPRequestHandler):
    server: MarkingServer

    def log_message(self, *arguments: Any) -> None:
        pass

    def _send(self, status: int, kind: str, content: str | bytes) -> None:
        if isinstance(content, str):
            content = content.encode(errors="backslashreplace")
        self.send_response(status)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(content)))
        self.send_header("X-Content-Type-Options", "nosniff")
        self.end_headers()
        self.wfile.write(content)

    def _answer(self) -> None:
        server = self.server
        allowed = self.path.startswith(server.root)
        name = unquote(self.path.removeprefix(server.root)) if allowed else ""
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)) * allowed)
        try:
            with server.lock:
                if name == "save":
                    reply = server.save(**json.loads(body))
                    self._send(200, "application/json", json.dumps(reply))
                elif name == "finish":
                    self._send(200, "application/json", "{}")
                    threading.Thread(target=server.shutdown).start()
                elif name == SCRIPT.name:
                    self._send(200, "text/javascript", SCRIPT.read_bytes())
                elif name.removesuffix(".html") in server.names:
                    page = server.page(name.removesuffix(".html"))
                    self._send(200, "text/html", page)
                elif re.fullmatch(r"files/\w+\.\w+", name):
                    kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
                    self._send(200, kind, (server.out / "marking" / name).read_bytes())
                else:
                    self._send(404, "text/plain", "Use the address in the terminal.")
        except (ValueError, OSError) as error:
            with suppress(OSError):  # the browser has gone
                self._send(400, "text/plain", str(error))

    do_GET = do_POST = _answer


def serve(works: list[Work], out: Path) -> None:
    """Return when the marker presses Finish on the page, or Ctrl-C."""
    with MarkingServer(works, out) as server, suppress(KeyboardInterrupt):
        print(f"Mark at {server.url}\nPress Finish there, or Ctrl-C here.", flush=True)
        # A browser that runs in the terminal does not return.
        threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        server.serve_forever()

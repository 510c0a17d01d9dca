"""Usage: release_server.py FOLDER

Serves the folder's files and git repositories on the loopback address, which it prints, until its input is closed.
"""

import os
import subprocess
import sys
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self) -> None:
        if ".git/" in self.path:
            self.do_POST()
        else:
            super().do_GET()

    # Plain files would do for a whole clone, but pre-commit makes a shallow one.
    def do_POST(self) -> None:
        path, _, query = self.path.partition("?")
        reply = subprocess.run(
            ["git", "http-backend"],
            input=self.rfile.read(int(self.headers.get("Content-Length", "0"))),
            capture_output=True,
            check=False,
            env={
                **os.environ,
                "GIT_HTTP_EXPORT_ALL": "1",
                "GIT_PROJECT_ROOT": os.getcwd(),
                "PATH_INFO": path,
                "QUERY_STRING": query,
                "REQUEST_METHOD": self.command,
                "CONTENT_TYPE": self.headers.get("Content-Type", ""),
                "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
            },
        )
        status = b"404 Not Found" if reply.stdout.startswith(b"Status:") else b"200 OK"
        self.wfile.write(b"HTTP/1.0 " + status + b"\r\n" + reply.stdout)

    def log_message(self, format: str, *args: object) -> None:
        pass


os.chdir(sys.argv[1])
server = HTTPServer(("127.0.0.1", 0), Handler)
threading.Thread(target=server.serve_forever, daemon=True).start()
print(f"127.0.0.1:{server.server_port}", flush=True)
sys.stdin.read()

"""Usage: git_server.py REPOSITORY TOKEN COMMAND...

Runs the command while REPOSITORY is a private repository at $GITHUB_SERVER_URL/origin, on the loopback address.
"""

import base64
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

repository, token, *command = sys.argv[1:]
authorization = "Basic " + base64.b64encode(f"x-access-token:{token}".encode()).decode()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        if self.headers.get_all("Authorization") != [authorization]:
            self.wfile.write(b'HTTP/1.0 401 Unauthorized\r\nWWW-Authenticate: Basic realm="git"\r\n\r\n')
            return
        path, _, query = self.path.removeprefix("/origin").partition("?")
        reply = subprocess.run(
            ["git", "http-backend"],
            input=self.rfile.read(int(self.headers.get("Content-Length", "0"))),
            stdout=subprocess.PIPE,
            check=True,
            env={
                **os.environ,
                "GIT_HTTP_EXPORT_ALL": "1",
                "GIT_PROJECT_ROOT": repository,
                "PATH_INFO": path,
                "QUERY_STRING": query,
                "REQUEST_METHOD": self.command,
                "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            },
        )
        self.wfile.write(b"HTTP/1.0 200 OK\r\n" + reply.stdout)

    do_POST = do_GET


server = HTTPServer(("127.0.0.1", 0), Handler)
threading.Thread(target=server.serve_forever, daemon=True).start()
sys.exit(subprocess.call(command, env={**os.environ, "GITHUB_SERVER_URL": f"http://127.0.0.1:{server.server_port}"}))

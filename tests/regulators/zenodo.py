"""A loopback stand-in for the place that CollecTRI is fetched from."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

from tests.regulators import planted


def published_file():
    """With further columns after the three, as the authors' file has."""
    further = {"TF.category": "DbTF", "resources": "ExTRI;HTRI", "PMID": "1,2", "sign.decision": "PMID"}
    return planted.network().assign(**further).to_csv(index=False).encode()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        moved = self.path != "/file"
        self.send_response(302 if moved else self.server.status)
        self.send_header("Location", "/file")
        self.send_header("Content-Length", "0" if moved else str(len(self.server.body) + self.server.missing))
        self.end_headers()
        self.wfile.write(b"" if moved else self.server.body)

    def log_message(self, *_):
        pass


@contextmanager
def stand_in():
    with HTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.requests, server.status, server.body, server.missing = [], 200, published_file(), 0
        server.url = f"http://127.0.0.1:{server.server_port}/record"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()

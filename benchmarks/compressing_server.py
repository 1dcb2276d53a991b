"""A static server on loopback that sends gzip, optionally over one link of limited bandwidth."""

import gzip
import threading
import time
from contextlib import contextmanager, suppress
from functools import cache
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from jupyter_driver import LOOPBACK
from site_driver import Site

CHUNK_SIZE = 16_384


@cache
def compress_file(path):
    return gzip.compress(path.read_bytes(), 6)


@contextmanager
def serve_compressed(directory, bits_per_second=float("inf")):
    """Yield a `Site`. All of its connections share `bits_per_second`, with no added latency."""
    site, lock, idle_time = Site(directory), threading.Lock(), 0.0
    for path in directory.rglob("*"):  # ahead of time, as a host's cache has
        if path.is_file():
            compress_file(path)

    def wait_for_link(byte_count):
        nonlocal idle_time
        with lock:
            # The allowance of 5 ms makes up for a sleep that returned late.
            start_time = max(idle_time, time.perf_counter() - 0.005)
            end_time = idle_time = start_time + 8 * byte_count / bits_per_second
        time.sleep(max(0, end_time - time.perf_counter()))

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            path = Path(self.translate_path(self.path))
            if not path.is_file():
                return self.send_error(404)
            site.served_names.append(path.relative_to(directory).as_posix())
            body = compress_file(path)
            self.send_response(200)
            self.send_header("Content-Type", self.guess_type(path))
            self.send_header("Content-Encoding", "gzip")
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Cache-Control", "max-age=600")  # as on GitHub Pages
            with suppress(ConnectionError):
                self.end_headers()
                for offset in range(0, len(body), CHUNK_SIZE):
                    wait_for_link(len(chunk := body[offset : offset + CHUNK_SIZE]))
                    self.wfile.write(chunk)

        def log_message(self, *_):
            pass

    def create_handler(*arguments):
        return Handler(*arguments, directory=directory)

    with ThreadingHTTPServer((LOOPBACK, 0), create_handler) as server:
        site.url = f"http://{LOOPBACK}:{server.server_port}/"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield site
        finally:
            server.shutdown()

"""A chat server on loopback that answers as a test tells it to."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(content, finish_reason="stop"):
    """Return the status and the body of a successful chat completion."""
    choice = {"message": {"content": content}, "finish_reason": finish_reason}
    return 200, json.dumps({"choices": [choice], "usage": {"total_tokens": 7}})


@contextlib.contextmanager
def chat_server(answer):
    """Run a server that replies with the status and text from `answer(headers, body)`.

    Yield its URL, and a list that collects the body of each request.
    """
    received = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            received.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            status, text = answer(self.headers, received[-1])
            with contextlib.suppress(OSError):
                self.send_response(status)
                self.end_headers()
                self.wfile.write(text.encode())

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1#tiny", received
        finally:
            server.shutdown()

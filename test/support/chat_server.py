"""A chat server on loopback that answers as a test tells it to."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(content, finish_reason="stop", usage=None, **message):
    """Return the status and the body of a successful chat completion."""
    choice = {"message": {"content": content, **message}, "finish_reason": finish_reason}
    return 200, json.dumps({"choices": [choice], "usage": usage or {"total_tokens": 7}})


def rejection(message, status=400):
    """Return the status and the body of an error."""
    return status, json.dumps({"error": {"message": message, "type": "invalid_request_error"}})


def prompt_of(request):
    return request["messages"][0]["content"]


@contextlib.contextmanager
def chat_server(answer):
    """Run a server that replies with the status and text from `answer(headers, body)`.

    Any further items of the answer are headers, each a name and a value. Yield the server's URL,
    and a list that collects the body of each request.
    """
    received = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            received.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            status, text, *headers = answer(self.headers, received[-1])
            with contextlib.suppress(OSError):
                self.send_response(status)
                for name, value in headers:
                    self.send_header(name, value)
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

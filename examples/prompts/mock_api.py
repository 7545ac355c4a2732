"""Runs a command beside a mock of a chat API on loopback, whose address it gets in CHAT_URL.

The mock multiplies two numbers, and is right more often when it is told to work step by step. It turns
down one request in ten with 429, the first time that it sees it.
"""

import json
import os
import random
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

turned_down: set[str] = set()


def completion(prompt: str, question: str, draw: random.Random) -> str:
    a, b = map(int, re.findall(r"\d+", question))
    stepwise = "step by step" in prompt
    product = a * b if draw.random() < (0.92 if stepwise else 0.55) else a * b + 10
    if stepwise:
        return f"{a} times {b - b % 10} is {a * (b - b % 10)}.\nAdding {a} times {b % 10} gives {product}."
    return str(product)


class ChatHandler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        prompt, question = (message["content"] for message in request["messages"])
        asked = f"{prompt} {question}"
        draw = random.Random(asked)
        if draw.random() < 0.1 and asked not in turned_down:
            turned_down.add(asked)
            self.send_error(429)
            return
        text = completion(prompt, question, draw)
        usage = {"prompt_tokens": len(asked.split()), "completion_tokens": len(text.split())}
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": {"content": text}}], "usage": usage}).encode())

    def log_message(self, format: str, *args: object) -> None:
        pass


with ThreadingHTTPServer(("127.0.0.1", 0), ChatHandler) as server:
    threading.Thread(target=server.serve_forever, daemon=True).start()
    address = {
        "CHAT_URL": f"http://127.0.0.1:{server.server_port}/v1/chat/completions",
        "no_proxy": "127.0.0.1",
    }
    status = subprocess.call(sys.argv[1:], env=os.environ | address)
    server.shutdown()
print(f"The mock answered {len(turned_down)} requests with 429.", file=sys.stderr)
sys.exit(status)

"""A server: each pull puts one question to the chat API at CHAT_URL, under one system prompt."""

import json
import os
import re
import sys
import urllib.request
from typing import Any

URL = os.environ["CHAT_URL"]
HEADERS = {"Content-Type": "application/json", "Authorization": f"Bearer {os.environ.get('CHAT_KEY', '')}"}
MODEL = "small"
DOLLARS_PER_TOKEN = {"prompt_tokens": 10e-6, "completion_tokens": 40e-6}


def score(pull: dict[str, Any]) -> dict[str, Any]:
    messages = [{"role": "system", "content": pull["prompt"]}, {"role": "user", "content": pull["question"]}]
    body = json.dumps({"model": MODEL, "messages": messages, "seed": pull["seed"]}).encode()
    try:
        with urllib.request.urlopen(urllib.request.Request(URL, body, HEADERS)) as response:
            reply = json.load(response)
    except OSError as failure:
        # A 429 is no wrong answer. Without a value the pull has failed, and topcut tries it again.
        return {"value": None, "error": str(failure)}
    text = reply["choices"][0]["message"]["content"]
    return {
        "value": re.findall(r"\d+", text)[-1:] == [str(pull["answer"])],
        "cost": sum(reply["usage"][kind] * price for kind, price in DOLLARS_PER_TOKEN.items()),
        "tokens": reply["usage"]["completion_tokens"],
        "reply": text,
    }


for request in sys.stdin:
    print(json.dumps([score(pull) for pull in json.loads(request)]), flush=True)

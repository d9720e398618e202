"""A loopback server that speaks Anthropic's and OpenAI's wire formats, and answers from gene sets.

It is no language model. Use it as:

    with StandInServer({"Hypoxia": ["VEGFA", "CA9"]}, script=["429", "refusal"]) as server:
        oracle = LanguageOracle(server.config("anthropic"), api_key=KEY)

A fault is an HTTP status such as "500", one of the names in `FAULTS`, or a `Fault`. Requests take the
faults in `script` in turn (None is a good reply), and after that the one in `always`, which may also be a
function from the request to a fault or None.

Other kinds of prompt are answered by `answerers`: functions from a `Received` request to the JSON object of
the reply, or to None for a request that is not theirs.
"""

import json
import math
import random
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from arise_core.oracles.language.config import ModelConfig
from arise_core.oracles.naming import MODEL_CURVE

KEY = "sk-stand-in-0123456789"
MODEL = "stand-in"
_SMALLEST_CACHED_PREFIX = 512
_STOP_REASONS = {"max_tokens": "length", "refusal": "content_filter"}


@dataclass(frozen=True)
class Fault:
    status: int = 200
    message: str = "Scripted fault"
    headers: dict = field(default_factory=dict)
    # In place of the model's text, or of the whole HTTP body.
    text: str | None = None
    body: bytes | None = None
    stop_reason: str = "end_turn"
    # Hold the reply until `release()`.
    hang: bool = False
    disconnect: bool = False
    # Send whitespace until `release()`, as gateways do to keep a connection open.
    drip: bool = False


FAULTS = {
    "refusal": Fault(text="", stop_reason="refusal"),
    "truncation": Fault(text='{"q1":[{"pathway":"Hyp', stop_reason="max_tokens"),
    "garbage": Fault(text="Certainly! These genes are very interesting."),
    "html": Fault(body=b"<html>Sign in to the network</html>", headers={"content-type": "text/html"}),
    "broken json": Fault(body=b'{"id": '),
    "empty json": Fault(body=b"{}"),
    "hang": Fault(hang=True),
    "drip": Fault(drip=True),
    "schema failed": Fault(text="", stop_reason="schema_enforcement_failed"),
    "disconnect": Fault(disconnect=True),
    "no credit": Fault(429, "insufficient_quota: check your plan"),
    "too long": Fault(400, "the request exceeds the available context size"),
}


@dataclass
class Received:
    path: str
    headers: dict
    body: dict
    input_tokens: int = 0
    cached_tokens: int = 0
    written_tokens: int = 0
    output_tokens: int = 0

    @property
    def system(self):
        return (
            self.body["system"][0]["text"] if "system" in self.body else self.body["messages"][0]["content"]
        )

    @property
    def user(self):
        return self.body["messages"][-1]["content"]

    @property
    def question(self):
        return json.loads(self.user)

    @property
    def max_tokens(self):
        return self.body.get("max_tokens") or self.body["max_completion_tokens"]

    @property
    def schema(self):
        if "response_format" in self.body:
            return self.body["response_format"]["json_schema"]["schema"]
        return self.body.get("output_config", {}).get("format", {}).get("schema")


def count_tokens(text):
    """Close to a subword tokenizer: words are cheap, and gene symbols are not."""
    pieces = re.findall(r"[A-Z]?[a-z]{1,8}|[A-Z]{1,2}(?![a-z])|\d{1,3}|[^\sA-Za-z\d]{1,3}|\n", text)
    return len(pieces)


class StandInServer:
    """`sets` maps a pathway's readable name to its genes.

    A pathway is named when a query holds three of its genes. With `noisy`, it is named as often as a
    capable model would. `favourites` are named whatever the genes.
    """

    def __init__(
        self,
        sets,
        *,
        script=(),
        always=None,
        latency=0.0,
        noisy=False,
        favourites=(),
        key=None,
        models=(MODEL,),
        answerers=(),
    ):
        self.sets = {name: list(genes) for name, genes in sets.items()}
        self.script, self.always, self.latency = list(script), always, latency
        self.noisy, self.favourites, self.key, self.models = noisy, favourites, key, models
        self.answerers = list(answerers)
        self.requests = []
        self.most_in_flight = 0
        self._members = {name: set(genes) for name, genes in self.sets.items()}
        self._in_flight = 0
        self._prefixes = set()
        self._changed = threading.Condition()
        self._released = threading.Event()
        self._http = _Server(("127.0.0.1", 0), _Handler)
        self._http.stand_in = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    @classmethod
    def knowing(cls, library, **options):
        return cls({gene_set.name: gene_set.genes for gene_set in library.sets}, **options)

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.release()
        self._http.shutdown()
        self._http.server_close()

    def base_url(self, provider):
        return self.url if provider == "anthropic" else f"{self.url}/v1"

    def config(self, provider="openai", **fields):
        return ModelConfig(
            **{"provider": provider, "model": MODEL, "base_url": self.base_url(provider)} | fields
        )

    @property
    def tokens(self):
        return sum(request.input_tokens + request.output_tokens for request in self.requests)

    def release(self):
        self._released.set()

    def wait_for_requests(self, count):
        with self._changed:
            assert self._changed.wait_for(lambda: len(self.requests) >= count, 60)

    def respond(self, request):
        """The fault that applies, and the JSON to send."""
        with self._changed:
            self.requests.append(request)
            fault = self.script.pop(0) if self.script else self.always
            fault = fault(request) if callable(fault) else fault
            self._in_flight += 1
            self.most_in_flight = max(self.most_in_flight, self._in_flight)
            self._changed.notify_all()
        if isinstance(fault, str):
            fault = FAULTS.get(fault) or Fault(int(fault))
        fault = fault or self._objection(request) or Fault()
        self._released.wait(None if fault.hang else self.latency)
        with self._changed:
            self._in_flight -= 1
        if fault.status != 200 or fault.body is not None or fault.disconnect:
            return fault, {"type": "error", "error": {"type": "api_error", "message": fault.message}}
        text = json.dumps(self._answer(request), separators=(",", ":")) if fault.text is None else fault.text
        self._bill(request, text)
        reply = _message if request.path.endswith("/messages") else _completion
        return fault, reply(request, text, fault.stop_reason)

    def _objection(self, request):
        sent = request.headers.get("x-api-key") or request.headers.get("authorization", "").removeprefix(
            "Bearer "
        )
        if request.path not in ("/v1/messages", "/v1/chat/completions"):
            return Fault(404, "Not found")
        if self.key and sent != self.key:
            return Fault(401, f"Incorrect API key provided: {sent}")
        if request.body["model"] not in self.models:
            return Fault(404, f"model: {request.body['model']}")
        return None

    def _answer(self, request):
        for answerer in self.answerers:
            if (content := answerer(request)) is not None:
                return content
        if "shown" in request.question:
            return {"themes": []}
        write = list if '"genes":["symbol"]' in request.system else " ".join
        if "pathway" in request.question:
            genes = self.sets.get(request.question["pathway"], [])
            size = int(re.search(r"up to (\d+)", request.system)[1])
            return {"genes": write(random.Random(0).sample(genes, min(size, len(genes))))}
        shared = json.loads(request.system.partition("\nPathways: ")[2] or "[]")
        answers = {
            label: self._name(query, shared) if shared else self._name(query["genes"], query["pathways"])
            for label, query in request.question.items()
        }
        return {
            label: [claim | {"genes": write(claim["genes"])} for claim in claims]
            for label, claims in answers.items()
        }

    def _name(self, genes, offered):
        genes = genes.split() if isinstance(genes, str) else genes
        rng = random.Random(" ".join(genes))
        named = []
        for name in offered:
            held = [gene for gene in genes if gene in self._members.get(name, ())]
            if rng.random() < (MODEL_CURVE[min(len(held), 6)] if self.noisy else len(held) >= 3):
                named.append({"pathway": name, "genes": held})
        named.sort(key=lambda claim: -len(claim["genes"]))
        habits = [{"pathway": name, "genes": genes[:3]} for name in self.favourites if name in offered]
        return (habits + named)[:5]

    def _bill(self, request, text):
        prefix = json.dumps(request.schema) + request.system
        fixed = count_tokens(prefix)
        request.input_tokens = fixed + count_tokens(request.user) + 12
        request.output_tokens = count_tokens(text) + 1
        if fixed >= _SMALLEST_CACHED_PREFIX and prefix in self._prefixes:
            request.cached_tokens = 128 * math.floor(fixed / 128)
        request.written_tokens = (request.input_tokens - request.cached_tokens) // 4
        self._prefixes.add(prefix)


def _message(request, text, stop_reason):
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": request.body["model"],
        "content": [{"type": "thinking", "thinking": "{}", "signature": ""}, {"type": "text", "text": text}],
        "stop_reason": stop_reason,
        "usage": {
            "input_tokens": request.input_tokens - request.cached_tokens - request.written_tokens,
            "cache_creation_input_tokens": request.written_tokens,
            "cache_read_input_tokens": request.cached_tokens,
            "output_tokens": request.output_tokens,
        },
    }


def _completion(request, text, stop_reason):
    message = {"role": "assistant", "content": text, "refusal": None}
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 0,
        "model": request.body["model"],
        "choices": [
            {"index": 0, "message": message, "finish_reason": _STOP_REASONS.get(stop_reason, "stop")}
        ],
        "usage": {
            "prompt_tokens": request.input_tokens,
            "completion_tokens": request.output_tokens,
            "total_tokens": request.input_tokens + request.output_tokens,
            "prompt_tokens_details": {
                "cached_tokens": request.cached_tokens,
                "cache_write_tokens": request.written_tokens,
            },
        },
    }


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        models = [{"id": name, "object": "model"} for name in self.server.stand_in.models]
        self._send(Fault(), {"object": "list", "data": models})

    def do_POST(self):
        length = int(self.headers["content-length"])
        if len(data := self.rfile.read(length)) < length:
            return  # The client was killed while it sent.
        body = json.loads(data)
        headers = {name.lower(): value for name, value in self.headers.items()}
        fault, content = self.server.stand_in.respond(Received(self.path, headers, body))
        if not fault.disconnect:
            self._send(fault, content)

    def _send(self, fault, content):
        data = json.dumps(content).encode() if fault.body is None else fault.body
        try:
            self.send_response(fault.status)
            headers = {"content-type": "application/json", "content-length": len(data)} | fault.headers
            if fault.drip:
                del headers["content-length"]
            for name, value in headers.items():
                self.send_header(name, str(value))
            self.end_headers()
            while fault.drip and not self.server.stand_in._released.wait(0.02):
                self.wfile.write(b" ")
            self.wfile.write(data)
        except ConnectionError:
            pass  # The client timed out or was stopped, as the test meant it to be.

    def log_message(self, *arguments):
        pass

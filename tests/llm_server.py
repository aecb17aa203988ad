"""An OpenAI-compatible server on loopback, whose replies and faults a test scripts."""

import asyncio
import json
import re
import time
from dataclasses import dataclass, field
from threading import Thread

from aiohttp import web


@dataclass
class Fault:
    status: int  # 0 drops the connection
    error: dict = field(default_factory=lambda: {"message": "scripted"})
    headers: dict = field(default_factory=dict)


def completion(text, finish="stop", refusal=None, tokens=(400, 10)):
    message = {"role": "assistant", "content": text, "refusal": refusal}
    usage = {"prompt_tokens": tokens[0], "completion_tokens": tokens[1]}
    return {"choices": [{"index": 0, "message": message, "finish_reason": finish}], "usage": usage}


def translation_in(body):
    """The translation that a request for a judgment is about."""
    shown = re.findall(
        r"^Translation: (.*)$", "\n".join(m["content"] for m in body["messages"]), re.M
    )
    return json.loads(shown[-1])


def by_length(body):
    """A judge that marks a translation's first word, and whose score is its length."""
    text = translation_in(body)
    if "Reply with the number" in body["messages"][0]["content"]:
        return f"Score: {len(text) % 101}/100"
    return f'Major:\naccuracy/mistranslation - "{text.split()[0]}"\nMinor:\nno-error'


class Server:
    def __init__(self):
        self.script = by_length  # from a request's body to a text, a completion or a Fault
        self.latency = 0.0
        self.requests, self.times, self.headers, self.paths = [], [], [], []
        self.open = self.peak = 0
        self.files, self.batches = {}, {}
        # The states that a batch goes through, one at each look; and how many rows then get done.
        self.batch_plan = lambda rows: (
            ["validating", "in_progress", "finalizing", "completed"],
            None,
        )
        self.before_creation = lambda rows: None
        self.after_creation = lambda: None
        self.deleted = set()
        self.loop = asyncio.new_event_loop()

    def __enter__(self):
        app = web.Application(client_max_size=1 << 28)
        app.router.add_post("/{prefix:.*}/chat/completions", self._chat)
        app.router.add_post("/v1/files", self._upload)
        app.router.add_get("/v1/files/{id}/content", self._download)
        app.router.add_delete("/v1/files/{id}", self._delete)
        app.router.add_post("/v1/batches", self._create)
        app.router.add_get("/v1/batches", self._list)
        app.router.add_get("/v1/batches/{id}", self._look)
        self.runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        self.loop.run_until_complete(self.runner.setup())
        self.loop.run_until_complete(web.TCPSite(self.runner, "127.0.0.1", 0, backlog=1024).start())
        self.url = f"http://127.0.0.1:{self.runner.addresses[0][1]}/v1"
        self.thread = Thread(target=self.loop.run_forever, daemon=True)
        self.thread.start()
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self.runner.cleanup(), self.loop).result()
        self.loop.call_soon_threadsafe(self.loop.stop)
        self.thread.join()
        self.loop.close()

    def _answer(self, body):
        self.requests.append(body)
        self.times.append(time.monotonic())
        answer = self.script(body)
        return completion(answer) if isinstance(answer, str) else answer

    async def _chat(self, request):
        answer = self._answer(await request.json())
        self.headers.append(request.headers)
        self.paths.append(request.path_qs)
        if isinstance(answer, Fault):
            return self._fail(request, answer)
        self.open += 1
        self.peak = max(self.peak, self.open)
        await asyncio.sleep(self.latency)
        self.open -= 1
        return web.json_response(answer)

    @staticmethod
    def _fail(request, fault):
        if not fault.status:
            request.transport.abort()
        return web.json_response(
            {"error": fault.error}, status=fault.status or 500, headers=fault.headers
        )

    def _keep(self, content):
        self.files[name := f"file-{len(self.files)}"] = content
        return name

    async def _upload(self, request):
        with (await request.post())["file"].file as file:
            return web.json_response({"id": self._keep(file.read())})

    async def _download(self, request):
        return web.Response(body=self.files[request.match_info["id"]])

    async def _delete(self, request):
        self.deleted.add(name := request.match_info["id"])
        return web.json_response({"id": name, "deleted": True, "object": "file"})

    async def _create(self, request):
        file_id = (await request.json())["input_file_id"]
        rows = [json.loads(line) for line in self.files[file_id].splitlines()]
        assert len({row["custom_id"] for row in rows}) == len(rows)
        if fault := self.before_creation(rows):
            return self._fail(request, fault)
        states, done = self.batch_plan(rows)
        batch = {"id": f"batch-{len(self.batches)}", "input_file_id": file_id, "status": states[0]}
        self.batches[batch["id"]] = (batch, states, rows, done)
        fault = self.after_creation()
        return self._fail(request, fault) if fault else web.json_response(batch)

    async def _list(self, _):
        return web.json_response(
            {"data": [b for b, *_ in self.batches.values()], "has_more": False}
        )

    async def _look(self, request):
        batch, states, rows, done = self.batches[request.match_info["id"]]
        if states:
            batch["status"] = states.pop(0)
            if not states:
                self._finish(batch, rows, done)
        return web.json_response(batch)

    def _finish(self, batch, rows, done):
        if batch["status"] == "failed":
            batch["errors"] = {"data": [{"code": done, "message": "scripted"}]}
            return
        lines = {"output_file_id": [], "error_file_id": []}
        for index, row in enumerate(rows):
            result = {"custom_id": row["custom_id"], "response": None, "error": None}
            if done is not None and index >= done:
                result["error"] = {"code": "batch_expired"}
            elif isinstance(answer := self._answer(row["body"]), Fault):
                result["response"] = {"status_code": answer.status, "body": {"error": answer.error}}
            else:
                result["response"] = {"status_code": 200, "body": answer}
            worked = result["response"] and result["response"]["status_code"] == 200
            lines["output_file_id" if worked else "error_file_id"].append(json.dumps(result))
        for name, own in lines.items():
            batch[name] = self._keep("\n".join(reversed(own)).encode()) if own else None

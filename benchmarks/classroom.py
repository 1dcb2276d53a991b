"""A class on one server: each student runs a lesson, then drags its first figure for a minute."""

import asyncio
import json
import re
import time
import uuid
from concurrent.futures import ThreadPoolExecutor

import nbformat
import psutil
from tornado.httpclient import AsyncHTTPClient, HTTPRequest
from tornado.websocket import websocket_connect

STUDENT_COUNT, DURATION_SECONDS, MAX_IN_FLIGHT = 30, 60, 3


class Student:
    """Speaks to a kernel as a page does. Thirty browsers would not fit beside the server."""

    async def join_lesson(self, server, lesson):
        headers = {"Authorization": f"token {server.token}"}
        kernels = f"{server.url}/api/kernels"
        started = await AsyncHTTPClient().fetch(kernels, method="POST", body="", headers=headers)
        url = f"{kernels.replace('http', 'ws', 1)}/{json.loads(started.body)['id']}/channels"
        self.socket, self.figure = await websocket_connect(HTTPRequest(url, headers=headers)), None
        for cell in nbformat.read(lesson, 4).cells:
            if cell.cell_type == "code":
                await self.run_cell(cell.source)

    def send_message(self, kind, **content):
        header = dict(msg_id=uuid.uuid4().hex, msg_type=kind, session=str(id(self)), version="5.3")
        message = dict(header=header, parent_header={}, content=content)
        message["metadata"] = {"deletedCells": []}  # as JupyterLab sends
        self.socket.write_message(json.dumps(message | {"channel": "shell"}))
        return header["msg_id"]

    async def receive_message(self):
        return json.loads(await asyncio.wait_for(self.socket.read_message(), 120))

    async def run_cell(self, code):
        request_id = self.send_message("execute_request", code=code, silent=False, allow_stdin=True)
        while True:
            message = await self.receive_message()
            content = message["content"]
            state = content["data"].get("state", {}) if message["msg_type"] == "comm_open" else {}
            if "patch" in state and not self.figure:
                self.figure = content["comm_id"]
                self.handle = re.search(r'"data-handle":"(.*?)"', state["base"])[1]
            is_ours = message["parent_header"].get("msg_id") == request_id
            if is_ours and content.get("execution_state") == "idle":
                return

    async def drag_handle(self):
        """Move on every screen frame that the window allows, and return each move's wait."""
        sent, latencies, end = [], [], time.monotonic() + DURATION_SECONDS
        while time.monotonic() < end:
            while len(sent) - len(latencies) < MAX_IN_FLIGHT:
                await asyncio.sleep(max(0, sent[-1] + 1 / 60 - time.monotonic()) if sent else 0)
                move = dict(do="drag", handle=self.handle, pixels=[400, 50 + len(sent) % 250])
                move |= dict(held=True, id=["student", len(sent)], at=0, seen=10**9)
                self.send_message(
                    "comm_msg", comm_id=self.figure, data=dict(method="custom", content=move)
                )
                sent.append(time.monotonic())
            if (await self.receive_message())["msg_type"] == "comm_msg":
                latencies.append(time.monotonic() - sent[len(latencies)])
        return latencies


async def _simulate_class(server, lesson):
    students = [Student() for _ in range(STUDENT_COUNT)]
    for pair in zip(students[::2], students[1::2], strict=True):
        await asyncio.gather(*(student.join_lesson(server, lesson) for student in pair))
    process = psutil.Process(server.pid)

    def sum_cpu_seconds(processes):
        return sum(sum(each.cpu_times()[:2]) for each in processes)

    parts = {"kernel": process.children(), "server": [process]}
    before = {name: sum_cpu_seconds(each) for name, each in parts.items()}
    latencies = sorted(
        w for each in await asyncio.gather(*(s.drag_handle() for s in students)) for w in each
    )
    row = {
        "Pictures a second": len(latencies) / STUDENT_COUNT / DURATION_SECONDS,
        "Median wait for a picture, ms": 1000 * latencies[len(latencies) // 2],
        "Processor time to start a kernel and Run All, s": before["kernel"] / STUDENT_COUNT,
    }
    for name, processes in parts.items():
        seconds = sum_cpu_seconds(processes) - before[name]
        memory = sum(each.memory_full_info().pss for each in processes)
        row[f"The {name}'s processor time in the minute, s"] = seconds / STUDENT_COUNT
        row[f"The {name}'s processor time for a picture, ms"] = 1000 * seconds / len(latencies)
        row[f"The {name}'s memory, MB"] = memory / 1e6 / STUDENT_COUNT
    return row


def measure_class(server, lesson):
    with ThreadPoolExecutor(1) as thread:  # the browser's driver has this thread's event loop
        return thread.submit(asyncio.run, _simulate_class(server, lesson)).result()

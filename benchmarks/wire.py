"""A visitor with no browser, so that a hundred fit on one machine.

It speaks Streamlit's protocol to the page, and asks the live route for runs as the player does.
"""

import asyncio
import gzip
import json
import struct
import time
from typing import Any, Self
from urllib.parse import urlencode, urlsplit

import numpy as np
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect


def unpack(payload: bytes) -> dict[str, Any]:
    """As player/core/scene.js does."""
    (length,) = struct.unpack_from("<I", payload)

    def revive(value: dict[str, Any]) -> Any:
        if "$array" not in value:
            return value
        return np.frombuffer(
            payload, value["$array"], value["length"], 4 + length + value["offset"]
        )

    return json.loads(payload[4 : 4 + length], object_hook=revive)


class WireVisitor:
    """Opens a link, then moves sliders. ``scene`` is the last that the page itself has sent."""

    def __init__(self, origin: str, page: str, query: str) -> None:
        self._origin, self._page, self._query = origin, page, query
        self.hosted: dict[str, Any] = {}
        self.scene: dict[str, Any] = {}
        self.errors: list[str] = []
        #: Seconds for which the server has asked that a release be put off.
        self.wait = 0.0
        #: Names the page that is open. A rerun without it counts as a change of page.
        self.page_hash = ""
        self._sender = self._inbox = ""

    async def __aenter__(self) -> Self:
        address = f"{self._origin.replace('http', 'ws', 1)}/_stcore/stream"
        self._socket = await connect(address, max_size=None, proxy=None, ping_interval=None)
        try:
            await self.rerun()
        except BaseException:
            await self._socket.close()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._socket.close()

    @property
    def whole(self) -> bool:
        lanes = self.scene.get("lanes")
        return bool(lanes) and all(lane["rounds"] == lane["planned"] for lane in lanes)

    @property
    def stops(self) -> list[float]:
        """Those of the main slider."""
        return self.hosted["sliders"][0]["stops"]

    async def preview(self, **values: float) -> dict[str, Any]:
        """The scene that the player would paint for these values."""
        path = f"{self.hosted['route']}/scene?{urlencode({'values': json.dumps(values)})}"
        while True:
            headers, body = await self._get(path)
            if "roundwise-wait" in headers:
                self.wait = float(headers["roundwise-wait"])
                return unpack(gzip.decompress(body))
            assert "progress" in json.loads(body), body

    async def release(self, **values: float) -> None:
        """Tell the page where the sliders were let go, and wait for its rerun."""
        number = time.time_ns() // 1000
        value = {"values": values, "together": True, "number": number}
        await self.rerun({"id": number, "sender": self._sender, "name": "release", "value": value})

    async def rerun(self, *messages: dict[str, Any]) -> None:
        request = BackMsg()
        state = request.rerun_script
        state.query_string, state.page_name = self._query, self._page
        state.page_script_hash = self.page_hash
        if messages:
            trigger = state.widget_states.widgets.add(id=self._inbox)
            trigger.json_trigger_value = json.dumps([{"event": "messages", "value": messages}])
        await self._socket.send(request.SerializeToString())
        while True:
            answer = ForwardMsg.FromString(await self._socket.recv(decode=False))
            finished = answer.WhichOneof("type") == "script_finished"
            if finished and answer.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:
                return
            if answer.WhichOneof("type") == "navigation":
                self.page_hash = answer.navigation.page_script_hash
            self._read(answer.delta.new_element)

    def _read(self, element: Any) -> None:
        kind, component = element.WhichOneof("type"), element.bidi_component
        if kind == "exception":
            self.errors.append(element.exception.message)
        elif kind == "html" and 'role="alert"' in element.html.body:
            self.errors.append(element.html.body)
        elif component.id.endswith("-outbox"):
            self._inbox = f"$$STREAMLIT_INTERNAL_KEY_{component.id}__events"
        elif component.id.endswith("-player"):
            self.hosted, self._sender = unpack(component.bytes), component.bytes[-16:].decode()
            if self.hosted["scene"] is not None:
                self.scene = unpack(self.hosted["scene"].tobytes())

    async def _get(self, path: str) -> tuple[dict[str, str], bytes]:
        server = urlsplit(self._origin)
        reader, writer = await asyncio.open_connection(server.hostname, server.port)
        writer.write(f"GET {path} HTTP/1.0\r\nHost: {server.netloc}\r\n\r\n".encode())
        head, _, body = (await reader.read()).partition(b"\r\n\r\n")
        writer.close()
        return dict(line.split(": ", 1) for line in head.decode().lower().splitlines()[1:]), body

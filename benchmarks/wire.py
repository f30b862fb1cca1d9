"""A visitor with no browser: it speaks Streamlit's protocol, so that thirty fit on one machine."""

import json
import struct
from typing import Any, Self

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect


class WireVisitor:
    """Opens a link, then moves sliders. ``scene`` is the header of the last scene received."""

    def __init__(self, origin: str, page: str, query: str) -> None:
        self._address = f"{origin.replace('http', 'ws', 1)}/_stcore/stream"
        self._page, self._query = page, query
        self.sliders: dict[str, Any] = {}
        self.scene: dict[str, Any] = {}
        self.errors: list[str] = []
        self._arrays = b""

    async def __aenter__(self) -> Self:
        self._socket = await connect(self._address, max_size=None, proxy=None, ping_interval=None)
        await self.rerun()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._socket.close()

    @property
    def whole(self) -> bool:
        return all(lane["rounds"] == lane["planned"] for lane in self.scene["lanes"])

    async def rerun(self, slider: str | None = None, option: str = "") -> None:
        """Run the page once, after moving ``slider`` to ``option`` if one is named."""
        message = BackMsg()
        state = message.rerun_script
        state.query_string, state.page_name = self._query, self._page
        if slider:
            widget = state.widget_states.widgets.add(id=self.sliders[slider].id)
            widget.string_array_value.data.append(option)
        await self._socket.send(message.SerializeToString())
        while True:
            answer = ForwardMsg.FromString(await self._socket.recv(decode=False))
            finished = answer.WhichOneof("type") == "script_finished"
            if finished and answer.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:
                return
            if answer.WhichOneof("type") == "page_info_changed":
                self._query = answer.page_info_changed.query_string
            self._read(answer.delta.new_element)

    def _read(self, element: Any) -> None:
        kind = element.WhichOneof("type")
        if kind == "slider":
            self.sliders[element.slider.id.rsplit("-", 1)[-1]] = element.slider
        elif kind == "exception":
            self.errors.append(element.exception.message)
        elif kind == "html" and 'role="alert"' in element.html.body:
            self.errors.append(element.html.body)
        elif kind == "bidi_component" and element.bidi_component.id.endswith("-player"):
            payload = element.bidi_component.bytes
            (length,) = struct.unpack_from("<I", payload)
            self.scene = json.loads(payload[4 : 4 + length])
            self._arrays = payload[4 + length :]

    def array(self, reference: dict[str, Any], item_bytes: int) -> bytes:
        start = reference["offset"]
        return self._arrays[start : start + item_bytes * reference["length"]]

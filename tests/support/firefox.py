"""The system's Firefox, driven over WebDriver BiDi. Playwright drives only a build of its own."""

import json
import shutil
import subprocess
import threading
from contextlib import contextmanager

from websockets.sync.client import connect

from .dashboard import PATIENCE_MS

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")

# With no names to look up, Firefox reaches none of its own services.
_PREFERENCES = 'user_pref("network.dns.disabled", true);\n'


@contextmanager
def firefox(profile):
    """A headless Firefox, whose profile is in the empty folder ``profile``."""
    (profile / "user.js").write_text(_PREFERENCES)
    command = [FIREFOX, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            address = next(line for line in process.stderr if "BiDi listening" in line).split()[-1]
            threading.Thread(target=process.stderr.read, daemon=True).start()
            with connect(f"{address}/session", proxy=None, max_size=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()


class Firefox:
    """One page at a time. ``errors`` has what that page has thrown, or logged as an error."""

    def __init__(self, socket):
        self._socket, self._context, self.errors = socket, None, []
        self._send("session.new", capabilities={})
        self._send("session.subscribe", events=["log.entryAdded"])

    def _send(self, method, **params):
        self._socket.send(json.dumps({"id": 0, "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv(2 * PATIENCE_MS / 1000)))["type"] == "event":
            if reply["params"]["level"] == "error":
                self.errors.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def send(self, method, **params):
        return self._send(method, context=self._context, **params)

    def open(self, url):
        if self._context:
            self.send("browsingContext.close")
        self._context = self._send("browsingContext.create", type="tab")["context"]
        self.errors = []
        self.send("browsingContext.setViewport", viewport={"width": 1366, "height": 768})
        self.send("browsingContext.navigate", url=url, wait="complete")

    def _until(self, expression):
        script = f"""(async () => {{
          const $ = (selector) => document.querySelector(selector), began = Date.now();
          while (Date.now() < began + {PATIENCE_MS}) {{
            const value = {expression};
            if (value) return value;
            await new Promise(requestAnimationFrame);
          }}
        }})()"""
        target = {"context": self._context}
        outcome = self._send("script.evaluate", expression=script, target=target, awaitPromise=True)
        assert outcome["type"] == "success", outcome["exceptionDetails"]["text"]
        assert outcome["result"]["type"] != "undefined", f"Never true: {expression}. {self.errors}"
        return outcome["result"]

    def until(self, expression):
        """The first truthy value of this JavaScript, in which ``$`` finds an element."""
        return self._until(expression)["value"]

    def click(self, selector):
        """Click the middle of an element, with the mouse."""
        element = {"sharedId": self._until(f"$({json.dumps(selector)})")["sharedId"]}
        move = {"x": 0, "y": 0, "origin": {"type": "element", "element": element}}
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        actions = [{"type": "pointerMove", **move}, *presses]
        self.send(
            "input.performActions", actions=[{"type": "pointer", "id": "mouse", "actions": actions}]
        )

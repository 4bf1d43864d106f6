"""Opens a page in headless Chromium, over its debugging pipe, and follows the lines of the standard input.

usage: drive-page.py PAGE

    show EXPRESSION    prints its value as JSON
    click SELECTOR     clicks the middle of that element with the mouse
    type TEXT          types it, into the search box, with ~ for a space
    press KEY          such as Enter, Tab or ArrowDown
    visit FRAGMENT     loads the page again, with - for its present address
    width PIXELS[xHEIGHT]
    back -             goes back in the history
    pages -            prints how many pages it takes on paper
    picture FILE       saves a PNG

It fails on an exception, a dialog or a console error in the page.
"""
import base64
import fcntl
import json
import os
import pathlib
import re
import signal
import sys
import tempfile

FLAGS = """--headless --no-sandbox --disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync --remote-debugging-pipe --hide-scrollbars --disable-smooth-scrolling""".split()


class Browser:
    def __init__(self, folder):
        (theirs_in, self.out), (self.input, theirs_out) = os.pipe(), os.pipe()
        ends = [fcntl.fcntl(fd, fcntl.F_DUPFD_CLOEXEC, 10) for fd in (theirs_in, theirs_out)]
        actions = [(os.POSIX_SPAWN_OPEN, fd, os.devnull, os.O_RDWR, 0) for fd in range(3)]
        actions += [(os.POSIX_SPAWN_DUP2, fd, 3 + i) for i, fd in enumerate(ends)]
        self.pid = os.posix_spawnp("chromium", ["chromium", *FLAGS, f"--user-data-dir={folder}"], os.environ, file_actions=actions)
        for fd in (theirs_in, theirs_out, *ends):
            os.close(fd)
        self.pending, self.number, self.session, self.is_loaded = b"", 0, {}, False

    def receive(self):
        while b"\0" not in self.pending:
            self.pending += os.read(self.input, 1 << 20) or sys.exit("Chromium ended")
        text, self.pending = self.pending.split(b"\0", 1)
        message = json.loads(text)
        if "error" in message or message.get("method") in ("Runtime.exceptionThrown", "Page.javascriptDialogOpening", "Log.entryAdded"):
            sys.exit(text.decode())
        self.is_loaded |= message.get("method") == "Page.loadEventFired"
        return message

    def call(self, method, **params):
        self.number += 1
        os.write(self.out, json.dumps({"id": self.number, "method": method, "params": params} | self.session).encode() + b"\0")
        while (message := self.receive()).get("id") != self.number:
            pass
        return message["result"]

    def open(self, path):
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = self.call("Target.attachToTarget", targetId=target, flatten=True)
        for domain in ("Page", "Runtime", "Log"):
            self.call(f"{domain}.enable")
        self.width(1280)
        self.load("Page.navigate", url=pathlib.Path(path).resolve().as_uri())

    def load(self, method, **params):
        self.is_loaded = False
        self.call(method, **params)
        while not self.is_loaded:
            self.receive()

    def visit(self, fragment):
        if fragment != "-":
            self.evaluate(f"history.replaceState(null, '', {json.dumps(fragment)})")
        self.load("Page.reload")

    def width(self, pixels):
        width, _, height = str(pixels).partition("x")
        self.call("Emulation.setDeviceMetricsOverride", width=int(width), height=int(height or 860), deviceScaleFactor=1, mobile=False)

    def settle(self):
        self.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")

    def type(self, text):
        self.evaluate("document.querySelector('input').select(), document.querySelector('input').focus()")
        self.call("Input.insertText", text=text.replace("~", " "))

    def press(self, key):
        code = {"Enter": 13, "Tab": 9, "ArrowDown": 40, "ArrowUp": 38, "PageDown": 34}[key]
        self.call("Input.dispatchKeyEvent", type="keyDown", key=key, windowsVirtualKeyCode=code, text="\r" * (key == "Enter"))
        self.call("Input.dispatchKeyEvent", type="keyUp", key=key, windowsVirtualKeyCode=code)
        self.settle()

    def evaluate(self, expression):
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        return sys.exit(f"{expression}: {reply['result']}") if "exceptionDetails" in reply else reply["result"].get("value")

    def show(self, expression):
        print(json.dumps(self.evaluate(expression)), flush=True)

    def click(self, selector):
        self.evaluate(f"document.querySelector({json.dumps(selector)}).scrollIntoView({{block: 'nearest'}})")
        self.settle()
        box = self.evaluate(f"document.querySelector({json.dumps(selector)}).getBoundingClientRect().toJSON()")
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, x=box["x"] + box["width"] / 2, y=box["y"] + box["height"] / 2, button="left", clickCount=1)
        self.settle()

    def back(self, _):
        self.evaluate("new Promise((done) => { addEventListener('hashchange', done, {once: true}); history.back(); }).then(() => 0)")
        self.settle()

    def pages(self, _):
        print("pages:", len(re.findall(rb"/Type /Page\b", base64.b64decode(self.call("Page.printToPDF")["data"]))), flush=True)

    def picture(self, path):
        pathlib.Path(path).write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))


signal.alarm(120)
with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
    browser = Browser(profile)
    try:
        browser.open(sys.argv[1])
        for line in sys.stdin:
            verb, argument = line.strip().split(" ", 1)
            getattr(browser, verb)(argument)
    finally:
        os.close(browser.out)  # which ends it
        os.waitpid(browser.pid, 0)

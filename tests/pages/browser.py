"""Headless Chromium, with a page open from a file."""

# mypy: allow-untyped-calls

import json
import os
import shutil
import time
from pathlib import Path
from xml.etree import ElementTree

from selenium.webdriver import ActionChains, Chrome, ChromeOptions
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webelement import WebElement

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]


class Browser:
    def __init__(self, folder: Path) -> None:
        self.downloads = folder / "downloads"
        options = ChromeOptions()
        options.binary_location = str(shutil.which("chromium"))
        for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        self.driver = Chrome(service=Service(str(shutil.which("chromedriver"))), options=options)
        self.driver.execute_cdp_cmd(
            "Browser.setDownloadBehavior",
            {"behavior": "allow", "downloadPath": str(self.downloads)},
        )
        self.page = ""

    def open(self, page: Path, width: int = 1200) -> None:
        self.page = page.as_uri()
        self.resize(width)
        self.driver.get(self.page)

    def resize(self, width: int) -> None:
        self.driver.execute_cdp_cmd(
            "Emulation.setDeviceMetricsOverride",
            {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False},
        )
        self.await_frames()

    def await_frames(self) -> None:
        self.driver.execute_async_script(
            "const next = n => n ? requestAnimationFrame(() => next(n - 1)) : arguments[0]();"
            "next(3)"
        )

    def problems(self) -> list[str]:
        """What the console has shown and what was requested, since this was last asked."""
        found = [entry["message"] for entry in self.driver.get_log("browser")]
        for entry in self.driver.get_log("performance"):
            event = json.loads(entry["message"])["message"]
            if event["method"] == "Network.requestWillBeSent":
                url = event["params"]["request"]["url"]
                if url != self.page and not url.startswith(("data:", "blob:")):
                    found.append(f"a request for {url}")
        return found

    def find(self, selector: str) -> WebElement:
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector: str) -> list[str]:
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
        return list(self.driver.execute_script(script, selector))

    def overflows(self) -> bool:
        script = "const page = document.documentElement; return page.scrollWidth > page.clientWidth"
        return bool(self.driver.execute_script(script))

    def press(self, within: str, button: str) -> None:
        self.find(within).find_element(By.XPATH, f".//button[.='{button}']").click()

    def choose(self, within: str, name: str, option: str) -> None:
        choice = self.find(f"{within} select[name='{name}']")
        choice.find_element(By.XPATH, f"option[.='{option}']").click()

    def toggle(self, within: str, name: str) -> None:
        self.find(f"{within} input[name='{name}']").click()

    def type(self, selector: str, *keys: str) -> None:
        """One key at a time, each to whatever has the focus by then."""
        self.driver.execute_script("arguments[0].focus()", self.find(selector))
        ActionChains(self.driver).send_keys(*keys).perform()

    def leave_and_come_back(self) -> None:
        self.driver.execute_script("addEventListener('unload', () => {})")  # to load it anew
        self.driver.get("data:text/html,elsewhere")
        self.driver.back()

    def touch(self, selector: str, pixels: int = 0) -> None:
        script = ("arguments[0].scrollIntoView({block: 'center'});"
                  "const box = arguments[0].getBoundingClientRect();"
                  "return [box.x + box.width / 2, box.y + box.height / 2]")
        x, y = self.driver.execute_script(script, self.find(selector))
        moves = [("touchMove", x + pixels * step / 4) for step in range(1, 5) if pixels]
        for kind, at in [("touchStart", x), *moves, ("touchEnd", None)]:
            points = [] if at is None else [{"x": at, "y": y}]
            self.driver.execute_cdp_cmd("Input.dispatchTouchEvent",
                                        {"type": kind, "touchPoints": points})
        self.await_frames()

    def drag_across(self, selector: str, pixels: int) -> None:
        mouse = ActionChains(self.driver, duration=0)
        mouse.drag_and_drop_by_offset(self.find(selector), pixels, 0).perform()

    def save_svg(self, within: str) -> ElementTree.Element:
        shutil.rmtree(self.downloads, ignore_errors=True)
        self.press(within, "Save as SVG")
        deadline = time.monotonic() + 60
        while not (saved := [file for file in self.downloads.glob("*.svg") if file.stat().st_size]):
            if time.monotonic() > deadline:
                raise TimeoutError("the figure was not saved")
            time.sleep(0.05)
        return ElementTree.parse(saved[0]).getroot()

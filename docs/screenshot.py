"""Make docs/minutes.png from examples/meeting.vtt. Needs Chromium, its driver and the `test` extra."""

import os
import shutil
import tempfile
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.common.by import By

import hier_summ
from hier_summ.reports import render

DOCS = Path(__file__).resolve().parent
FLAGS = (
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
)


def open_browser() -> webdriver.Chrome:
    """Headless Chromium from PATH. The page's tests use it too."""
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        raise FileNotFoundError("chromium and chromedriver must be on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0  # the sandbox refuses to start
    for flag in (*FLAGS, "--no-sandbox") if as_root else FLAGS:
        options.add_argument(flag)
    return webdriver.Chrome(options, webdriver.ChromeService(driver))


def resize(browser: webdriver.Chrome, width: int, height: int) -> None:
    metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)


def main() -> None:
    summary = hier_summ.summarize(DOCS.parent / "examples" / "meeting.vtt")
    with tempfile.TemporaryDirectory() as scratch, open_browser() as browser:
        page = Path(scratch, "minutes.html")
        page.write_text(render(summary, "html"), encoding="utf-8")
        resize(browser, 1360, 900)
        browser.get(page.as_uri())
        decisions = browser.find_elements(By.CSS_SELECTOR, "[data-kind=decisions] li")
        (decisions or browser.find_elements(By.CSS_SELECTOR, "li"))[0].click()
        browser.save_screenshot(str(DOCS / "minutes.png"))


if __name__ == "__main__":
    main()

import re
import subprocess
import sys
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.installation import PATIENCE_SECONDS


@pytest.fixture(scope="module")
def browser(program):
    expect.set_options(timeout=PATIENCE_SECONDS * 250)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=["--disable-quic"])


@pytest.fixture
def visit(browser):
    """`visit(address)` opens it as a new visitor. An error, or a request to another site, fails the test."""
    faults = []
    with ExitStack() as contexts:

        def visit(address, **options):
            context = contexts.enter_context(browser.new_context(**options))
            context.on("request", lambda sent: sent.url.startswith(address) or faults.append(sent.url))
            page = context.new_page()
            page.on("pageerror", faults.append)
            page.on("console", lambda message: faults.append(message.text))
            page.on("dialog", faults.append)
            page.goto(address)
            return page

        yield visit
    assert faults == []


@pytest.fixture
def start_page():
    """`start_page(*arguments)` runs `shelfmatch review`, and returns the process with its `address`."""
    with ExitStack() as running:

        def start(*arguments, env=None):
            command = [sys.executable, "-m", "workers", "review", "--port", "0", *map(str, arguments)]
            process = running.enter_context(
                subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True)
            )
            running.callback(process.kill)
            said = ""
            for line in process.stderr:
                said += line
                if found := re.search(r"Review at (\S+)", line):
                    process.address = found[1]
                    return process
            pytest.fail(said)

        yield start

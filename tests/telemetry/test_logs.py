import json
import subprocess
import sys

PROGRAM = """
import logging, warnings
from briefwire.runtime.logs import configure_logs

configure_logs("info")
warnings.warn("this is going away")
logging.getLogger("opentelemetry.exporter").error("cannot export")
logging.getLogger("httpx").warning("GET https://example.com/?key=secret")
"""


def test_lost_traces_and_warnings_are_logged_as_json_and_urls_are_not():
    logged = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True).stderr
    warning, loss = map(json.loads, logged.splitlines())
    assert "this is going away" in warning["event"]
    assert (loss["event"], loss["level"]) == ("cannot export", "warning")

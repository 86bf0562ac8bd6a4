"""The app as a user starts it, in a process of its own."""

import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def running_app(folder, *options):
    """Its address. `folder` is its current folder and its place for temporary files."""
    program = Path(sys.executable).with_name("baseout")
    with subprocess.Popen(
        [program, "app", "--no-open", "--port=0", *options],
        cwd=folder,
        env=os.environ | {"TMPDIR": str(folder)},
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as server:
        try:
            yield re.search(r"http://\S+/", server.stderr.readline())[0]
        finally:
            os.killpg(server.pid, signal.SIGINT)  # a terminal's Ctrl-C reaches the workers too
            said = server.communicate(timeout=30)[1]
    assert (server.returncode, said) == (0, ""), (server.returncode, said)

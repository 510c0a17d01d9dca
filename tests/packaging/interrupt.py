"""Usage: interrupt.py SIGNAL process|group COMMAND...

Sends the signal once the command has printed the line "waiting". A terminal's Ctrl-C goes to the whole group. Then
prints the rest of the output, and how the command ended.
"""

import os
import signal
import subprocess
import sys

name, receiver, *command = sys.argv[1:]
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job would hand it down as ignored.
with subprocess.Popen(
    command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, start_new_session=True
) as process:
    assert process.stdout
    if "waiting\n" not in process.stdout:
        sys.exit("the command ended before it could be interrupted")
    os.kill(-process.pid if receiver == "group" else process.pid, signal.Signals[name])
    print(process.stdout.read(), end="")
status = process.returncode
print(f"ended by {signal.Signals(-status).name}" if status < 0 else f"exit {status}")

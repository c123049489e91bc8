"""`stopwatch.py FILE COMMAND...` runs the command, and writes its seconds, CPU seconds and peak megabytes to the file.

It is a small process of its own, because a child's peak memory is never reported as less than its parent's.
"""

import resource
import subprocess
import sys
import time
from pathlib import Path

began = time.perf_counter()
code = subprocess.call(sys.argv[2:])
seconds = time.perf_counter() - began
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
peak = usage.ru_maxrss
# macOS counts it in bytes, and Linux in kilobytes.
megabytes = peak / 1e6 if sys.platform == "darwin" else peak / 1e3
Path(sys.argv[1]).write_text(f"{seconds} {usage.ru_utime + usage.ru_stime} {megabytes}")
sys.exit(code)

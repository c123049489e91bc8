"""`stopwatch.py FILE COMMAND...` runs the command, and writes its seconds and peak megabytes to the file.

It is a small process of its own, because a child's peak memory is never reported as less than its parent's.
"""

import resource
import subprocess
import sys
import time
from pathlib import Path

began = time.perf_counter()
code = subprocess.call(sys.argv[2:])
seconds, peak = time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
Path(sys.argv[1]).write_text(f"{seconds} {peak / (1e6 if sys.platform == 'darwin' else 1e3)}")
sys.exit(code)

"""Runs the command in its arguments, and prints that command's peak resident memory in bytes.

A child's peak starts at its parent's and survives `exec`, so a command started by a process that
has held images would report that process's memory. This one stays at about 10 MB.
"""

import os
import sys

if __name__ == "__main__":
    silence = (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)
    child = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=[silence])
    _, status, usage = os.wait4(child, 0)
    print(usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
    sys.exit(os.waitstatus_to_exitcode(status))

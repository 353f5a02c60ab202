"""Whether this machine can start Spark."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from clickalign.errors import UserError

OLDEST_JAVA = 25
_MEND = f"Training needs Java {OLDEST_JAVA}: install that JDK, and put it on PATH or set JAVA_HOME."


def require_java() -> None:
    if sys.platform == "win32":
        raise UserError("Training runs on Linux and macOS. On Windows, use WSL.")
    home = os.environ.get("JAVA_HOME")
    java = shutil.which(str(Path(home, "bin", "java")) if home else "java")
    if java is None:
        raise UserError(f"No Java was found {f'in JAVA_HOME ({home})' if home else 'on PATH'}. {_MEND}")
    banner = subprocess.run([java, "-version"], capture_output=True, text=True, check=False).stderr
    major = re.search(r'version "(\d+)', banner)
    if major is None or int(major[1]) < OLDEST_JAVA:
        raise UserError(f"{java} is too old or does not run ({' '.join(banner.split())[:80]}). {_MEND}")

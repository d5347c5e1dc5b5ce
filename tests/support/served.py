"""`cabtime serve` as a process, which can be killed."""

import os
import re
import subprocess
import sys


class Served:
    """It comes back on the same port."""

    def __init__(self, folder):
        self.folder, self.port = folder, 0
        self.start()

    def start(self):
        command = [sys.executable, "-m", "cabtime", "serve", "--port", str(self.port)]
        environment = os.environ | {"CABTIME_HOME": str(self.folder)}
        self.process = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)
        self.link, self.url, port = re.search(r"((http://[\d.]+:(\d+))\S*)", self.process.stdout.readline()).groups()
        self.port = int(port)

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def close(self):
        """Returns its exit status."""
        self.process.terminate()
        self.process.stdout.close()
        return self.process.wait()

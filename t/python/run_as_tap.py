"""Runs pytest on the files given, and prints a line of TAP for each test.

The pytest-tap plugin would drop files that are skipped whole or fail to import, and failures in
fixtures' teardown, where leaks show.
"""

import importlib.util
import os
import sys


class Reporter:
    def __init__(self, stream):
        self.stream = stream
        self.count = 0

    def say(self, text):
        print(text, file=self.stream, flush=True)

    def report(self, report, suffix=""):
        self.count += 1
        name = report.nodeid.split("::", 1)[-1].replace("#", r"\#")
        line = f"{self.count} - {name}{suffix}"
        if report.failed:
            self.say(f"not ok {line}")
            details = f"{report.longreprtext}\n{report.capstdout}{report.capstderr}"
            self.say("\n".join(f"# {text}" for text in details.splitlines()))
        elif report.passed:
            self.say(f"ok {line}")
        elif hasattr(report, "wasxfail"):
            self.say(f"not ok {line} # TODO {' '.join(report.wasxfail.split())}")
        else:
            reason = report.longrepr[2].removeprefix("Skipped: ")
            self.say(f"ok {line} # SKIP {' '.join(reason.split())}")

    def pytest_collectreport(self, report):
        if not report.passed:
            self.report(report)

    def pytest_runtest_logreport(self, report):
        if report.when == "call":
            self.report(report)
        elif not report.passed:
            self.report(report, f" ({report.when})" if report.failed else "")


def main():
    for module in ("numpy", "pytest"):
        if not importlib.util.find_spec(module):
            print(f"1..0 # SKIP {sys.executable} has no {module}")
            return 0
    import pytest

    # Whatever else is printed goes to the log, where it cannot pass for a result.
    reporter = Reporter(os.fdopen(os.dup(1), "w"))
    os.dup2(2, 1)
    options = ["-qq", "--tb=short", "-p", "no:cacheprovider"]
    status = pytest.main([*options, *sys.argv[1:]], plugins=[reporter])
    if reporter.count == 0:
        reporter.say(f"Bail out! pytest ran no test, and ended with status {status}")
        return 1
    reporter.say(f"1..{reporter.count}")
    return status not in (0, pytest.ExitCode.TESTS_FAILED, pytest.ExitCode.NO_TESTS_COLLECTED)


if __name__ == "__main__":
    sys.exit(main())

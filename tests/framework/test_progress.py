import importlib
import os
import sys
import time
import types

import pytest

import pdfframe as pf


@pytest.fixture
def at_once(monkeypatch):
    """No quiet second before the bar."""
    module = importlib.import_module("pdfframe.framework.progress")
    monkeypatch.setattr(module, "_QUIET_SECONDS", 0)


def work():
    with pf.progress("Made-up \x1bwork", 4) as report:
        time.sleep(0.11)
        report(2)


def assert_drawn_and_erased(shown):
    *_, last, blank, end = shown.split("\r")
    assert last.startswith("Made-up work ") and last.endswith("  50%") and "\x1b" not in shown
    assert (blank, end) == (" " * len(last), "")


def test_a_bar_appears_in_a_terminal(at_once, monkeypatch):
    screen, terminal = pytest.importorskip("pty", reason="needs a terminal").openpty()
    pytest.importorskip("termios").tcsetwinsize(terminal, (24, 80))
    with open(terminal, "w", encoding="utf-8") as stream:  # noqa: PTH123
        monkeypatch.setattr(sys, "stderr", stream)
        work()
        print(end="$", file=stream, flush=True)
        shown = b""
        while not shown.endswith(b"$"):
            shown += os.read(screen, 9999)
    os.close(screen)
    assert_drawn_and_erased(shown[:-1].decode())


def test_a_bar_appears_in_a_notebook_with_no_escape_codes(at_once, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "ipykernel", types.ModuleType("ipykernel"))
    work()
    assert_drawn_and_erased(capsys.readouterr().err)


def test_a_log_file_gets_no_bar(at_once, monkeypatch, capsys):
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    work()
    assert capsys.readouterr() == ("", "")


def test_nested_work_reports_to_the_monitor_alone(at_once):
    seen = []
    with pf.monitor(seen.append), pf.progress("outer", 2) as report:
        with pf.progress("inner"):
            pass
        report(1, preview=lambda: "so far")
    assert [(u.label, u.done, u.total) for u in seen] == [
        ("outer", 0, 2),
        ("inner", 0, None),
        ("outer", 1, 2),
    ]
    assert seen[-1].preview() == "so far"


def test_cancelled_work_leaves_no_result_and_can_be_asked_for_again():
    def stop(update):
        if update.done >= 1:
            raise pf.Cancelled

    study = pf.Study({"data": {"do": "load", "using": "slac"}})
    with pytest.raises(pf.Cancelled), pf.monitor(stop):
        study["data"]
    assert not study.ready("data")
    assert study["data"].sizes["point"] == 422

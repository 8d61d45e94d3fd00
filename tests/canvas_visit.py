"""Run the command as if there were a display, press F1 in our widgets, and print what happened."""

import json
import os
import sys
import traceback

from AnyQt.QtCore import QObject, Qt, QTimer, QUrl, pyqtSlot
from AnyQt.QtGui import QDesktopServices, QImage
from AnyQt.QtTest import QTest
from Orange.canvas.__main__ import OMain
from orangecanvas.application.application import default_restart_command

from orangecontrib.density import __main__ as command


class Browser(QObject):
    def __init__(self):
        super().__init__()
        self.pages = []
        QDesktopServices.setUrlHandler("file", self.show)

    @pyqtSlot(QUrl)
    def show(self, url):
        self.pages.append(url.toLocalFile())


def visit(window):
    from orangecontrib.density.headless import settle

    document, browser = window.current_document(), Browser()
    workflow = document.scheme()
    settle(workflow)
    widgets = []
    for node in workflow.nodes:
        if node.description.category == "Density Clustering":
            widget = workflow.widget_for_node(node)
            widget.show()
            widget.activateWindow()
            QTest.qWaitForWindowActive(widget)
            QTest.keyClick(widget, Qt.Key_F1)
            while not browser.pages:
                QTest.qWait(10)
            clustering = getattr(widget, "clustering", None)
            widgets.append(
                {
                    "name": node.description.name,
                    "has_icon": not QImage(node.description.icon).isNull(),
                    "help": browser.pages.pop(),
                    "summary": clustering and clustering.summary,
                }
            )
    seen = {"path": document.path(), "widgets": widgets, "restart": default_restart_command()}
    print(json.dumps(seen), file=sys.__stdout__, flush=True)
    os._exit(0)  # closing the window would ask whether to save


def fail(*error):
    traceback.print_exception(*error, file=sys.__stderr__)
    os._exit(1)


def open_and_visit(main, paths, open_files=OMain.open_files):
    sys.excepthook = fail  # Orange's own would wait in a dialog
    open_files(main, paths)
    QTimer.singleShot(0, lambda: visit(main.window))


if __name__ == "__main__":
    OMain.open_files = open_and_visit
    command._has_display = lambda: True
    command.main()

"""Print a digest of every clustering in the examples and lessons, to compare two systems by."""

from hashlib import sha256
from importlib import import_module


def digests(path):
    from orangecontrib.density.headless import opened, settle

    with opened(path) as workflow:
        settle(workflow)
        for node in workflow.nodes:
            if clustering := getattr(workflow.widget_for_node(node), "clustering", None):
                digest = sha256(str(clustering.row_labels.tolist()).encode()).hexdigest()[:16]
                yield f"{path.stem}, {node.title}: {len(clustering.names)} clusters, {digest}"


if __name__ == "__main__":
    import_module("tests.conftest")
    from AnyQt.QtCore import Qt
    from AnyQt.QtWidgets import QApplication

    from orangecontrib.density.tutorials import EXAMPLES

    QApplication.setAttribute(Qt.AA_ShareOpenGLContexts)  # for widgets with web views
    application = QApplication([])
    for example in EXAMPLES:
        lines = list(digests(example))
        assert lines, f"{example.name} gave no clusters"
        print(*lines, sep="\n")

"""What holds for every example workflow."""

import ast

from orangecanvas.scheme.readwrite import literal_dumps

# On a screen of 1366 x 768: room for the canvas beside its toolbox, and for a widget's window.
CANVAS, WINDOW = (1000, 620), (1340, 690)


def check_example(workflow, warning=None):
    """It runs with no other warning, fits a small screen, and saves our settings as literals."""
    assert workflow.annotations
    corners = [(x + 50, y + 50) for x, y in (node.position for node in workflow.nodes)]
    corners += [
        (x + width, y + height) for x, y, width, height in (a.rect for a in workflow.annotations)
    ]
    assert all(x <= CANVAS[0] and y <= CANVAS[1] for x, y in corners)
    messages = [message for node in workflow.nodes for message in node.state_messages()]
    warnings = [m.contents for m in messages if m.contents and m.severity > 1]
    assert [warning in text if warning else text for text in warnings] == [True] * bool(warning)
    workflow.sync_node_properties()
    for node in workflow.nodes:
        for link in workflow.find_links(source_node=node):
            sent = workflow.signal_manager.link_contents(link).values()
            assert any(value is not None for value in sent), node.title
        if node.description.category == "Density Clustering":
            assert ast.literal_eval(literal_dumps(node.properties)) == node.properties
            widget = workflow.widget_for_node(node)
            assert widget.width() <= WINDOW[0] and widget.height() <= WINDOW[1], node.title

"""A container whose changes leave the rest of the page alone."""

from panel.custom import Children, JSComponent


class Box(JSComponent):
    """Within another box, it is laid out by itself. A Row or Column would redo the whole page."""

    parts = Children()

    # Panel may render a box while its new parts are being built, and then not again.
    _esm = """export async function render({model, view, el}) {
  while (model.get_child("parts").includes(undefined)) await view.update_children()
  el.replaceChildren(...model.get_child("parts"))
}"""
    _stylesheets = [  # noqa: RUF012
        ":host {align-self: stretch !important} .box {display: contents}"
    ]

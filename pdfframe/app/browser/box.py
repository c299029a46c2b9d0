"""A container whose changes leave the rest of the page alone."""

from panel.custom import Children, JSComponent


class Box(JSComponent):
    """Within another box, it is laid out by itself. A Row or Column would redo the whole page."""

    parts = Children()

    _esm = """export function render({model}) {
  const holder = document.createElement("div")
  holder.append(...model.get_child("parts"))
  return holder
}"""
    _stylesheets = [  # noqa: RUF012
        ":host {align-self: stretch !important} .box, .box > div:not([class]) {display: contents}"
    ]

"""The same script in a notebook. The kernel only names the playground."""

import anywidget
import traitlets

from svmelm.display._playground.script import linked

WIDGET = """
export default {
  render({ model, el }) {
    const root = el.appendChild(document.createElement("div"));
    root.className = "playground";
    Object.assign(root.dataset, { name: model.get("name"), preset: model.get("preset") });
    return mount(root);
  },
};
"""


class PlaygroundWidget(anywidget.AnyWidget):
    _esm = linked() + WIDGET
    name = traitlets.Unicode().tag(sync=True)
    preset = traitlets.Unicode().tag(sync=True)

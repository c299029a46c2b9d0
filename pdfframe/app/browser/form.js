// Paints the tree that Python describes, in place so that the focus stays, and reports what is done.

const PART_BYTES = 4e6
const LIVE = ["value", "checked", "indeterminate"]

function patch(element, [, , attributes, children], settled) {
  const before = element.described ?? {}
  for (const name in before) if (!(name in attributes)) element.removeAttribute(name)
  for (const [name, value] of Object.entries(attributes)) {
    if (!LIVE.includes(name) && value !== before[name]) element.setAttribute(name, value === true ? "" : value)
  }
  const spare = [...element.childNodes]
  const nodes = children.map((child) => {
    const identity = typeof child === "string" ? "text" : `${child[0]} ${child[1]}`
    const place = spare.findIndex((node) => node.identity === identity)
    const made = () => (identity === "text" ? new Text() : document.createElement(child[0]))
    const node = place < 0 ? Object.assign(made(), {identity}) : spare.splice(place, 1)[0]
    if (identity !== "text") patch(node, child, settled)
    else if (node.data !== child) node.data = child
    return node
  })
  spare.forEach((node) => node.remove())
  nodes.forEach((node, place) => {
    if (element.childNodes[place] !== node) element.insertBefore(node, element.childNodes[place] ?? null)
  })
  // What the user is typing, or Python has yet to hear of, is newer than the tree.
  if (!element.described || (settled && !element.typing)) {
    if ("value" in attributes) element.value = attributes.value
    if (element.type === "checkbox") for (const name of LIVE.slice(1)) element[name] = name in attributes
  }
  element.described = attributes
}

function asBase64(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader()
    reader.onload = () => resolve(reader.result.slice(reader.result.indexOf(",") + 1))
    reader.onerror = reject
    reader.readAsDataURL(blob)
  })
}

function placeHelp({target}) {
  if (!target.matches(".help")) return
  const {left, top, bottom} = target.getBoundingClientRect()
  const below = bottom < innerHeight - 160
  Object.assign(target.firstElementChild.style, {
    left: `${Math.max(4, Math.min(left - 60, innerWidth - 300))}px`,
    top: below ? `${bottom + 6}px` : "auto",
    bottom: below ? "auto" : `${innerHeight - top + 6}px`,
  })
}

export function render({model}) {
  const root = document.createElement("div")
  let asked = 0

  function paint() {
    const [answered, tree] = JSON.parse(model.tree)
    patch(root, ["", "", {}, [tree]], answered >= asked)
    root.className = answered >= asked ? "form" : "form unanswered"
    for (const dialog of root.querySelectorAll("dialog:not([open])")) {
      if (answered >= asked && dialog.isConnected) dialog.showModal()
    }
  }

  function report(element, message = {}) {
    if (!element?.dataset.on) return
    asked = Math.max(asked + 1, Date.now())
    root.className = "form unanswered"
    model.send_msg({on: element.dataset.on, serial: asked, ...message})
  }

  async function upload(input) {
    const [file] = input.files
    if (!file) return
    root.className = "form unanswered"
    try {
      for (let start = 0; start < file.size && file.size <= input.dataset.limit; start += PART_BYTES) {
        model.send_msg({part: await asBase64(file.slice(start, start + PART_BYTES))})
      }
    } finally {
      report(input, {value: file.name, size: file.size})
      input.value = ""
    }
  }

  root.addEventListener("click", ({target}) => report(target.closest("button")))
  root.addEventListener("close", ({target}) => report(target), true)
  root.addEventListener("mouseover", placeHelp)
  root.addEventListener("focusin", placeHelp)
  root.addEventListener("focusout", ({target}) => (target.typing = false))
  root.addEventListener("input", ({target}) => {
    target.typing = true
    if (target.type === "search") report(target, {value: target.value})
    if (target.type === "range") target.parentNode.querySelector("[type=text]").value = target.value
  })
  root.addEventListener("change", ({target}) => {
    target.typing = false
    if (target.type === "file") upload(target)
    else report(target, {value: target.type === "checkbox" ? target.checked : target.value})
  })
  model.on("tree", paint)
  model.on("download", () => {
    const {name, content} = model.download
    const href = URL.createObjectURL(new Blob([content]))
    Object.assign(document.createElement("a"), {href, download: name}).click()
    setTimeout(() => URL.revokeObjectURL(href), 60000)
  })
  paint()
  return root
}

// The axes circle, legend, basis table and tooltip. Users' text only ever becomes text nodes.

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties)
  element.append(...children)
  return element
}

const short = (value) => String(Number(value.toPrecision(4))).replace(/^-/, "−")

function swatch(colour) {
  const element = make("i", {className: "swatch"})
  element.style.background = colour
  return element
}

const AXES_SIDE = 200
const AXES_RADIUS = 76
const NAMED_AXES = 10

// The end of each component's axis in the unit circle. A 1-D basis becomes a column of bars.
function axisEnds({components, columns}, basis) {
  const count = components.length, flat = columns > count
  return components.map((_, k) => [basis[2 * k], flat ? 1 - (2 * k + 1) / count : basis[2 * k + 1]])
}

function drawAxes(canvas, scene, basis, look, held) {
  const side = Math.round(AXES_SIDE * devicePixelRatio), pen = canvas.getContext("2d")
  const flat = scene.columns > scene.components.length, scale = side / AXES_SIDE
  if (canvas.width !== side) canvas.width = canvas.height = side
  pen.setTransform(scale, 0, 0, scale, side / 2, side / 2)
  pen.clearRect(-side, -side, 2 * side, 2 * side)
  Object.assign(pen, {font: "11px system-ui, sans-serif", textAlign: "center", textBaseline: "middle"})
  pen.strokeStyle = look.grey
  pen.beginPath()
  if (flat) pen.rect(-AXES_RADIUS, -AXES_RADIUS, 2 * AXES_RADIUS, 2 * AXES_RADIUS)
  else pen.arc(0, 0, AXES_RADIUS, 0, 2 * Math.PI)
  pen.stroke()
  const axes = axisEnds(scene, basis).map(([x, y], k) => ({
    k, x: x * AXES_RADIUS, y: -y * AXES_RADIUS, length: Math.hypot(x, flat ? 0 : y),
  }))
  const named = []
  axes.sort((a, b) => (b.k === held) - (a.k === held) || b.length - a.length)
  axes.forEach(({k, x, y, length}, rank) => {
    pen.strokeStyle = pen.fillStyle = k === held ? "#d55e00" : look.ink
    pen.globalAlpha = k === held ? 1 : Math.min(1, 0.3 + 1.2 * length)
    pen.beginPath()
    pen.moveTo(0, flat ? y : 0)
    pen.lineTo(x, y)
    pen.stroke()
    pen.beginPath()
    pen.arc(x, y, 3, 0, 2 * Math.PI)
    pen.fill()
    const name = scene.components[k], half = Math.min(pen.measureText(name).width, 80) / 2
    const angle = Math.atan2(flat ? 0 : y, x), edge = AXES_SIDE / 2 - half
    const left = Math.max(-edge, Math.min(edge, x + (half + 6) * Math.cos(angle)))
    const free = (top) =>
      named.every((n) => Math.abs(n.left - left) > n.half + half || Math.abs(n.top - top) > 10.9)
    const top = [0, 11, -11].map((shift) => y + 12 * Math.sin(angle) + shift).find(free)
    if (rank >= NAMED_AXES || top === undefined) return
    named.push({left, top, half})
    pen.fillText(name, left, top, 80)
  })
  pen.globalAlpha = 1
}

// `hide` gets the new list of hidden groups.
function legend({title, groups, names, palette, scale, keys}, hidden, hide) {
  if (scale) {
    const [low, high] = scale.limits, ramp = make("div", {className: "ramp"})
    const middle = scale.log ? Math.sqrt(low * high) : (low + high) / 2
    ramp.style.background = `linear-gradient(to right, ${scale.ramp})`
    const ticks = [low, middle, high].map((value) => make("span", {}, short(value)))
    const heading = make("header", {}, make("b", {title}, title), scale.log ? "log scale" : "")
    const others = keys.map(([name, colour]) => make("div", {className: "group"}, swatch(colour), name))
    return [heading, ramp, make("div", {className: "ticks"}, ...ticks), ...others]
  }
  if (groups.length === 0) return []
  const entries = groups.map((name, code) => {
    const off = hidden.includes(name), others = (list) => list.filter((other) => other !== name)
    const onclick = (event) => hide(event.shiftKey ? others(groups) : off ? others(hidden) : [...hidden, name])
    const properties = {className: "group", title: names[code], ariaPressed: String(!off), onclick}
    return make("button", properties, swatch(palette[code]), make("span", {}, names[code]))
  })
  const some = groups.some((name) => hidden.includes(name))
  const all = make("button", {onclick: () => hide(some ? [] : groups)}, some ? "Show all" : "Hide all")
  const narrow = groups.length > 12 && names.every((name) => name.length <= 11)
  const list = make("div", {className: narrow ? "groups narrow" : "groups"}, ...entries)
  return [make("header", {}, make("b", {title}, title), all), list]
}

const GLYPHS = {star: "★", inverted_triangle: "▼", diamond: "◆", square: "■", triangle: "▲"}

const markKeys = (marked) => marked.map(({name, symbol}) => make("span", {}, `${GLYPHS[symbol]} ${name}`))

function basisRows({components, columns}, basis) {
  const axes = columns > components.length ? ["x"] : ["x", "y"]
  return [["component", ...axes], ...components.map((name, k) => [name, ...axes.map((_, a) => basis[2 * k + a])])]
}

function basisTable(rows) {
  const text = (cell) => (typeof cell === "string" ? cell : cell.toFixed(3).replace("-", "−"))
  return rows.map((row, n) => make("tr", {}, ...row.map((cell) => make(n ? "td" : "th", {}, text(cell)))))
}

function saveBasis(rows) {
  // The apostrophe stops a spreadsheet from running a name as a formula.
  const quoted = (name) => `"${name.replace(/^\s*[=+\-@]/, "'$&").replaceAll('"', '""')}"`
  const lines = rows.map((row) => `${row.map((cell) => (typeof cell === "string" ? quoted(cell) : cell))}\n`)
  const href = URL.createObjectURL(new Blob(lines, {type: "text/csv"}))
  make("a", {href, download: "basis.csv"}).click()
  URL.revokeObjectURL(href)
}

function tooltip({tooltips, names, palette, codes}, i) {
  const rows = tooltips.map(({name, values}) => {
    const text = values instanceof Float32Array ? short(values[i]) : String(values[i])
    return make("div", {}, make("span", {}, name), text)
  })
  const group = names.length ? [make("b", {}, swatch(palette[codes[i]]), names[codes[i]])] : []
  return [...group, ...rows]
}

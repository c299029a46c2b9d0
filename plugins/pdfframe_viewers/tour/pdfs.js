// The change in the PDFs along each axis of the view. Python gives it for each component.

// (flavour, x) for one axis, as PdfChanges.along has it.
function changeAlong({scaled, overlap}, basis, axis) {
  const count = Math.sqrt(overlap.length), size = scaled.length / count
  let square = 0
  for (let j = 0; j < count; j++) {
    for (let k = 0; k < count; k++) square += basis[2 * j + axis] * overlap[j * count + k] * basis[2 * k + axis]
  }
  const sum = new Float32Array(size)
  for (let k = 0; k < count; k++) {
    const weight = basis[2 * k + axis] / (Math.sqrt(square) || 1)
    for (let at = 0; at < size; at++) sum[at] += weight * scaled[k * size + at]
  }
  return sum
}

function pdfKeys({title, curves}, {words, values}) {
  const key = (style, text) => make("span", {}, make("i", {style}), text)
  const keys = curves.map(({name, colour, dash}) => key(`border-top: 2px ${dash} ${colour ?? ""}`, name))
  const share = values ? key("height: 9px; background: var(--accent); opacity: 0.4", words) : words
  return [make("b", {}, title), ...keys, make("span", {}, share || "Select points to see what they constrain.")]
}

// Draws a panel for each flavour, from −1 to 1 over log x, and returns the curves.
function drawPdfs(canvas, changes, share, basis, look) {
  const {clientWidth: width, clientHeight: height} = canvas, pen = canvas.getContext("2d")
  Object.assign(canvas, {width: width * devicePixelRatio, height: height * devicePixelRatio})
  pen.scale(devicePixelRatio, devicePixelRatio)
  const {flavours, places, ticks} = changes, count = places.length, [left, below, gap] = [22, 16, 6]
  const columns = Math.min(flavours.length, Math.ceil(Math.sqrt(flavours.length * width / height / 1.3)))
  const w = (width - left) / columns, h = (height - below) / Math.ceil(flavours.length / columns)
  const curves = changes.curves.map((_, axis) => changeAlong(changes, basis, axis))
  flavours.forEach((flavour, panel) => {
    const column = panel % columns, top = Math.floor(panel / columns) * h + gap
    const across = (place) => left + column * w + place * (w - gap)
    const up = (value) => top + (1 - value / 1.05) * (h - gap) / 2
    const write = (text, x, y, align) => Object.assign(pen, {textAlign: align}).fillText(text, x, y)
    const trace = (values) => {
      pen.beginPath()
      places.forEach((place, n) => pen.lineTo(across(place), up(values[panel * count + n])))
    }
    if (share.values) {
      trace(share.values)
      pen.lineTo(across(1), up(0))
      pen.lineTo(across(0), up(0))
      pen.fillStyle = look.dark ? "#56b4e966" : "#0072b266"
      pen.fill()
    }
    Object.assign(pen, {strokeStyle: look.grey, fillStyle: look.ink, lineWidth: 1, textBaseline: "middle"})
    pen.font = "10px system-ui, sans-serif"
    pen.setLineDash([])
    for (const from of [top, up(0)]) pen.strokeRect(across(0), from, w - gap, (h - gap) / 2)
    ticks.forEach(([place, text], n) => {
      pen.strokeRect(across(place), up(-1.05) - 4, 0, 4)
      const room = (ticks.length - 1 - n) % Math.ceil(26 * ticks.length / w) === 0
      if (room && place > 0.05 && panel + columns >= flavours.length) write(text, across(place), up(-1.05) + 9, "center")
    })
    if (column === 0) for (const value of [-1, 0, 1]) write(short(value), left - 4, up(0.93 * value), "right")
    if (panel + columns >= flavours.length) write("x", across(1), up(-1.05) + 9, "right")
    changes.curves.forEach(({colour, dash}, axis) => {
      Object.assign(pen, {strokeStyle: colour ?? look.ink, lineWidth: 1.5})
      pen.setLineDash(dash === "solid" ? [] : [5, 3])
      trace(curves[axis])
      pen.stroke()
    })
    pen.font = "600 13px system-ui, sans-serif"
    write(flavour, across(0) + 5, up(-1.05) - 13, "left")
  })
  return curves
}

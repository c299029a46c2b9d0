// Multiplies the points by a basis, and paints them into an array of pixels.

const TITLE_HEIGHT = 22
const FADED = 0.25
// In a large dataset, a layer of more points than this is shaded by density.
const DISCS = 5000

const channels = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16))

function project(points, columns, basis, x, y) {
  for (let i = 0, at = 0; i < x.length; i++) {
    let across = 0, up = 0
    for (let k = 0; k < 2 * columns; k += 2) {
      const value = points[at++]
      across += value * basis[k]
      up += value * basis[k + 1]
    }
    x[i] = across
    y[i] = up
  }
}

// The sage display. `table` holds the factor at even steps of the radius, from 0 to 1.
function stretch(table, x, y) {
  const last = table.length - 1
  for (let i = 0; i < x.length; i++) {
    const radius = Math.sqrt(x[i] * x[i] + y[i] * y[i])
    const factor = radius < 1 ? table[(radius * last + 0.5) | 0] : 1 / radius
    x[i] *= factor
    y[i] *= factor
  }
}

function squaredLengths(points, columns) {
  const squares = new Float32Array(points.length / columns)
  for (let at = 0; at < points.length; at++) squares[(at / columns) | 0] += points[at] ** 2
  return squares
}

function keep(rows, test) {
  const kept = new Uint32Array(rows.length)
  let count = 0
  for (let j = 0; j < rows.length; j++) if (test(rows[j])) kept[count++] = rows[j]
  return kept.subarray(0, count)
}

// The grid that gives `count` panels the most room. Lengths are in pixels of the image.
function arrange(count, width, height, ratio) {
  const title = count ? Math.round(TITLE_HEIGHT * ratio) : 0
  const panels = count || 1
  let best = null
  for (let columns = 1; columns <= panels; columns++) {
    const w = Math.floor(width / columns)
    const h = Math.floor(height / Math.ceil(panels / columns)) - title
    const radius = 0.48 * Math.min(w, h)
    if (!best || radius > best.radius) best = {columns, w, h, radius}
  }
  const cell = (_, n) => ({
    left: (n % best.columns) * best.w,
    top: Math.floor(n / best.columns) * (best.h + title) + title,
  })
  return {...best, title, cells: Array.from({length: panels}, cell)}
}

class Raster {
  constructor(pixels, width, ratio, grid, dense) {
    Object.assign(this, {pixels, width, ratio, grid})
    this.words = new Uint32Array(pixels.buffer)
    this.bytes = new Uint8Array(pixels.buffer)
    this.sums = dense ? new Uint32Array(4 * grid.w * grid.h * grid.cells.length) : null
    this.stamps = new Map()
  }

  clear(colour) {
    this.bytes.set([...channels(colour), 255])
    this.words.fill(this.words[0])
  }

  copyFirstPanel() {
    const [first, ...others] = this.grid.cells
    for (const cell of others) {
      for (let line = 0; line < this.grid.h; line++) {
        const from = (first.top + line) * this.width + first.left
        this.words.copyWithin((cell.top + line) * this.width + cell.left, from, from + this.grid.w)
      }
    }
  }

  // A layer is {rows, x, y, codes, palette, panels, alpha, size}. Without `codes` it has one
  // colour, and without `panels` it lies in the first panel.
  draw(layer) {
    const colours = Uint8Array.from(layer.palette.flatMap(channels))
    if (layer.rows.length === 0) return
    if (this.sums && layer.rows.length > DISCS) {
      this.accumulate(layer, colours)
      this.shade(layer)
    } else {
      this.discs(layer, colours)
    }
  }

  // How much of each pixel a disc covers, for 4 × 4 positions of its centre within a pixel.
  stamp(size) {
    if (!this.stamps.has(size)) {
      const radius = size * this.ratio / 2, reach = Math.ceil(radius + 0.5), side = 2 * reach + 1
      const cover = new Float32Array(16 * side * side).map((_, at) => {
        const phase = Math.floor(at / side / side)
        const dx = at % side - reach + 0.5 - (phase % 4 + 0.5) / 4
        const dy = Math.floor(at / side) % side - reach + 0.5 - ((phase >> 2) + 0.5) / 4
        return Math.max(0, Math.min(1, radius + 0.5 - Math.hypot(dx, dy)))
      })
      this.stamps.set(size, {reach, side, cover})
    }
    return this.stamps.get(size)
  }

  discs({rows, x, y, codes, panels, alpha, size}, colours) {
    const {bytes, width} = this, {w, h, radius, cells} = this.grid
    const {reach, side, cover} = this.stamp(size)
    for (let j = 0; j < rows.length; j++) {
      const i = rows[j], px = w / 2 + x[i] * radius, py = h / 2 - y[i] * radius
      if (px < reach || py < reach || px >= w - reach || py >= h - reach) continue
      const cell = cells[panels ? panels[i] : 0], colour = codes ? 3 * codes[i] : 0
      const red = colours[colour], green = colours[colour + 1], blue = colours[colour + 2]
      const corner = (cell.top + (py | 0) - reach) * width + cell.left + (px | 0) - reach
      let from = (((py * 4) & 3) * 4 + ((px * 4) & 3)) * side * side
      for (let line = 0; line < side; line++) {
        for (let at = 4 * (corner + line * width), end = at + 4 * side; at < end; at += 4) {
          const weight = cover[from++] * alpha
          if (weight === 0) continue
          bytes[at] += (red - bytes[at]) * weight + 0.5
          bytes[at + 1] += (green - bytes[at + 1]) * weight + 0.5
          bytes[at + 2] += (blue - bytes[at + 2]) * weight + 0.5
        }
      }
    }
  }

  accumulate({rows, x, y, codes, panels}, colours) {
    const {sums} = this, {w, h, radius} = this.grid
    for (let j = 0; j < rows.length; j++) {
      const i = rows[j], px = w / 2 + x[i] * radius, py = h / 2 - y[i] * radius
      if (px < 0 || py < 0 || px >= w || py >= h) continue
      const at = 4 * (((panels ? panels[i] * h : 0) + (py | 0)) * w + (px | 0))
      const colour = codes ? 3 * codes[i] : 0
      sums[at] += colours[colour]
      sums[at + 1] += colours[colour + 1]
      sums[at + 2] += colours[colour + 2]
      sums[at + 3]++
    }
  }

  // A pixel takes the mean colour of its points, more strongly the more there are.
  shade({rows, panels, alpha}) {
    const {sums, bytes, width} = this, {w, h, radius, cells} = this.grid
    const full = Math.ceil(4 + 10 * rows.length / radius ** 2)
    const weights = new Float32Array(full + 1).map(
      (_, count) => Math.min(1, alpha / 0.8) * (0.45 + 0.55 * Math.log(count) / Math.log(full)),
    )
    let from = 0
    for (const cell of panels ? cells : cells.slice(0, 1)) {
      for (let line = 0; line < h; line++) {
        let at = 4 * ((cell.top + line) * width + cell.left)
        for (const end = at + 4 * w; at < end; at += 4, from += 4) {
          const count = sums[from + 3]
          if (count === 0) continue
          const weight = weights[count < full ? count : full]
          for (let c = 0; c < 3; c++) {
            bytes[at + c] += (sums[from + c] / count - bytes[at + c]) * weight + 0.5
          }
        }
      }
    }
    sums.fill(0, 0, from)
  }
}

// Density contours of the moving points; displays.py draws the same ones in figures.

function smoothed(counts, size, kernel) {
  const reach = (kernel.length - 1) / 2
  // Each pass smooths along the rows and transposes.
  for (let pass = 0; pass < 2; pass++) {
    const next = new Float32Array(counts.length)
    for (let at = 0; at < counts.length; at++) {
      if (counts[at] === 0) continue
      const row = (at / size) | 0, column = at % size, last = Math.min(size - 1, column + reach)
      for (let to = Math.max(0, column - reach); to <= last; to++) {
        next[to * size + row] += counts[at] * kernel[to - column + reach]
      }
    }
    counts = next
  }
  return counts
}

function levelsHolding(shares, total, counts, density) {
  const falling = [], levels = []
  for (let at = 0; at < counts.length; at++) if (counts[at]) falling.push(at)
  let held = 0
  for (const at of falling.sort((a, b) => density[b] - density[a])) {
    held += counts[at]
    while (held >= shares[levels.length] * total) levels.push(density[at])
  }
  return levels
}

// Marching squares. Calls `segment` with two ends, in cells from the first cell's centre.
function trace(density, size, level, segment) {
  for (let row = 0; row < size - 1; row++) {
    for (let column = 0, at = row * size; column < size - 1; column++, at++) {
      const a = density[at] - level, b = density[at + 1] - level
      const c = density[at + size + 1] - level, d = density[at + size] - level
      if (a > 0 === b > 0 && b > 0 === c > 0 && c > 0 === d > 0) continue
      const ends = []
      if (a > 0 !== b > 0) ends.push([column + a / (a - b), row])
      if (b > 0 !== c > 0) ends.push([column + 1, row + b / (b - c)])
      if (c > 0 !== d > 0) ends.push([column + d / (d - c), row + 1])
      if (d > 0 !== a > 0) ends.push([column, row + a / (a - d)])
      for (let n = 0; n < ends.length; n += 2) segment(ends[n], ends[n + 1])
    }
  }
}

// Lines for each panel and colour. `place(x, y, panel)` gives a position on the plot.
function contourLines(rows, x, y, scene, look, place) {
  const size = look.grid, grids = [], totals = []
  for (const i of rows) {
    const key = 16 * scene.facetCodes[i] + (scene.contouredByGroup ? scene.codes[i] : 0)
    grids[key] ??= new Float32Array(size * size)
    totals[key] = (totals[key] ?? 0) + 1
    if (Math.abs(x[i]) >= 1 || Math.abs(y[i]) >= 1) continue
    grids[key][(((y[i] + 1) * size / 2) | 0) * size + (((x[i] + 1) * size / 2) | 0)]++
  }
  const lines = {xs: [], ys: [], colour: []}
  grids.forEach((counts, key) => {
    const density = smoothed(counts, size, look.kernel), xs = [], ys = []
    for (const level of levelsHolding(look.shares, totals[key], counts, density)) {
      trace(density, size, level, (...ends) => {
        const [from, to] = ends.map((end) => place(...end.map((v) => (2 * v + 1) / size - 1), key >> 4))
        xs.push(from[0], to[0], NaN)
        ys.push(from[1], to[1], NaN)
      })
    }
    lines.xs.push(xs)
    lines.ys.push(ys)
    lines.colour.push(scene.contouredByGroup ? scene.palette[key % 16] : look.ink)
  })
  return lines
}

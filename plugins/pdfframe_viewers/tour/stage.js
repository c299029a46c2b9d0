// The plot: fills its Bokeh layers in place, so that nothing is sent back, and finds points on it.

class Stage {
  constructor(plotView, element) {
    Object.assign(this, {plotView, element})
    const layer = (name) => plotView.model.renderers.find((renderer) => renderer.name === name)
    this.layers = {image: layer("image"), contours: layer("contours"), marks: layer("marks")}
  }

  load(scene) {
    const count = scene.codes.length
    this.scene = scene
    this.x = new Float32Array(count)
    this.y = new Float32Array(count)
    this.squares = this.raster = null
    this.selected = new Uint8Array(count)
    this.marked = []
  }

  select(rows) {
    this.selected.fill(0)
    for (const i of rows) this.selected[i] = 1
    this.selection = rows
  }

  // Sorts the rows into layers, which stay the same from frame to frame.
  filter(hidden) {
    const {groups, codes, order} = this.scene
    this.off = groups.map((name) => hidden.includes(name))
    const all = order ?? new Uint32Array(codes.length).map((_, i) => i)
    this.visible = this.off.includes(true) ? keep(all, (i) => !this.off[codes[i]]) : all
    this.bright = keep(this.visible, (i) => this.selected[i])
  }

  resize() {
    const {clientWidth, clientHeight} = this.element
    // Bokeh can miss a change of size just after it first draws, and would stretch the image.
    const {bbox} = this.plotView.frame
    if (Math.abs(bbox.width - clientWidth) > 1 || Math.abs(bbox.height - clientHeight) > 1) {
      this.plotView.compute_layout()
    }
    // Density is counted in CSS pixels, as a lone device pixel is too small to see.
    const ratio = this.scene.dense ? 1 : devicePixelRatio
    const width = Math.round(clientWidth * ratio), height = Math.round(clientHeight * ratio)
    if (this.raster?.width === width && this.height === height) return
    const NDArray = this.layers.image.data_source.data.image[0].constructor
    const grid = arrange(this.scene.facets.length, width, height, ratio)
    grid.h = Math.max(grid.h, 1)
    const pixels = new NDArray(width * height, [height, width])
    this.raster = new Raster(pixels, width, ratio, grid, this.scene.dense)
    this.height = height
    const small = grid.w / ratio < 130
    const titles = this.scene.facets.map((name, n) => {
      const title = make("div", {className: small ? "facet small" : "facet"}, make("span", {}, name))
      const {left, top} = grid.cells[n]
      const box = {left, top: top - grid.title, width: grid.w, height: grid.h + grid.title}
      for (const side in box) title.style[side] = `${box[side] / ratio}px`
      return title
    })
    this.element.querySelector(".facets").replaceChildren(...titles)
  }

  // In CSS pixels from the top left corner.
  screen(x, y, panel) {
    const {grid: {w, h, radius, cells}, ratio} = this.raster, {left, top} = cells[panel]
    return [(left + w / 2 + x * radius) / ratio, (top + h / 2 - y * radius) / ratio]
  }

  position(i) {
    return this.screen(this.x[i], this.y[i], this.scene.facetCodes[i])
  }

  inView(i) {
    const {w, h, radius} = this.raster.grid
    return 2 * radius * Math.abs(this.x[i]) < w && 2 * radius * Math.abs(this.y[i]) < h
  }

  countOutside() {
    return this.active.reduce((count, i) => count + !this.inView(i), 0)
  }

  // Sets x and y, and `active`: the rows that are in colour and can be picked.
  move(basis, zoom, look) {
    const {x, y, scene: {points, columns, components}} = this
    const height = columns > components.length ? 1 : zoom
    project(points, columns, basis.map((value, k) => value * (k % 2 ? height : zoom)), x, y)
    if (look.display === "sage") stretch(look.stretch, x, y)
    this.active = this.visible
    if (look.display !== "slice") return this.bright
    const squares = this.squares ??= squaredLengths(points, columns), limit = look.thickness ** 2
    const inside = (i) => squares[i] - (x[i] / zoom) ** 2 - (y[i] / height) ** 2 < limit
    this.active = keep(this.visible, inside)
    return keep(this.bright, inside)
  }

  async paint(basis, zoom, look) {
    this.resize()
    const bright = this.move(basis, zoom, look)
    const {raster, scene, x, y} = this
    const size = look.size * (scene.dense ? 0.5 : scene.facets.length > 9 ? 0.7 : 1)
    const plain = {x, y, size, alpha: 0.8}
    const coloured = {...plain, codes: scene.codes, palette: scene.palette, panels: scene.facetCodes}
    const density = look.display === "density"
    raster.clear(look.paper)
    if (scene.facets.length || look.display === "slice") {
      raster.draw({...plain, rows: this.visible, palette: [look.grey]})
      raster.copyFirstPanel()
    }
    const alpha = this.bright.length || density ? FADED : plain.alpha
    raster.draw({...coloured, rows: this.active, alpha})
    if (bright.length <= DISCS) {
      raster.draw({...coloured, rows: bright, codes: null, palette: [look.ink], size: size + 3, alpha: 1})
    }
    raster.draw({...coloured, rows: bright, size: size + 1, alpha: 1})

    const place = (...point) => {
      const [left, top] = this.screen(...point)
      return [left * raster.ratio / raster.width, 1 - top * raster.ratio / this.height]
    }
    await Promise.all([
      this.fill("image", {image: [raster.pixels]}),
      this.fill("contours", contourLines(density ? this.active : [], x, y, scene, look, place)),
      this.fill("marks", this.marks(look, place)),
    ])
    // Bokeh's own timer skips frames, so paint at once.
    this.plotView.invalidate_painters()
    this.plotView.paint()
  }

  marks(look, place) {
    const {codes, palette, facetCodes} = this.scene
    const marks = {x: [], y: [], marker: [], colour: [], ink: []}
    for (const {symbol, rows} of this.marked) {
      for (const i of rows.filter((i) => !this.off[codes[i]] && this.inView(i))) {
        const row = [...place(this.x[i], this.y[i], facetCodes[i]), symbol, palette[codes[i]], look.ink]
        Object.values(marks).forEach((column, n) => column.push(row[n]))
      }
    }
    return marks
  }

  fill(name, columns) {
    const renderer = this.layers[name], source = renderer.data_source, before = source.get_length()
    Object.assign(source.data, columns)
    if (source.get_length() !== before) source.change.emit()
    return this.plotView.views.get_one(renderer).set_data()
  }

  within(polygon) {
    const outline = new Path2D(`M${polygon.join("L")}Z`)
    const context = new OffscreenCanvas(1, 1).getContext("2d")
    const [xs, ys] = [0, 1].map((axis) => polygon.map((corner) => corner[axis]))
    const [left, right, top, bottom] = [xs, ys].flatMap((v) => [Math.min(...v), Math.max(...v)])
    return keep(this.active, (i) => {
      const [x, y] = this.position(i)
      const near = x >= left && x <= right && y >= top && y <= bottom
      return near && this.inView(i) && context.isPointInPath(outline, x, y)
    })
  }

  nearest([left, top]) {
    let best = null, least = 8 ** 2
    for (const i of this.active) {
      const [x, y] = this.position(i), square = (x - left) ** 2 + (y - top) ** 2
      if (square <= least && this.inView(i)) [best, least] = [i, square]
    }
    return best
  }
}

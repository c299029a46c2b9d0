// The player: its controls, and the one animation loop. player.py joins the .js files.

const icon = (path) => `<svg viewBox="0 0 16 16" aria-hidden="true"><path d="${path}"/></svg>`

const LAYOUT = `
<div class="stage">
  <div class="surface"></div><div class="facets"></div>
  <svg class="pointer"><polygon/></svg>
  <div class="chips">
    <span class="selection" hidden><b></b><button class="mark">Mark</button><button class="clear">Clear</button></span>
    <span class="marks" hidden><span></span><button class="unmark">Remove marks</button></span>
    <span class="outside" hidden></span>
  </div>
  <div class="note" role="status" hidden></div><div class="tooltip" hidden></div>
  <div class="sheet basis" hidden><div><table></table></div><button class="save">Save as CSV</button></div>
  <dl class="sheet help" hidden>
    <dt>Select</dt><dd>Draw around points, or click one. Shift adds; a click on nothing clears.</dd>
    <dt>Identify</dt><dd>Pause, then point at a point.</dd>
    <dt>Steer</dt><dd>Drag the end of an axis in the circle. Play returns to the path.</dd>
    <dt>Hide</dt><dd>Click a group in the legend. Shift-click shows it alone.</dd>
    <dt>PDFs</dt><dd>A point lies far to the right if its prediction rises when the PDFs change as the solid curves do. At ±1, a curve is the PDF's whole error.</dd>
    <dt>Keys</dt><dd>Space plays or pauses, ← and → step, Ctrl with the wheel zooms.</dd>
  </dl>
</div>
<div class="side"><canvas class="axes" role="img" aria-label="Axes"></canvas><div class="legend"></div></div>
<div class="pdfs" hidden><header></header><canvas role="img" aria-label="Changes in the PDFs"></canvas></div>
<div class="caption" hidden></div>
<div class="controls">
  <button class="play">${icon("")}</button>
  <button class="restart" title="Restart" aria-label="Restart">${icon("M3 3h2v10H3zM13 3v10L6 8z")}</button>
  <input class="scrub" type="range" min="0" aria-label="Frame"><output class="count"></output>
  <label>Speed <input class="speed" type="range" min="-3" max="3" step="0.5"></label>
  <label>Zoom <input class="zoom" type="range" min="-1" max="6" step="0.1"></label>
  <button class="show-basis">Basis</button><button class="show-help">Help</button>
</div>`

class Player {
  constructor(model, view) {
    Object.assign(this, {model, view, painted: 0, position: model.frame, direction: 1})
    this.element = make("div", {className: "tour", tabIndex: 0, innerHTML: LAYOUT, player: this})
    this.parts = {}
    this.part("surface").append(model.get_child("surface"))
    this.stale = new Set(["scene"])
    for (const name of ["scene", "look", "picked", "changes", "share", "hidden", "steered", "playing", "speed", "zoom"]) {
      model.on(name, () => this.invalidate(name))
    }
    model.on("frame", () => {
      this.position = model.frame
      this.invalidate()
    })
    this.connectControls()
    connectPointer(this)
    connectAxes(this)
    model.on("answer", () => this.answered(model.answer.problem))
    this.element.onpointerdown = () => this.note("")
    const observers = [
      new ResizeObserver(() => this.invalidate()),
      new IntersectionObserver((entries) => {
        this.onScreen = entries.at(-1).isIntersecting
        this.invalidate()
      }),
    ]
    for (const observer of observers) observer.observe(this.part("stage"))
    model.on("remove", () => {
      this.onScreen = false
      for (const observer of observers) observer.disconnect()
    })
  }

  part(name) {
    return this.parts[name] ??= this.element.querySelector(`.${name}`)
  }

  get last() {
    const {bases, columns} = this.model.scene
    return bases.length / columns / 2 - 1
  }

  invalidate(name = "view") {
    this.stale.add(name)
    this.request ??= requestAnimationFrame((time) => this.tick(time))
  }

  async tick(time) {
    const {model} = this, plotView = this.view.child_views[0], {clientWidth} = this.part("stage")
    const elapsed = Math.min(0.25, (time - (this.time ?? time)) / 1000)
    this.request = this.time = null
    if (!this.onScreen || clientWidth === 0) return
    if (!plotView?.is_displayed || !this.painted && !plotView.has_finished()) return this.invalidate()
    this.update(plotView)
    if (model.playing && this.last > 0) {
      this.advance(elapsed * model.speed * model.scene.rate)
      this.time = time
      this.invalidate()
    }
    this.position = Math.min(this.position, this.last)
    this.basis = this.currentBasis()
    drawAxes(this.part("axes"), model.scene, this.basis, model.look, this.held)
    const frame = Math.round(this.position)
    this.part("scrub").value = frame
    this.part("count").value = this.byHand ? "by hand" : this.last ? `${frame} / ${this.last}` : "still"
    this.curves = model.changes.scaled && drawPdfs(this.part("pdfs canvas"), model.changes, model.share, this.basis, model.look)
    if (!this.part("basis").hidden) {
      this.part("basis table").replaceChildren(...basisTable(basisRows(model.scene, this.basis)))
    }
    await this.stage.paint(this.basis, model.zoom, model.look)
    const outside = model.zoom > 1 ? this.stage.countOutside() : 0
    this.part("outside").hidden = outside === 0
    this.part("outside").textContent = `${outside.toLocaleString("en")} out of view`
    this.painted++
    if (model.changes.awaited !== undefined && model.changes.awaited !== this.askedFor) {
      this.askedFor = model.changes.awaited
      this.send("pdfs")
    }
  }

  // Brings the page in line with whatever changed since the last frame.
  update(plotView) {
    const {model, stale} = this, {scene, look, picked, playing} = model
    if (this.stage?.plotView !== plotView) {
      this.stage = new Stage(plotView, this.part("stage"))
      stale.add("scene")
    }
    const changed = (...names) => stale.has("scene") || names.some((name) => stale.has(name))
    if (changed()) {
      if (scene.observable && scene.observable !== this.stage.scene?.observable) this.position = model.frame
      this.stage.load(scene)
      this.stage.select([])
      Object.assign(this.part("scrub"), {max: this.last, disabled: this.last === 0})
    }
    if (changed("picked") && picked.version === scene.version) {
      this.stage.select(picked.selected)
      this.stage.marked = picked.marked
    }
    if (changed("picked", "selection", "hidden")) {
      const count = this.stage.selection.length
      this.stage.filter(model.hidden)
      this.part("selection").hidden = count === 0
      this.part("selection b").textContent = `${count.toLocaleString("en")} selected`
      this.part("marks").hidden = this.stage.marked.length === 0
      this.part("marks span").replaceChildren(...markKeys(this.stage.marked))
    }
    if (changed("hidden")) {
      const list = () => this.part("legend").querySelector(".groups"), top = list()?.scrollTop
      const buttons = () => [...this.part("legend").querySelectorAll("button")]
      const focused = buttons().indexOf(this.element.getRootNode().activeElement)
      this.part("legend").replaceChildren(...legend(scene, model.hidden, (names) => { model.hidden = names }))
      list()?.scrollTo({top})
      buttons()[focused]?.focus()
    }
    if (changed("changes", "share")) {
      const {changes, share} = model, awaited = changes.awaited !== undefined
      this.part("pdfs").hidden = !changes.scaled && !awaited
      this.part("pdfs canvas").style.visibility = awaited ? "hidden" : ""
      this.part("pdfs header").replaceChildren(...(changes.scaled ? pdfKeys(changes, share) : ["Working out the PDFs…"]))
    }
    if (changed("look")) {
      for (const name of ["paper", "ink", "grey"]) this.element.style.setProperty(`--${name}`, look[name])
      this.part("caption").replaceChildren(make("b", {}, look.heading), look.notes.join(" "))
      this.part("caption").hidden = !look.heading && look.notes.length === 0
      this.element.style.colorScheme = look.dark ? "dark" : "light"
    }
    if (changed("playing", "speed", "zoom")) {
      if (!playing) this.pause()
      this.part("tooltip").hidden = true
      this.part("play").title = this.part("play").ariaLabel = playing ? "Pause" : "Play"
      this.part("play path").setAttribute("d", playing ? "M4 3h3v10H4zM9 3h3v10H9z" : "M5 3v10l8-5z")
      for (const name of ["speed", "zoom"]) {
        Object.assign(this.part(name), {value: Math.log2(model[name]), title: `× ${short(model[name])}`})
      }
    }
    stale.clear()
  }

  // A closed path goes round, and any other turns back at its ends, so that the view never jumps.
  advance(frames) {
    if (this.model.scene.closed) {
      this.position = (this.position + frames) % this.last
    } else {
      const next = this.position + this.direction * frames
      if (next >= this.last) this.direction = -1
      if (next <= 0) this.direction = 1
      this.position = Math.max(0, Math.min(this.last, next))
    }
  }

  get byHand() {
    return !this.model.playing && this.model.steered.length > 0
  }

  currentBasis() {
    if (this.byHand) return Float64Array.from(this.model.steered)
    const {bases, columns} = this.model.scene, size = 2 * columns
    const from = Math.floor(this.position), share = this.position - from
    const to = Math.min(from + 1, this.last)
    const between = (_, k) => (1 - share) * bases[from * size + k] + share * bases[to * size + k]
    return new Float64Array(size).map(between)
  }

  // A paused tour always rests on a frame of the path, which Python then knows.
  pause(frame = Math.round(this.position)) {
    this.position = Math.max(0, Math.min(this.last, frame))
    this.model.frame = this.position
    this.model.playing = false
    this.invalidate()
  }

  seek(frame) {
    if (this.byHand) this.send("release")
    this.model.steered = []
    this.pause(frame)
  }

  send(action, details) {
    this.model.send_msg({action, version: this.model.scene.version, ...details})
  }

  // For what only Python can do. One request is under way at a time; then the latest follows.
  ask(...request) {
    this.next = this.waiting ? request : null
    if (this.waiting) return
    this.send(...request)
    const problem = "Dragging and marking need Python, which is not answering."
    this.waiting = setTimeout(() => this.answered(problem), 2000)
  }

  answered(problem) {
    this.waiting = clearTimeout(this.waiting)
    this.note(problem)
    if (this.next) this.ask(...this.next)
  }

  select(rows) {
    this.stage.select(rows)
    this.send("select", {rows})
    this.invalidate("selection")
  }

  note(text) {
    Object.assign(this.part("note"), {textContent: text, hidden: !text})
  }

  connectControls() {
    const {model} = this, toggle = () => model.playing ? this.pause() : (model.playing = true)
    const clicks = {
      play: toggle,
      restart: () => {
        const {playing} = model
        this.seek(0)
        model.playing = playing
      },
      clear: () => this.select(new Uint32Array()),
      mark: () => this.ask("mark"),
      unmark: () => this.ask("unmark"),
      save: () => {
        this.pause()
        saveBasis(basisRows(model.scene, this.currentBasis()))
      },
    }
    for (const [name, other] of [["basis", "help"], ["help", "basis"]]) {
      clicks[`show-${name}`] = () => {
        this.part(name).hidden = !this.part(name).hidden
        this.part(other).hidden = true
        this.invalidate()
      }
    }
    for (const name in clicks) this.part(name).onclick = clicks[name]
    this.part("scrub").oninput = ({target}) => this.seek(target.valueAsNumber)
    for (const name of ["speed", "zoom"]) {
      this.part(name).oninput = ({target}) => { model[name] = 2 ** target.valueAsNumber }
    }
    this.part("stage").addEventListener("wheel", (event) => {
      if (!event.ctrlKey) return
      event.preventDefault()
      this.part("zoom").valueAsNumber -= 0.2 * Math.sign(event.deltaY)
      model.zoom = 2 ** this.part("zoom").valueAsNumber
    }, {passive: false})
    // A control that the mouse leaves in focus would take the keys for itself.
    this.element.onpointerup = () => this.element.focus({preventScroll: true})
    this.element.onkeydown = (event) => {
      const step = {ArrowLeft: -1, ArrowRight: 1}[event.key]
      const taken = event.target.matches(step ? "input" : "button") || event.altKey || event.metaKey
      if (taken || !(step || event.key === " ")) return
      event.preventDefault()
      if (step) this.seek(Math.round(this.position) + step)
      else toggle()
    }
  }
}

export function render({model, view}) {
  return new Player(model, view).element
}

// What the mouse does on the plot and on the axes circle.

function connectPointer(player) {
  const area = player.part("pointer"), outline = player.part("pointer polygon"), tip = player.part("tooltip")
  const spot = (event) => {
    const {left, top} = area.getBoundingClientRect()
    return [event.clientX - left, event.clientY - top]
  }
  let lasso = null, wasPlaying = false
  area.onpointerdown = (event) => {
    if (event.button !== 0 || !player.painted) return
    wasPlaying = player.model.playing
    player.pause()
    area.setPointerCapture(event.pointerId)
    lasso = [spot(event)]
  }
  area.onpointermove = (event) => {
    const [left, top] = spot(event)
    if (lasso) outline.setAttribute("points", lasso = [...lasso, [left, top]])
    const row = lasso || player.model.playing || !player.painted ? null : player.stage.nearest([left, top])
    tip.hidden = row === null
    if (tip.hidden) return
    tip.replaceChildren(...tooltip(player.stage.scene, row))
    const beside = (at, size, room) => `${Math.max(0, at + 12 + size > room ? at - 12 - size : at + 12)}px`
    tip.style.left = beside(left, tip.offsetWidth, area.clientWidth)
    tip.style.top = beside(top, tip.offsetHeight, area.clientHeight)
  }
  area.onpointerleave = () => { tip.hidden = true }
  area.onlostpointercapture = () => {
    lasso = null
    outline.removeAttribute("points")
  }
  area.onpointerup = (event) => {
    if (!lasso) return
    const {stage} = player, [left, top] = lasso[0]
    const click = lasso.every(([x, y]) => Math.hypot(x - left, y - top) < 4)
    if (click && wasPlaying) return
    stage.move(player.currentBasis(), player.model.zoom, player.model.look)
    const rows = click ? [stage.nearest(lasso[0])].filter((row) => row !== null) : stage.within(lasso)
    player.select(Uint32Array.from(event.shiftKey ? new Set([...stage.selection, ...rows]) : rows))
  }
}

function connectAxes(player) {
  const canvas = player.part("axes")
  const spot = ({offsetX, offsetY}) =>
    [offsetX - AXES_SIDE / 2, AXES_SIDE / 2 - offsetY].map((length) => length / AXES_RADIUS)
  let dragging = false
  const hold = (component) => {
    player.held = component
    canvas.style.cursor = component === null ? "" : "grab"
    player.invalidate()
  }
  canvas.onpointermove = (event) => {
    const [x, y] = spot(event)
    if (dragging) {
      player.ask("drag", {frame: player.model.frame, component: player.held, to: [x, y]})
    } else if (player.painted) {
      const ends = axisEnds(player.stage.scene, player.basis)
      const gaps = ends.map((end) => Math.hypot(end[0] - x, end[1] - y)), least = Math.min(...gaps)
      hold(least < 0.25 ? gaps.indexOf(least) : null)
    }
  }
  canvas.onpointerdown = (event) => {
    canvas.onpointermove(event)
    if (player.held == null) return
    player.pause()
    dragging = true
    canvas.setPointerCapture(event.pointerId)
  }
  canvas.onlostpointercapture = () => { dragging = false }
  canvas.onpointerleave = () => hold(null)
}

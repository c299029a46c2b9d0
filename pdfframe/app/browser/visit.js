// Tells Python whose work this tab holds, and tells the user when the page is no longer live.

const LOST = "The connection to the server is lost. What you see may be out of date."

export function render({model}) {
  const place = `pdfframe ${location.pathname}`
  const dialog = document.createElement("dialog")
  const words = document.createElement("p")
  const reload = Object.assign(document.createElement("button"), {textContent: "Reload"})
  dialog.append(words, reload)
  dialog.role = "alertdialog"
  dialog.style.font = "15px system-ui, sans-serif"
  reload.onclick = () => location.reload()
  dialog.onclose = () => dialog.showModal()

  function end(reason) {
    words.textContent = reason
    if (!dialog.open) dialog.showModal()
  }

  model.document.on_event("connection_lost", () => end(LOST))
  model.on("ended", () => end(model.ended))
  model.on("token", () => sessionStorage.setItem(place, model.token))
  model.on("dark", () => (document.documentElement.style.colorScheme = model.dark ? "dark" : "light"))
  model.send_msg({token: sessionStorage.getItem(place)})
  return dialog
}

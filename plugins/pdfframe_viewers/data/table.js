// Paints the table that Python wrote, and tells Python what was clicked.
export function render({ model }) {
  const box = document.createElement("div");
  const paint = () => {
    const { scrollTop = 0, scrollLeft = 0, dataset } = box.querySelector(".rows") ?? {};
    box.innerHTML = model.markup;
    const rows = box.querySelector(".rows");
    rows.scrollTo(scrollLeft, rows.dataset.listing === dataset?.listing ? scrollTop : 0);
  };
  box.addEventListener("click", (event) => {
    const target = event.target.closest("[data-action]");
    if (target) {
      const toggle = event.ctrlKey || event.metaKey;
      model.send_msg({ ...target.dataset, toggle, extend: event.shiftKey });
    }
  });
  model.on("markup", paint);
  paint();
  return box;
}

// Shows the title of the mark under a pointer or, since a finger is blunt, of the nearest one.
window.balanceMarks ??= (() => {
  const REACH = 28;
  const [tip, ring] = [0, 1].map(() => document.createElement("div"));
  const floating = "position: fixed; z-index: 99; box-sizing: border-box; border-radius: 4px; pointer-events: none;";
  tip.style.cssText = `${floating} width: max-content; max-width: min(22em, 92vw); padding: 0.3em 0.6em; background: #1f2933; color: #fff; font: 14px/1.35 system-ui, sans-serif; overflow-wrap: anywhere;`;
  ring.style.cssText = `${floating} border: 2px solid #1f2933;`;
  tip.setAttribute("role", "tooltip");
  let shown = null;
  const hide = () => [tip, ring].forEach((each) => each.remove());

  const nearest = (chart, x, y) => {
    // A browser would show a title too, a second later.
    for (const title of chart.querySelectorAll("title")) {
      title.parentNode.dataset.value = title.textContent;
      title.remove();
    }
    let best = null;
    for (const mark of chart.querySelectorAll("[data-value]")) {
      const box = mark.getBoundingClientRect();
      const gap = Math.hypot(Math.max(box.left - x, 0, x - box.right), Math.max(box.top - y, 0, y - box.bottom));
      const offCentre = Math.hypot(x - box.left - box.width / 2, y - box.top - box.height / 2);
      const cost = 1000 * gap + Math.sqrt(box.width * box.height) + offCentre;
      if (box.width && gap <= REACH && !(best?.cost <= cost)) best = { cost, box, mark };
    }
    return best;
  };

  const show = ({ target, clientX: x, clientY: y }) => {
    const svg = target.closest?.("svg");
    const chart = svg?.matches(".balance-marks") ? svg : svg?.querySelector(".balance-marks");
    const found = chart && nearest(chart, x, y);
    if (!found) return hide();
    const { left, top, width, height } = found.box;
    shown = found;
    tip.textContent = found.mark.dataset.value;
    document.body.append(ring, tip);
    Object.assign(ring.style, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` });
    const room = document.documentElement.clientWidth - tip.offsetWidth - 4;
    tip.style.left = `${Math.max(4, Math.min(x - tip.offsetWidth / 2, room))}px`;
    tip.style.top = `${y > tip.offsetHeight + 30 ? y - tip.offsetHeight - 24 : y + 24}px`;
  };

  for (const name of ["pointermove", "pointerdown"]) addEventListener(name, show);
  for (const name of ["keydown", "beforeprint"]) addEventListener(name, hide, true);
  // A scroll may be told of after the tap that follows it.
  const hasMoved = ({ box, mark }) => ["x", "y"].some((axis) => mark.getBoundingClientRect()[axis] !== box[axis]);
  addEventListener("scroll", () => shown && hasMoved(shown) && hide(), true);
  return true;
})();

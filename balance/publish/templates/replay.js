// Each replay is found by its class and keeps to its own elements, so that any number can share a page.
for (const root of document.querySelectorAll(".balance-replay:not([data-ready])")) {
  const one = (selector) => root.querySelector(selector);
  const all = (selector) => [...root.querySelectorAll(selector)];
  if (!one(".br-script")) continue;
  root.dataset.ready = "";

  const moments = JSON.parse(one(".br-script").dataset.moments);
  const [slider, log, marks, play] = ["input", ".br-log", ".br-marks", ".br-play"].map(one);
  const [turns, lines] = [all(".br-log ol"), all(".br-log li")];
  const turnOf = turns.flatMap((list, turn) => [...list.children].map(() => turn));
  const figures = all(".br-figure").sort((a, b) => a.dataset.figure - b.dataset.figure);
  const deployed = figures.map((figure) => [figure.getAttribute("transform"), figure.dataset.state]);
  let shown = -1; // the last line told
  let timer = null;

  const arrowhead = (points) => {
    const [fromX, fromY, x, y] = points.slice(-4);
    const angle = Math.atan2(y - fromY, x - fromX);
    const back = (length, turn) => [x - length * Math.cos(angle + turn), y - length * Math.sin(angle + turn)];
    return ` M${back(16, 0.2)} L${back(8, 0)} L${back(16, -0.2)}`;
  };

  const drawMark = ([kind, side, radius, ...points], earlier) => {
    const mark = document.createElementNS(marks.namespaceURI, kind === "blast" ? "circle" : "path");
    const shape = kind === "blast"
      ? { cx: points[0], cy: points[1], r: Math.max(radius, 5) }
      : { d: `M${points.join(" ")}${kind === "shot" ? arrowhead(points) : ""}` };
    for (const [name, value] of Object.entries(shape)) mark.setAttribute(name, value);
    mark.setAttribute("class", `br-${kind} br-side${side}${earlier ? " br-earlier" : ""}`);
    marks.append(mark);
  };

  const show = (line, wholeTurn) => {
    shown = Math.max(-1, Math.min(line, lines.length - 1));
    const turn = turnOf[shown] ?? 0;
    const stances = [...deployed];
    marks.replaceChildren();
    moments.slice(0, shown + 1).forEach(([changes, made], moment) => {
      for (const [figure, x, y, state] of changes) stances[figure] = [`translate(${x} ${y})`, state];
      if (turnOf[moment] === turn) made.forEach((mark) => drawMark(mark, !wholeTurn && moment < shown));
    });
    figures.forEach((figure, n) => {
      figure.setAttribute("transform", stances[n][0]);
      figure.dataset.state = stances[n][1];
    });
    turns.forEach((list, n) => (list.hidden = n !== turn));
    one(".br-hint").hidden = turn > 0;
    one("[aria-current]")?.removeAttribute("aria-current");
    const current = wholeTurn ? null : lines[shown];
    current?.setAttribute("aria-current", "step");
    const top = current ? current.offsetTop : 0;
    if (top < log.scrollTop || top > log.scrollTop + log.clientHeight - 50) log.scrollTop = top - 50;
    slider.value = turn;
    one("output").textContent = turns[turn].dataset.name + (turn ? ` of ${turns.length - 1}` : "");
  };

  const stop = () => {
    clearInterval(timer);
    timer = null;
    play.textContent = "Play";
  };
  const go = (line, wholeTurn) => {
    stop();
    show(line, wholeTurn);
  };

  slider.addEventListener("input", () => go(turnOf.lastIndexOf(Number(slider.value)), true));
  one(".br-back").addEventListener("click", () => go(shown - 1));
  one(".br-on").addEventListener("click", () => go(shown + 1));
  log.addEventListener("click", (event) => {
    const line = lines.indexOf(event.target.closest("li"));
    if (line >= 0) go(line);
  });
  play.addEventListener("click", () => {
    if (timer) return stop();
    if (shown === lines.length - 1) show(-1);
    play.textContent = "Pause";
    timer = setInterval(() => (shown < lines.length - 1 && root.isConnected ? show(shown + 1) : stop()), 500);
  });
  one(".br-controls").hidden = false;
  show(turnOf.lastIndexOf(0), true);
}

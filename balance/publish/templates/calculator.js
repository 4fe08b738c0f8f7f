// Looks up the case that the controls name. `calculator/packing.py` writes what this reads.
document.querySelectorAll(".rp-calculator[data-cases]:not([data-ready])").forEach(async (root) => {
  if (!window.DecompressionStream) return;
  root.dataset.ready = "";
  const [MOST_ROWS, FEW_ROWS] = [400, 50];
  const one = (selector) => root.querySelector(selector);
  const make = (tag, text = "", className = "") => Object.assign(document.createElement(tag), { textContent: text, className });
  const shape = (tag, attributes, ...children) => {
    const made = document.createElementNS(one("svg").namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.append(...children);
    return made;
  };
  const summed = (steps, total = 0) => steps.map((step) => (total += step));

  const text = atob(root.dataset.cases);
  const bytes = new Uint8Array(text.length).map((_, n) => text.charCodeAt(n));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const lines = (await new Response(stream).text()).split("\n");
  const { controls, answers, outcomes, numbers, noun, digits, listsAll } = JSON.parse(lines[0]);
  const [lineOf, scale] = [summed(answers), 100 * 10 ** digits];
  const key = (control) => root.dataset.prefix + control.name;
  const isOwnPage = root.closest("body > main > article") !== null; // a notebook's address is not ours to change

  const percent = (units) => {
    if (units < 0 || units > scale) return units < 0 ? "0%" : "100%";
    const shown = (Math.min(Math.max(units, 1), scale - 1) / 10 ** digits).toFixed(digits);
    return `${units === 0 ? "<" : units === scale ? ">" : ""}${shown}%`;
  };
  const doubt = ([, low, high]) => (low === undefined ? "" : ` (${percent(low)} to ${percent(high)})`);

  // A row has its outcome, its chance and, for a number, the chance of at least that. Each may have an interval.
  const rowsOf = (games, [which, ...columns]) => {
    const [exactly, tail] = [summed(columns[0]), columns[games ? 3 : 1]];
    const ranged = (units, column, n) => (games ? [units, units + columns[column][n], units + columns[column + 1][n]] : [units]);
    let atLeast = 0;
    const rows = summed(which).map((outcome, n) => {
      if (tail) atLeast += tail[n] - (exactly[n - 1] ?? 0);
      return { outcome, chance: ranged(exactly[n], 1, n), tail: outcome < numbers ? ranged(atLeast, 4, n) : null };
    });
    if (games || !listsAll) return rows;
    return outcomes.map((_, outcome) => rows.find((row) => row.outcome === outcome) ?? { outcome, chance: [-1] });
  };

  const shortened = (rows) => {
    const isSeen = ({ chance, tail }) => chance[0] > 0 || (tail[0] > 0 && tail[0] < scale);
    const [first, last] = [rows.findIndex((row) => row.tail && isSeen(row)) - 1, rows.findLastIndex((row) => row.tail && isSeen(row)) + 1];
    const kept = numbers && rows.length > FEW_ROWS ? rows.filter((row, n) => !row.tail || (first <= n && n <= last)) : rows;
    const notes = kept.length < rows.length ? [`The results beyond these are each under ${percent(1)}.`] : [];
    if (kept.length <= MOST_ROWS) return [kept, notes];
    const step = Math.ceil(kept.length / MOST_ROWS);
    if (numbers) return [kept.filter((row, n) => !row.tail || n % step === 0), [...notes, `One result in ${step} is shown.`]];
    return [kept.sort((a, b) => b.chance[0] - a.chance[0]).slice(0, MOST_ROWS), [`These are the likeliest ${MOST_ROWS}.`]];
  };

  const drawColumns = (rows, top) => {
    const places = rows.map((row) => Number(outcomes[row.outcome]));
    const gap = Math.min(...places.slice(1).map((place, n) => place - places[n]), places.at(-1) - places[0] || 1);
    const span = places.at(-1) - places[0] + gap;
    const bars = rows.map(({ outcome, chance }, n) => {
      const [width, height] = [Math.max((90 * gap) / span, 0.2), (100 * Math.max(chance[0], 0)) / top];
      const title = shape("title", {}, `${outcomes[outcome]}: ${percent(chance[0])}${doubt(chance)}`);
      return shape("rect", { x: (100 * (places[n] - places[0] + gap / 20)) / span, y: 100 - height, width, height }, title);
    });
    one(".rp-columns svg").replaceChildren(...bars);
    one(".rp-top").textContent = percent(top);
    const every = Math.ceil(span / gap / (outcomes[rows.at(-1).outcome].length > 3 ? 4 : 9));
    const ticks = rows.flatMap((row, n) => {
      if (Math.round((places[n] - places[0]) / gap) % every) return [];
      const [tick, left] = [make("span", outcomes[row.outcome]), (100 * (places[n] - places[0] + gap / 2)) / span];
      Object.assign(tick.style, { left: `${left}%`, translate: `-${left < 4 || left > 96 ? left : 50}%` });
      return [tick];
    });
    one(".rp-ticks").replaceChildren(...ticks);
  };

  const tableRow = ({ outcome, chance, tail }, top) => {
    const cell = (share) => {
      const made = make("td", share ? percent(share[0]) : "", "rp-n");
      if (share?.[1] !== undefined) made.append(make("small", doubt(share)));
      return made;
    };
    const [row, name] = [make("tr"), make("th", outcomes[outcome])];
    name.scope = "row";
    row.append(name, cell(chance), numbers ? cell(tail) : make("td", "", "rp-bar"));
    if (!numbers) {
      const title = shape("title", {}, `${outcomes[outcome]}: ${percent(chance[0])}${doubt(chance)}`);
      const bar = shape("rect", { width: `${(100 * Math.max(chance[0], 0)) / top}%`, height: "100%" }, title);
      row.lastChild.append(shape("svg", { class: "balance-marks", "aria-hidden": true }, bar));
    }
    return row;
  };

  const menus = controls.map((control) => {
    const [label, menu] = [make("label"), make("select")];
    Object.assign(menu, { name: control.name, autocomplete: "off" });
    control.values.forEach((value, n) => menu.append(new Option(control.labels[n], value)));
    menu.selectedIndex = control.start;
    label.append(make("span", control.title), menu);
    one(".rp-controls").append(label);
    return menu;
  });

  const show = (...remarks) => {
    const line = lineOf[menus.reduce((place, menu) => place * menu.length + menu.selectedIndex, 0)];
    const [summary, games, ...columns] = line ? JSON.parse(lines[line]) : ["This case has not been played.", 0];
    const [rows, notes] = line ? shortened(rowsOf(games, columns)) : [[], []];
    const amounts = rows.filter((row) => row.tail);
    const top = numbers ? Math.max(1, ...amounts.map((row) => row.chance[0])) : scale;
    one(".rp-summary").textContent = summary;
    one("tbody").replaceChildren(...rows.map((row) => tableRow(row, top)));
    one(".rp-columns").hidden = !amounts.length;
    if (amounts.length) drawColumns(amounts, top);
    one(".rp-remarks").textContent = [...remarks, ...notes, games ? `From ${games.toLocaleString("en")} games.` : ""].join(" ");
    one(".rp-link").href = `#${new URLSearchParams(controls.map((control, n) => [key(control), menus[n].value]))}`;
  };

  const follow = () => {
    const asked = new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : "");
    const unknown = controls.flatMap((control, n) => {
      const value = asked.get(key(control));
      if (value === null || control.values.includes(value)) menus[n].value = value ?? menus[n].value;
      else return [`The link asks for ${control.name} ${value}, which this page does not have.`];
      return [];
    });
    show(...unknown);
    if (!controls.some((control) => asked.has(key(control)))) return;
    root.closest("details")?.setAttribute("open", "");
    root.scrollIntoView();
  };

  one("thead tr").append(make("th", noun), make("th", numbers ? "Exactly" : "Chance", "rp-n"), make(numbers ? "th" : "td", numbers ? "At least" : "", "rp-n"));
  root.addEventListener("change", () => {
    show();
    if (isOwnPage) history.replaceState(null, "", one(".rp-link").href);
  });
  one(".rp-link").hidden = !isOwnPage;
  root.hidden = root.closest("section").hidden = false;
  addEventListener("hashchange", follow);
  follow();
});

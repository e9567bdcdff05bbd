// Builds the page from its JSON. Users' text goes into text nodes, and never into markup.
//
// The address holds the open case and the state of each list, so that Back, a reload and a shared link all work.

/**
 * @typedef {{title: string, text: string}} Block
 * @typedef {{id: string, gist: string, facets: Record<string, string[]>, blocks: Block[], repair?: string}} Entry
 * @typedef {{shape: string, rest: string, state: string, why: string, entries: string[]}} Constraint
 * @typedef {{level: string, rule: string, place: string, message: string, notes: string[]}} Finding
 * @typedef {{mean: number, interval?: [number, number]}} Estimate
 * @typedef {{model: string, group: string, cases: number, marks: Record<string, Estimate>}} Row
 * @typedef {{case: string, suite: string, model: string, outcome: string, marks: string, text: string,
 *   edits?: string}} Answer
 * @typedef {{noun: string, entries: Entry[], charts: string[], coverage: Constraint[], findings: Finding[],
 *   marks: string[], tables: [string, Row[]][], answers: Answer[]}} Report
 * @typedef {Node | string} Child
 */

/** The rows that a list shows at first, and adds at a time. */
const PAGE = 50;
/** The bars of one chart. */
const BARS = 12;
/** The letters of a word that is kept whole in a table. A longer one, such as an IRI, may break anywhere. */
const WORD = 28;
const TONES = new Map([
  ["guarded", "good"],
  ["passed", "good"],
  ["restored", "good"],
  ["not guarded", "bad"],
  ["failed", "bad"],
  ["error", "bad"],
  ["unanswered", "bad"],
  ["does not parse", "bad"],
  ["still fails", "bad"],
  ["conforms, but not restored", "warning"],
  ["restored but for literals", "warning"],
  ["warning", "warning"],
  ["redundant", "faint"],
  ["dead", "faint"],
]);
const STATES = new Map([
  ["not guarded", "Deleting it from the shapes would go unnoticed."],
  ["guarded", "Deleting it from the shapes would change a verdict."],
  ["redundant", "Other constraints imply it, so it is left out of the share."],
  ["dead", "No graph can fail it, so it is left out of the share."],
]);
const MARKS = new Map([
  ["reward", "From 0, for no change or for ruin, to 1, for the original graph. A partial repair earns a part."],
  ["isomorphic", "The answer gives back the original graph."],
  ["relaxed", "It conforms, and is the original graph but for its literals."],
  ["conforms", "No failure is left. Many wrong answers conform, such as one that deletes the failing node."],
  ["parses", "The answer could be read and applied."],
]);
const OUTCOMES = new Map([
  ["restored", "The answer gives back the original graph. No other outcome is a right answer."],
  ["restored but for literals", "It conforms, and only some text or number differs from the original."],
  ["conforms, but not restored", "No failure is left, but this is not the original graph."],
  ["still fails", "Some failure is left, or is new."],
  ["does not parse", "The answer could not be read or applied."],
  ["unanswered", "There was no answer, which counts as a failure."],
  ["reward", MARKS.get("reward") ?? ""],
  ["f1", "From 0 to 1: how far the answer's edits are those of the right repair."],
]);

const FACETS = new Map([
  [
    "family",
    "A systematic error is one mistake on many nodes, and a distant one is away from its failures. An ambiguous one has several repairs that conform, and a crossed one has another node's value.",
  ],
  ["error", "Whether triples are missing, wrong or extra."],
  [
    "clue",
    "Where a solver could learn the repair: from the report, the wrong value, the shapes or the graph. With none, it is a guess.",
  ],
  ["k", "The number of errors in the case."],
]);

/** @param {string} selector */
function find(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/** @type {Report} */
const report = JSON.parse(find("#report").textContent ?? "");
const dialog = /** @type {HTMLDialogElement} */ (find("dialog"));
const entries = new Map(report.entries.map((entry) => [entry.id, entry]));
/** @type {(() => void)[]} Each brings one part of the page in line with the address. */
const followers = [];

function address() {
  return new URLSearchParams(location.hash.slice(1));
}

/**
 * The address with some values changed. An empty value is left out.
 * @param {Record<string, string>} changes
 */
function addressWith(changes) {
  const values = address();
  for (const [name, value] of Object.entries(changes)) values.set(name, value);
  return `#${new URLSearchParams([...values].filter(([, value]) => value !== ""))}`;
}

function follow() {
  for (const follower of followers) follower();
}

/** @param {Record<string, string>} changes */
function change(changes) {
  history.replaceState(history.state, "", addressWith(changes));
  follow();
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {object} properties
 * @param {Child[]} children
 */
function make(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => string[]} keys
 */
function grouped(items, keys) {
  /** @type {Map<string, T[]>} */
  const groups = new Map();
  for (const item of items) {
    for (const key of keys(item)) {
      const group = groups.get(key) ?? [];
      group.push(item);
      groups.set(key, group);
    }
  }
  return groups;
}

/** @param {Child} child */
function textOf(child) {
  return typeof child === "string" ? child : (child.textContent ?? "");
}

/** @param {string} word */
function toned(word) {
  return make("span", { className: `status ${TONES.get(word) ?? ""}` }, word);
}

/**
 * To a tenth. Only all is 100%, and only nothing is 0%.
 * @param {number} share
 */
function percent(share) {
  const isBetween = share > 1e-9 && share < 1 - 1e-9;
  const tenths = Math.round(1000 * share);
  if (isBetween && tenths === 0) return "<0.1%";
  return `${(isBetween ? Math.min(tenths, 999) : tenths) / 10}%`;
}

/**
 * A link whose plain click is handled here, since following it would lose the state of the lists.
 * @param {string} href
 * @param {string} text
 * @param {() => void} go
 */
function action(href, text, go) {
  const onclick = (/** @type {MouseEvent} */ event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go();
  };
  return make("a", { href, onclick }, text);
}

/**
 * @param {string} id
 * @param {string} model The one at whose answer the case opens.
 */
function link(id, model = "") {
  return action(`#${new URLSearchParams(model ? { case: id, model } : { case: id })}`, id, () => {
    history.pushState({ isOpenedHere: true }, "", addressWith({ case: id, model }));
    follow();
  });
}

/**
 * A sentence, with a link for each case that it names. A file's name may have spaces.
 * @param {string} text
 * @returns {Child[]}
 */
function linked(text) {
  const starts = [...text.matchAll(/(?<=^|[\s(])\S/g)].map((found) => found.index);
  const ends = [...text.matchAll(/(?=[\s,;:.)]|$)/g)].map((found) => found.index).reverse();
  for (const start of starts.slice(0, 40)) {
    const end = ends.find((end) => entries.has(text.slice(start, end)));
    if (end !== undefined) return [text.slice(0, start), link(text.slice(start, end)), ...linked(text.slice(end))];
  }
  return [text];
}

/**
 * @param {string} id
 * @param {string} title
 * @param {Child[]} children
 */
function section(id, title, ...children) {
  const element = make("section", { id, tabIndex: -1 }, make("h2", {}, title), ...children);
  const go = () => {
    element.scrollIntoView();
    element.focus({ preventScroll: true });
  };
  find("nav").append(action(`#${id}`, title, go));
  find("main").append(element);
}

/**
 * @param {Map<string, string>} meanings
 * @param {(word: string) => Child} shown
 */
function legend(meanings, shown = toned) {
  const pairs = [...meanings].flatMap(([word, meaning]) => [make("dt", {}, shown(word)), make("dd", {}, meaning)]);
  return make("dl", { className: "legend" }, ...pairs);
}

/**
 * @param {string[]} headings
 * @param {HTMLElement} body
 */
function table(headings, body) {
  const head = make("thead", {}, make("tr", {}, ...headings.map((text) => make("th", { scope: "col" }, text))));
  return make("div", { className: "scroll", tabIndex: 0 }, make("table", {}, head, body));
}

/**
 * In a narrow window a row is a card, and each cell shows its heading.
 * @param {string[]} headings
 * @param {Child[][]} cells
 */
function row(headings, cells) {
  const cell = (/** @type {Child[]} */ children, /** @type {number} */ at) => {
    const element = make("td", {}, make("div", {}, ...children));
    element.dataset.heading = headings[at];
    const words = children.flatMap((child) => textOf(child).split(/\s/));
    element.classList.toggle("empty", element.textContent === "");
    element.classList.toggle(
      "long",
      words.some((word) => word.length > WORD),
    );
    return element;
  };
  const element = make("tr", {}, ...cells.map(cell));
  element.classList.toggle("failed", element.querySelector(".status.bad") !== null);
  return element;
}

/**
 * @param {string} name
 * @param {HTMLElement} control
 */
function labelled(name, control) {
  return make("label", {}, make("small", {}, name), control);
}

/**
 * A table with a search box, and a menu for each facet that tells its items apart. The search looks in what a row
 * shows, and in its `details`.
 * @template T
 * @param {string} id
 * @param {T[]} items
 * @param {{headings: string[], cells: (item: T) => Child[][], details?: (item: T) => string,
 *   facets: [string, (item: T) => string[]][]}} how
 */
function list(id, items, { headings, cells, details = () => "", facets }) {
  const key = (/** @type {string} */ name) => `${id}.${name}`;
  const [search, body] = [make("input", { type: "search", name: "search" }), make("tbody", {})];
  const menus = facets.flatMap(([name, values]) => {
    const groups = grouped(items, values);
    const all = [...groups.keys()].sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
    const options = all.map((value) => make("option", { value }));
    const menu = make("select", { name }, make("option", { value: "" }, "any"), ...options);
    const tellsApart = [...groups.values()].some((group) => group.length < items.length);
    return tellsApart || name === "result" ? [{ name, values, menu, options }] : [];
  });
  const controls = [search, ...menus.map(({ menu }) => menu)];
  const status = make("p", { className: "faint", role: "status" });
  const more = make("button", { type: "button" }, "Show more");

  /** @type {Map<T, string>} */
  const texts = new Map();
  const text = (/** @type {T} */ item) => {
    if (!texts.has(item)) texts.set(item, [...cells(item).flat().map(textOf), details(item)].join(" ").toLowerCase());
    return texts.get(item) ?? "";
  };
  const filter = () => {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const found = items.filter((item) => words.every((word) => text(item).includes(word)));
    const passing = (/** @type {typeof menus} */ some) =>
      found.filter((item) => some.every(({ values, menu }) => !menu.value || values(item).includes(menu.value)));
    for (const own of menus) {
      const groups = grouped(passing(menus.filter((other) => other !== own)), own.values);
      for (const option of own.options) option.text = `${option.value} (${groups.get(option.value)?.length ?? 0})`;
    }
    return passing(menus);
  };

  let matching = items;
  let filtered = "";
  followers.push(() => {
    const values = address();
    for (const control of controls) control.value = values.get(key(control.name)) ?? "";
    for (const { menu } of menus) menu.selectedIndex = Math.max(menu.selectedIndex, 0);
    // The rows are left alone unless a filter has changed, so that the focus can go back to one.
    const filters = JSON.stringify(controls.map((control) => control.value));
    if (filters !== filtered) {
      [filtered, matching] = [filters, filter()];
      body.replaceChildren();
    }
    const wanted = matching.slice(body.rows.length, Math.max(Number(values.get(key("shown"))) || 0, PAGE));
    for (const item of wanted) body.append(row(headings, cells(item)));
    status.textContent = `${matching.length} of ${items.length} match; ${body.rows.length} shown`;
    more.hidden = body.rows.length === matching.length;
  });
  more.addEventListener("click", () => change({ [key("shown")]: String(body.rows.length + PAGE) }));
  for (const control of controls) {
    control.addEventListener("input", () => change({ [key(control.name)]: control.value, [key("shown")]: "" }));
  }
  const labels = controls.map((control) => labelled(control.name, control));
  return [make("div", { className: "controls" }, ...labels), status, table(headings, body), more];
}

/** @param {Estimate} estimate */
function track({ mean, interval }) {
  const bar = make("span", {});
  bar.style.width = `${100 * mean}%`;
  const reach = make("span", { className: "interval" });
  const [low, high] = interval ?? [0, 0];
  reach.style.left = `${100 * low}%`;
  reach.style.width = `${100 * (high - low)}%`;
  return make("div", { className: "track" }, bar, reach);
}

/** @param {string} facet */
function chart(facet) {
  const groups = [...grouped(report.entries, (entry) => entry.facets[facet] ?? [])];
  groups.sort((a, b) => b[1].length - a[1].length);
  const bars = groups.slice(0, BARS).flatMap(([value, { length }]) => {
    const mean = length / report.entries.length;
    return [make("span", {}, value), track({ mean }), make("span", {}, `${length} (${percent(mean)})`)];
  });
  const rest = groups.length > BARS ? [make("small", {}, `and ${groups.length - BARS} more`)] : [];
  const overlaps = report.entries.some((entry) => entry.facets[facet]?.length > 1);
  const note = overlaps ? [make("p", { className: "faint" }, "A case with several errors counts under each.")] : [];
  const title = make("h3", {}, `${report.noun} by ${facet}`);
  const parts = [title, make("div", { className: "bars" }, ...bars), ...rest, ...note];
  return groups.length > 0 ? [make("div", {}, ...parts)] : [];
}

/**
 * The reward is a number from 0 to 1, and the other marks are shares of the cases.
 * @param {string} mark
 * @param {Row} [own]
 */
function estimated(mark, own) {
  const estimate = own?.marks[mark];
  if (!estimate) return [];
  const shown = (/** @type {number} */ value) => (mark === "reward" ? value.toFixed(2) : percent(value));
  const interval = estimate.interval?.map(shown).join(" to ") ?? "";
  return [make("b", {}, shown(estimate.mean)), track(estimate), make("small", {}, interval)];
}

function showModels() {
  const [[, overall], ...splits] = report.tables;
  const headings = ["model", "cases", ...report.marks];
  const cells = (/** @type {Row} */ own) => report.marks.map((mark) => estimated(mark, own));
  const rows = overall.map((own) => row(headings, [[own.model], [String(own.cases)], ...cells(own)]));
  const menu = make("select", { name: "mark" }, ...report.marks.map((mark) => make("option", {}, mark)));
  const tables = make("div", {});
  const split = (/** @type {[string, Row[]]} */ [field, all]) => {
    const headings = [field, "cases", ...overall.map((own) => own.model)];
    const lines = [...grouped(all, (own) => [own.group])].map(([group, own]) => {
      const marks = overall.map(({ model }) =>
        estimated(
          menu.value,
          own.find((one) => one.model === model),
        ),
      );
      return row(headings, [[group], [String(Math.max(...own.map((one) => one.cases)))], ...marks]);
    });
    return [make("h3", {}, `${menu.value}, by ${field}`), table(headings, make("tbody", {}, ...lines))];
  };
  followers.push(() => {
    menu.selectedIndex = Math.max(report.marks.indexOf(address().get("mark") ?? ""), 0);
    tables.replaceChildren(...splits.flatMap(split));
  });
  menu.addEventListener("input", () => change({ mark: menu.value }));
  section(
    "models",
    "Models",
    make("p", { className: "faint" }, "Each figure is a mean over cases. The line under its bar is the 95% interval."),
    table(headings, make("tbody", {}, ...rows)),
    legend(MARKS),
    splits.length > 0 ? make("div", { className: "controls" }, labelled("mark for the tables below", menu)) : "",
    tables,
  );
}

function showFindings() {
  const all = list("findings", report.findings, {
    headings: ["level", "place", "finding"],
    cells: (own) => [
      [toned(own.level), make("small", {}, own.rule)],
      [own.place],
      [own.message, ...own.notes.map((note) => make("small", {}, note))],
    ],
    facets: [
      ["level", (own) => [own.level]],
      ["rule", (own) => [own.rule]],
    ],
  });
  const note = "These are what misshape lint finds in the shapes. An error fails the run, and a warning does not.";
  section("findings", "Findings", make("p", { className: "faint" }, note), ...all);
}

function showCoverage() {
  const order = [...STATES.keys()];
  const sorted = [...report.coverage].sort((a, b) => order.indexOf(a.state) - order.indexOf(b.state));
  const links = (/** @type {string[]} */ ids) => [
    ...ids.slice(0, 1).map((id) => link(id)),
    make("small", {}, ids.length > 1 ? `and ${ids.length - 1} more` : ""),
  ];
  const coverage = list("coverage", sorted, {
    headings: ["state", "shape", "constraint", "shown by"],
    cells: (own) => [
      [toned(own.state), make("small", {}, ...linked(own.why))],
      [own.shape],
      [own.rest],
      links(own.entries),
    ],
    facets: [
      ["state", (own) => [own.state]],
      ["shape", (own) => [own.shape]],
    ],
  });
  section("coverage", "Coverage", legend(STATES), ...coverage);
}

function showEntries() {
  const filled = (/** @type {Entry} */ { facets }) => Object.keys(facets).filter((name) => facets[name].length > 0);
  const names = [...new Set(report.entries.flatMap(filled))].sort();
  const values = (/** @type {string} */ name) => (/** @type {Entry} */ entry) => entry.facets[name] ?? [];
  const cell = (/** @type {Entry} */ entry) => (/** @type {string} */ name) => [toned(values(name)(entry).join(", "))];
  const first = names.filter((name) => name === "status");
  const last = names.filter((name) => name !== "status" && name !== "component");
  const all = list("cases", report.entries, {
    headings: [...first, "name", "what it is", ...last],
    cells: (entry) => [...first.map(cell(entry)), [link(entry.id)], [entry.gist], ...last.map(cell(entry))],
    details: (entry) => [...entry.blocks.map((block) => block.text), entry.repair].join(" "),
    facets: names.map((name) => [name, values(name)]),
  });
  const meanings = new Map([...FACETS].filter(([name]) => names.includes(name)));
  section("cases", report.noun, legend(meanings, String), ...all);
}

function showAnswers() {
  const all = list("answers", report.answers, {
    headings: ["outcome", "case", "model", "marks"],
    cells: (own) => [[toned(own.outcome)], [link(own.case, own.model)], [own.model], [make("small", {}, own.marks)]],
    details: (own) => [own.text, own.edits].join(" "),
    facets: [
      ["model", (own) => [own.model]],
      ["result", (own) => [own.outcome === "restored" ? "restored" : "not restored"]],
      ["outcome", (own) => [own.outcome]],
      ["suite", (own) => [own.suite]],
      ["family", (own) => entries.get(own.case)?.facets.family ?? []],
    ],
  });
  section("answers", "Answers", legend(OUTCOMES), ...all);
}

/**
 * Where it wraps, the rest hangs further in than its start.
 * @param {string} text
 */
function codeLine(text) {
  const [lead = "", indent = "", sign = ""] = text.match(/^( *)([-+] )?/) ?? [];
  const className = `line ${{ "+ ": "good", "- ": "bad" }[sign] ?? ""}`;
  const line = make("span", { className }, make("span", { className: "lead" }, lead), `${text.slice(lead.length)}\n`);
  line.style.setProperty("--hang", `${Math.min(indent.length, 8) + 2}ch`);
  return line;
}

/**
 * @param {string} title
 * @param {string} text
 * @param {"h3" | "h4"} level
 */
function block(title, text, level = "h3") {
  const pre = make("pre", {});
  for (const line of text.split("\n")) pre.append(codeLine(line));
  return make("div", {}, make(level, {}, title), pre);
}

/**
 * @param {Answer} answer
 * @param {string} [repair]
 */
function answered({ model, outcome, marks, text, edits }, repair) {
  const sides = make("div", { className: "sides" });
  if (edits !== undefined) sides.append(block("What it deleted and added", edits || "nothing", "h4"));
  if (edits !== undefined && repair && outcome !== "restored") sides.append(block("The right repair", repair, "h4"));
  const heading = make("h3", {}, `${model}: `, toned(outcome), " ", make("small", {}, marks));
  const className = model === address().get("model") ? "chosen" : "";
  return make("article", { className }, heading, sides, ...(text ? [block("What it answered", text, "h4")] : []));
}

/** @param {string} id */
function detail(id) {
  const [entry, answers] = [entries.get(id), report.answers.filter((answer) => answer.case === id)];
  if (!entry && answers.length === 0) return [make("p", {}, "Not found: this page has nothing of that name.")];
  return [
    ...(entry?.blocks ?? []).map(({ title, text }) => block(title, text)),
    ...(entry?.repair ? [block("Repair", entry.repair)] : []),
    ...answers.map((answer) => answered(answer, entry?.repair)),
  ];
}

function followCase() {
  const id = address().get("case");
  if (id === null) return dialog.close();
  find("#opened").textContent = id;
  find("#detail").replaceChildren(...detail(id));
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  dialog.querySelector(".chosen")?.scrollIntoView();
}

function closeCase() {
  if (dialog.open || !address().has("case")) return;
  if (history.state?.isOpenedHere) history.back();
  else change({ case: "", model: "" });
}

if (report.tables.length > 0) showModels();
const charts = report.charts.flatMap(chart);
if (charts.length > 0) section("mix", "Mix", make("div", { className: "charts" }, ...charts));
if (report.answers.length > 0) showAnswers();
if (report.findings.length > 0) showFindings();
if (report.entries.length > 0) showEntries();
if (report.coverage.length > 0) showCoverage();
followers.push(followCase);
dialog.addEventListener("close", closeCase);
addEventListener("popstate", follow);
follow();

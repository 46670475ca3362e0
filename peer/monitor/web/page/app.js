// Asks the server twice a second and redraws. What federates supply is only ever set as text.
import { brief, colour, drawMap, drawMatrix, drawTimeline } from "./charts.js";

const $ = id => document.getElementById(id);
const minute = 60_000;
let federation, history = new Map(), page = 0, describeCell;

// Whole numbers too large for a double stay as they were written.
const exactly = (_, value, context) => Number.isInteger(value) && !Number.isSafeInteger(value) ? context?.source ?? value : value;

async function ask(what, query = {}, reviver) {
  const response = await fetch(`api/${what}?${new URLSearchParams(query)}`), text = await response.text();
  if (!response.ok) throw new Error(text);
  return JSON.parse(text, reviver);
}

// Elements are kept from one drawing to the next, so that a selection or an open menu survives.
function fill(parent, tag, items, draw) {
  while (parent.children.length > items.length) parent.lastChild.remove();
  items.forEach((item, i) => draw(parent.children[i] ?? parent.appendChild(document.createElement(tag)), item));
}

function write(element, value) {
  const text = String(value ?? "–");
  if (element.textContent !== text) element.textContent = text;
}

function offer(select, choices, chosen) {
  fill(select, "option", choices, (option, [value, label]) => { option.value = value; write(option, label); });
  if (select.value !== chosen) select.value = chosen;
  select.hidden = choices.length === 0;
}

function showFederate(row, f) {
  const roles = ["steward", "proxy", "regulating", "constrained", "silent"].filter(role => f[role]), rate = f.per_second;
  row.style.setProperty("--own", colour(f.handle));
  row.className = f.silent ? "long" : "";
  fill(row, "td", [f.name, roles.join(", "), f.addr, f.time, f.requested, f.lookahead, f.galt,
    brief(rate.sent), brief(rate.received), brief(rate.bytes_sent), `${(100 * rate.loss).toFixed(1)}%`, f.counters.repairs], write);
}

async function showSurvey() {
  const survey = await ask("survey", {}, exactly), all = survey.federations, now = Date.parse(survey.at);
  const chosen = all.find(f => f.execution === $("federation").value) ?? all[0];
  if (chosen?.execution !== federation?.execution) [history, page] = [new Map(), 0];
  federation = chosen;
  offer($("federation"), all.map(f => [f.execution, f.name]), chosen?.execution);
  document.querySelector("main").hidden = !chosen;
  const place = `domain ${survey.domain} on ${survey.interface}`;
  write($("notice"), [...survey.warnings, ...chosen ? [] : [`No federation is running in ${place}. "meshrti doctor" looks for the cause.`]].join("\n"));
  write($("summary"), chosen ? `${chosen.federates.length} federates · ${chosen.time_type}${chosen.paused ? " · PAUSED" : ""} · ${place}` : "");
  if (!chosen) return;
  fill($("federates"), "tr", chosen.federates, showFederate);
  fill($("holdups"), "li", chosen.holdups.length ? chosen.holdups : [{ text: "Nobody." }], (item, holdup) => {
    write(item, holdup.text);
    item.className = holdup.seconds >= 1 ? "long" : "";
  });
  history = new Map(chosen.federates.map(f => [f.handle,
    [...history.get(f.handle) ?? [], ...f.time === null ? [] : [[now, Number(f.time)]]].filter(([at]) => now - at < minute)]));
  drawTimeline($("timeline"), history, now);
  describeCell = drawMatrix($("matrix"), chosen.federates);
}

async function showRegions() {
  const map = await ask("regions", { execution: federation.execution, x: $("x").value, y: $("y").value });
  for (const axis of ["x", "y"]) offer($(axis), map.dimensions.map(name => [name, name]), map[axis]);
  write($("regions"), map.total ? `${map.total}; subscriptions are outlined` : "none");
  drawMap($("map"), map.boxes);
}

async function showObjects() {
  const filter = $("filter").value, asked = page;
  const list = await ask("objects", { execution: federation.execution, filter, page }, exactly);
  if (filter !== $("filter").value || asked !== page) return;
  page = list.page;
  write($("count"), `${list.matching} of ${list.total}, page ${page + 1} of ${list.pages}${list.missed ? ` · ${list.missed} messages missed` : ""}`);
  fill($("objects"), "tr", list.objects, (row, o) => fill(row, "td", [o.name, o.class, o.owners.join(", ") || "none",
    Object.entries(o.values ?? {}).map(([name, value]) => `${name} = ${JSON.stringify(value)}`).join("\n") || null], write));
}

// A federation that is ending cannot answer, and the next survey says so.
const tryShowing = (show, where) => async () => federation && show().catch(error => write($(where), error.message));
const objects = tryShowing(showObjects, "count"), regions = tryShowing(showRegions, "regions");

async function repeat(show, pause) {
  for (;;) {
    if (!document.hidden) await show();
    await new Promise(resolve => setTimeout(resolve, pause));
  }
}

const turnTo = number => { page = Math.max(number, 0); objects(); };
$("filter").oninput = () => turnTo(0);
$("back").onclick = () => turnTo(page - 1);
$("forth").onclick = () => turnTo(page + 1);
$("x").onchange = $("y").onchange = regions;
$("matrix").onmousemove = $("matrix").onmouseleave = event => write($("cell"), describeCell?.(event.offsetX, event.offsetY) ?? "bytes/s from row to column");

repeat(() => showSurvey().catch(() => write($("notice"), "meshrti web has stopped. This is the last that it showed.")), 500);
repeat(regions, 500);
repeat(objects, 1000);

import { element, whole } from "./format.js";
import { drawGraph } from "./graph.js";
import { extendPlots } from "./plots.js";
import { fillTables } from "./tables.js";

const GAP_MILLIS = 2000;
const byId = (id) => document.getElementById(id);
let previous = null;

function show(mesh) {
  const all = (list) => mesh.nodes.flatMap((node) => node[list]);
  document.title = `Dunlin: ${mesh.mesh}`;
  byId("mesh").textContent = mesh.mesh;
  const totals = {
    nodes: mesh.nodes.length,
    links: Math.ceil(all("links").filter((it) => it.up).length / 2),
    topics: new Set(all("topics").map((it) => it.topic)).size,
    "messages waiting": all("backlogs").reduce((total, it) => total + it.messages - it.carried, 0),
  };
  byId("totals").replaceChildren(
    ...Object.entries(totals).map(([name, total]) => element("div", [element("dt", name), element("dd", whole(total))])),
  );
  const findings = [...mesh.findings.map((it) => it.sentence), ...mesh.silent.map((it) => `${it} is linked, but did not answer`)];
  byId("findings").replaceChildren(...findings.map((it) => element("li", it)));
  fillTables(mesh);
  extendPlots(mesh, previous);
  drawGraph(mesh);
  previous = mesh;
}

async function refresh() {
  const state = byId("state");
  try {
    // With no credentials in the address, which fetch would refuse.
    const response = await fetch(new URL("status.json", location.origin + location.pathname));
    if (!response.ok) throw new Error(await response.text());
    const mesh = await response.json();
    if (mesh.nodes[0].uptime_millis !== previous?.nodes[0].uptime_millis) show(mesh);
    state.textContent = `Live, from ${mesh.nodes[0].name}`;
    state.className = "";
  } catch (failure) {
    state.textContent = `Not live: ${failure.message}`;
    state.className = "lost";
  }
}

// A page that nobody is looking at costs the mesh nothing.
for (;;) {
  if (!document.hidden) await refresh();
  await new Promise((resume) => setTimeout(resume, GAP_MILLIS));
}

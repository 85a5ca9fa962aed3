import { colour, percent } from "./format.js";

/** Past this many, labels on links would hide the links. */
const MOST_LABELLED = 40;

const quality = (link) => (!link.up ? "down" : link.loss < 0.05 ? "good" : link.loss < 0.2 ? "fair" : "poor");

const backed = { "text-background-color": colour("card"), "text-background-opacity": 1, "text-background-padding": 2 };

const graph = cytoscape({
  container: document.getElementById("graph"),
  maxZoom: 1.3,
  userZoomingEnabled: false,
  style: [
    {
      selector: "node",
      style: {
        label: "data(name)", width: 18, height: 18, "background-color": colour("accent"), color: colour("ink"),
        "font-size": 12, "text-valign": "bottom", "text-margin-y": 5, "text-max-width": 140, "text-wrap": "ellipsis", ...backed,
      },
    },
    { selector: "node[?keeper]", style: { shape: "round-rectangle" } },
    { selector: "node[?silent]", style: { "background-color": colour("down") } },
    { selector: "edge", style: { label: "data(label)", width: 3, "font-size": 10, color: colour("faint"), ...backed } },
    ...["good", "fair", "poor", "down"].map((it) => ({ selector: `edge[quality="${it}"]`, style: { "line-color": colour(it) } })),
    { selector: 'edge[quality="down"]', style: { "line-style": "dashed", width: 2 } },
  ],
});

/** One edge for each pair of nodes: its best link, as the less hopeful end sees it. */
function elementsOf(mesh) {
  const nodes = new Map(mesh.nodes.map((it) => [it.id, { id: it.id, name: it.name, keeper: it.keeper, silent: false }]));
  const names = new Set(mesh.nodes.map((it) => it.name));
  const edges = new Map();
  for (const node of mesh.nodes) {
    for (const link of node.links.toSorted((a, b) => b.up - a.up)) {
      if (!nodes.has(link.id) && !link.up && names.has(link.name)) continue; // It has restarted.
      if (!nodes.has(link.id)) nodes.set(link.id, { id: link.id, name: link.name, keeper: false, silent: true });
      const id = [node.id, link.id].sort().join("-");
      const known = edges.get(id);
      const loss = Math.max(link.inbound_loss, link.outbound_loss);
      if (!known) edges.set(id, { id, source: node.id, target: link.id, up: link.up, loss });
      else if (known.source !== node.id && link.up) known.loss = Math.max(known.loss, loss);
    }
  }
  const labelled = (edge) => edge.up && edge.loss >= 0.05 && edges.size <= MOST_LABELLED;
  return [
    ...nodes.values(),
    ...[...edges.values()].map((it) => ({ ...it, quality: quality(it), label: labelled(it) ? percent(it.loss) : "" })),
  ];
}

/** Nodes stay where they are until the mesh changes shape. */
export function drawGraph(mesh) {
  const wanted = elementsOf(mesh);
  const ids = new Set(wanted.map((it) => it.id));
  let reshaped = graph.elements().filter((it) => !ids.has(it.id())).remove().nonempty();
  for (const data of wanted) {
    const known = graph.getElementById(data.id);
    if (known.empty()) {
      graph.add({ data });
      reshaped = true;
    } else {
      known.data(data);
    }
  }
  if (reshaped) {
    graph.resize();
    graph.layout({ name: "circle" }).run();
    graph.layout({ name: "cose", animate: false, padding: 24, idealEdgeLength: 90, nodeRepulsion: 40000, gravity: 0.3 }).run();
  }
}

addEventListener("resize", () => graph.resize().fit(undefined, 24));

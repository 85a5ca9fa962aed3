import { brief, colour, millis, size } from "./format.js";

const HEIGHT = 112;
const MOST_POINTS = 300;

function plot(id, format, lines) {
  const box = document.getElementById(id);
  const axis = { stroke: colour("faint"), font: "11px system-ui, sans-serif", grid: { stroke: colour("rule"), width: 1 }, ticks: { show: false } };
  const clock = (seconds) => new Date(1000 * seconds).toLocaleTimeString("en-GB");
  const data = [[], ...lines.map(() => [])];
  const chart = new uPlot(
    {
      width: box.clientWidth,
      height: HEIGHT,
      cursor: { show: false },
      legend: { show: lines.length > 1 },
      scales: { y: { range: (_, least, most) => [0, 1.15 * most || 1] } },
      axes: [
        { ...axis, size: 26, space: 110, values: (_, ticks) => ticks.map(clock) },
        { ...axis, size: 66, space: 24, values: (_, ticks) => ticks.map(format) },
      ],
      series: [{}, ...lines.map(([label, shade]) => ({ label, stroke: colour(shade), width: 2, points: { show: false } }))],
    },
    data,
    box,
  );
  new ResizeObserver(() => chart.setSize({ width: box.clientWidth, height: HEIGHT })).observe(box);
  return (...values) => {
    [Date.now() / 1000, ...values].forEach((value, i) => {
      data[i].push(value);
      if (data[i].length > MOST_POINTS) data[i].shift();
    });
    chart.setData(data);
  };
}

const addMessages = plot("messages", brief, [["published", "accent"], ["delivered", "good"]]);
const addTraffic = plot("traffic", (kilobytes) => size(1024 * kilobytes), [["sent", "accent"]]);
const addLatency = plot("latency", millis, [["median", "accent"], ["worst", "poor"]]);

const counter = (name) => (node) => node.counters.find((it) => it.name === name)?.total ?? 0;
const sum = (items, value) => items.reduce((total, it) => total + value(it), 0);

/** Totals over lists fall when an item leaves them, so each item's growth is taken alone. */
const growth = (list, key, value) => (now, before) => {
  const earlier = new Map(before[list].map((it) => [key(it), value(it)]));
  return sum(now[list], (it) => Math.max(0, value(it) - (earlier.get(key(it)) ?? value(it))));
};
const change = (value) => (now, before) => value(now) - value(before);
const published = growth("topics", (it) => it.priority + it.topic, (it) => it.messages);
const queued = growth("backlogs", (it) => it.name, (it) => (it.pattern ? 0 : it.messages + it.finished + it.handed_over));
const read = growth("subscriptions", (it) => it.pattern + it.selector, (it) => it.messages);
const consumed = growth("consumers", (it) => it.name + it.selector, (it) => it.messages);

/** Each node's rate goes by its own clock. */
function rate(mesh, previous, ...measures) {
  const earlier = new Map(previous.nodes.map((it) => [it.id, it]));
  return sum(mesh.nodes, (now) => {
    const before = earlier.get(now.id);
    const seconds = before ? (now.uptime_millis - before.uptime_millis) / 1000 : 0;
    return seconds > 0 ? sum(measures, (measure) => measure(now, before)) / seconds : 0;
  });
}

export function extendPlots(mesh, previous) {
  const trips = mesh.nodes.flatMap((it) => it.links).filter((it) => it.up).map((it) => it.round_trip_micros / 1000);
  trips.sort((a, b) => a - b);
  addLatency(trips[trips.length >> 1] ?? null, trips.at(-1) ?? null);
  if (previous) {
    addMessages(rate(mesh, previous, published, queued), rate(mesh, previous, read, consumed));
    addTraffic(rate(mesh, previous, change(counter("bytes_sent"))) / 1024);
  }
}

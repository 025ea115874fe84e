import dagre from "@dagrejs/dagre";
import { randomUUID } from "node:crypto";
import style from "./page.css";

interface Node {
  id: string;
  name: string;
  kind: string;
  path: string | null;
  missing: boolean;
}

export interface Graph {
  nodes: Node[];
  edges: { from: string; to: string }[];
}

interface Point {
  x: number;
  y: number;
}

interface Box extends Point {
  width: number;
  height: number;
}

const BOX_HEIGHT = 36;
const CHARACTER_WIDTH = 7.3;
const MARGIN = 12;

const SCRIPT = `
  const editor = acquireVsCodeApi();
  for (const node of document.querySelectorAll(".node")) {
    const { index } = node.dataset;
    const light = (on) => () => {
      for (const edge of document.querySelectorAll(".edge.at-" + index)) edge.classList.toggle("lit", on);
    };
    node.onmouseenter = node.onfocus = light(true);
    node.onmouseleave = node.onblur = light(false);
    node.onclick = () => editor.postMessage(Number(index));
    node.onkeydown = ({ key }) => key === "Enter" && node.onclick();
  }
  const [view, drawing] = [document.querySelector("main"), document.querySelector("#drawing")];
  const { width, height } = drawing.viewBox.baseVal;
  let scale = 1;
  const zoom = (next) => {
    const [x, y] = [view.clientWidth / 2, view.clientHeight / 2];
    const centre = [(view.scrollLeft + x) / scale, (view.scrollTop + y) / scale];
    scale = Math.min(Math.max(next, 0.05), 3);
    drawing.setAttribute("width", width * scale);
    view.scrollTo(centre[0] * scale - x, centre[1] * scale - y);
  };
  const fit = () => Math.min((view.clientWidth - 20) / width, (view.clientHeight - 20) / height, 1);
  const scales = { out: () => scale / 1.25, in: () => scale * 1.25, fit, actual: () => 1 };
  for (const [id, next] of Object.entries(scales)) document.getElementById(id).onclick = () => zoom(next());
  view.addEventListener("wheel", (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoom(scale * (event.deltaY > 0 ? 0.9 : 1.1));
  }, { passive: false });
  // Small enough to fit, as long as the names can be read.
  zoom(Math.max(fit(), 0.9));
  drawing.querySelector(".node.hub")?.scrollIntoView({ block: "center", inline: "center" });`;

/** The graph as a page that loads nothing, with each resource to the left of what it uses. */
export function drawPage(graph: Graph, focus?: string): string {
  const indexes = new Map(graph.nodes.map(({ id }, index) => [id, index]));
  const edges = graph.edges.flatMap((edge) => {
    const [from, to] = [indexes.get(edge.from), indexes.get(edge.to)];
    return from === undefined || to === undefined || from === to ? [] : [{ from, to }];
  });
  const layout = new dagre.graphlib.Graph();
  layout.setGraph({ rankdir: "LR", nodesep: 8, edgesep: 2, ranksep: 56 });
  const entries = graph.nodes.map((node, index) => ({
    node,
    index,
    degree: edges.filter(({ from, to }) => from === index || to === index).length,
  }));
  const joined = entries.filter(({ degree }) => degree > 0);
  const alone = entries.filter(({ degree }) => degree === 0);
  // The page opens on the file in focus, or on the skill that it is part of, which nothing uses.
  const isUnused = (index: number) => edges.every(({ to }) => to !== index);
  const own =
    joined.find(({ node }) => node.path === focus) ?? joined.find(({ index }) => isUnused(index));
  const hub = (focus ? own : undefined) ?? [...joined].sort((a, b) => b.degree - a.degree)[0];
  for (const { node, index } of joined) {
    layout.setNode(String(index), { width: widthOf(node), height: BOX_HEIGHT });
  }
  for (const { from, to } of edges) {
    layout.setEdge(String(from), String(to), {});
  }
  dagre.layout(layout);

  const boxOf = (index: number) => layout.node(String(index)) as Box;
  const drawEdge = ({ from, to }: { from: number; to: number }) => {
    const { points } = layout.edge(String(from), String(to)) as { points: Point[] };
    return `<path class="edge at-${from} at-${to}" d="${curve(boxOf(from), boxOf(to), points)}"/>`;
  };
  const { width, height } = hub ? (layout.graph() as Box) : { width: 1, height: 1 };
  const nonce = randomUUID();
  return `<!doctype html>
    <html lang="en">
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'">
    <style nonce="${nonce}">${style}</style>
    <header>
      <button id="out" aria-label="Zoom out">−</button>
      <button id="in" aria-label="Zoom in">+</button>
      <button id="fit">Fit</button>
      <button id="actual">100%</button>
      <span>Arrows point to what a file uses. Hover to trace; click to open.</span>
    </header>
    <main>
    <svg id="drawing" width="${width}" viewBox="0 0 ${width} ${height}">
      <marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="7" markerHeight="7" markerUnits="userSpaceOnUse" orient="auto"><path d="M0 0L8 4L0 8z"/></marker>
      ${edges.map(drawEdge).join("")}
      ${joined.map(({ node, index }) => drawNode(node, index, boxOf(index), index === hub?.index)).join("")}
    </svg>
    ${alone.length > 0 ? "<p>Without arrows</p>" : ""}
    ${alone.map(({ node, index }) => drawAlone(node, index)).join("")}
    </main>
    <script nonce="${nonce}">${SCRIPT}</script>`;
}

function widthOf({ name, kind }: Node): number {
  return Math.max(name.length, kind.length) * CHARACTER_WIDTH + 2 * MARGIN;
}

/** Such boxes flow like words. In the drawing they would make one long column. */
function drawAlone(node: Node, index: number): string {
  const [width, height] = [widthOf(node), BOX_HEIGHT];
  const box = drawNode(node, index, { x: width / 2, y: height / 2, width, height }, false);
  return `<svg width="${width}" height="${height}">${box}</svg>`;
}

function drawNode(node: Node, index: number, { x, y, width, height }: Box, isHub: boolean): string {
  return `<g class="node ${node.missing ? "missing" : ""} ${isHub ? "hub" : ""}" data-kind="${escape(node.kind)}" data-index="${index}"
      role="link" tabindex="0" transform="translate(${x - width / 2} ${y - height / 2})">
    <title>${escape(node.path ?? node.name)}</title>
    <rect width="${width}" height="${height}" rx="4"/>
    <text class="kind" x="${MARGIN}" y="13">${escape(node.kind)}</text>
    <text x="${MARGIN}" y="28">${escape(node.name)}</text>
  </g>`;
}

/** From side to side, by way of the gaps that the layout left in the columns between. */
function curve(from: Box, to: Box, route: Point[]): string {
  const side = from.x < to.x ? 1 : -1;
  const start = { x: from.x + (side * from.width) / 2, y: from.y };
  const end = { x: to.x - (side * to.width) / 2, y: to.y };
  const gaps = route.length > 3 ? route.slice(1, -1) : [];
  let [path, last] = [`M${start.x} ${start.y}`, start];
  for (const next of [...gaps, end]) {
    const middle = (last.x + next.x) / 2;
    path += `C${middle} ${last.y} ${middle} ${next.y} ${next.x} ${next.y}`;
    last = next;
  }
  return path;
}

function escape(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

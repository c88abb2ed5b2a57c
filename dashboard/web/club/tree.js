// The moves of an analysis, with their variations.

/** @import { Class, Colour, Judgement, Step, Transcript } from "../types.js" */

import { numbered, START } from "../board/fen.js";

/**
 * A position. Its first child is the main line, and the others are variations.
 * @typedef {object} Node
 * @property {string} fen
 * @property {Step} [step] the move that led here
 * @property {Node} [parent]
 * @property {Node[]} children
 * @property {Judgement} [judgement] of that move
 */

/**
 * @typedef {object} Tree
 * @property {string} white
 * @property {string} black
 * @property {Node} root
 * @property {Node} current
 * @property {Colour} facing
 * @property {number} [review] the id of the one that is shown with it
 */

/**
 * How moves are written out.
 * @template Text
 * @typedef {{ move: (node: Node, text: string) => Text, variation: (moves: Text[]) => Text }} MoveWriter
 */

/** @type {Record<Class, string>} */
export const SIGNS = { best: "", good: "", inaccuracy: "?!", mistake: "?", blunder: "??" };

/**
 * @param {Partial<Transcript>} game
 * @param {Colour} [facing]
 * @returns {Tree}
 */
export function createTree(
  { white = "", black = "", start = START, moves = [] },
  facing = "white",
) {
  /** @type {Node} */
  const root = { fen: start, children: [] };
  moves.reduce(addMove, root);
  return { white, black, root, current: root, facing };
}

/**
 * @param {Node} parent
 * @param {Step} step
 * @returns {Node} where that move leads, which is new unless it has been played there before
 */
export function addMove(parent, step) {
  const known = parent.children.find((child) => child.step?.uci === step.uci);
  const child = known ?? { fen: step.fen, step, parent, children: [] };
  if (!known) {
    parent.children.push(child);
  }
  return child;
}

/**
 * @param {Node} node
 * @returns {Node[]} from the first move to it
 */
export function pathTo(node) {
  const path = [];
  for (let at = node; at.parent; at = at.parent) {
    path.push(at);
  }
  return path.reverse();
}

/**
 * @param {Node} node
 * @returns {Node} where its line ends
 */
export function endOf(node) {
  let at = node;
  while (at.children[0]) {
    at = at.children[0];
  }
  return at;
}

/**
 * @param {Tree} tree
 * @param {Node} node
 * @returns {{ start: string, moves: string[] }} the way to it, as the server takes it
 */
export function lineTo({ root }, node) {
  return { start: root.fen, moves: pathTo(node).map(({ step }) => step?.uci ?? "") };
}

/**
 * Makes the way to `node` the main line.
 * @param {Node} node
 * @returns {void}
 */
export function promote(node) {
  for (const each of pathTo(node)) {
    const siblings = each.parent?.children ?? [];
    siblings.unshift(...siblings.splice(siblings.indexOf(each), 1));
  }
}

/**
 * @param {Node} node
 * @param {boolean} [followsOn]
 * @returns {string} such as `12… Nf6?!`
 */
export function nameOf({ parent, step, judgement }, followsOn) {
  const sign = judgement ? SIGNS[judgement.class] : "";
  return parent && step ? numbered(parent.fen, step.san + sign, followsOn) : "Start";
}

/**
 * @template Text
 * @param {Node | undefined} first
 * @param {MoveWriter<Text>} writer
 * @returns {Text[]} the line that begins with that move, and its variations in their places
 */
export function write(first, writer) {
  const written = [];
  let followsOn = false;
  for (let node = first; node; node = node.children[0]) {
    const [main, ...others] = node.parent?.children ?? [];
    const variations =
      main === node ? others.map((other) => writer.variation(write(other, writer))) : [];
    written.push(writer.move(node, nameOf(node, followsOn)), ...variations);
    followsOn = variations.length === 0;
  }
  return written;
}

/**
 * @param {Tree} tree
 * @returns {string}
 */
export function pgnOf({ white, black, root }) {
  const start = root.fen === START ? {} : { SetUp: "1", FEN: root.fen };
  const unknown = { Event: "Analysis", Site: "?", Date: "????.??.??", Round: "-" };
  const tags = { ...unknown, White: white || "?", Black: black || "?", Result: "*", ...start };
  const header = Object.entries(tags).map(
    ([name, value]) => `[${name} "${value.replace(/["\\]/g, "\\$&").replace(/\s/g, " ")}"]\n`,
  );
  const moves = write(root.children[0], {
    move: (_, text) => text.replace("…", "..."),
    variation: (inner) => `(${inner.join(" ")})`,
  });
  return `${header.join("")}\n${`${[...moves, "*"].join(" ")} `.replace(/(.{1,79}) /g, "$1\n")}`;
}

/**
 * @param {Tree} tree
 * @returns {object} it as plain data, which `unpack` reads
 */
export function pack({ root, current, ...about }) {
  const nodes = [root];
  const moves = /** @type {object[]} */ ([]);
  for (const [parent, { children }] of nodes.entries()) {
    nodes.push(...children);
    moves.push(...children.map(({ step, judgement }) => ({ parent, step, judgement })));
  }
  return { ...about, start: root.fen, moves, current: nodes.indexOf(current) };
}

/**
 * @param {any} packed null gives an empty tree
 * @returns {Tree}
 */
export function unpack(packed) {
  const { start, moves = [], current = 0, ...about } = packed ?? {};
  const tree = createTree({ start });
  const nodes = [tree.root];
  for (const { parent, step, judgement } of moves) {
    nodes.push(Object.assign(addMove(nodes[parent], step), { judgement }));
  }
  return { ...tree, ...about, current: nodes[current] };
}

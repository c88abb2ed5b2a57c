// The moves of an analysis, with their variations.

/** @import { Colour, Judgement, Step, Transcript } from "../types.js" */

import { START } from "../board/fen.js";

/**
 * A position. Its first child is the main line, and the others are variations.
 * @typedef {object} Node
 * @property {string} fen
 * @property {Step} [step] the move that led here
 * @property {Node} [parent]
 * @property {Node[]} children
 * @property {Judgement} [judgement] of that move
 * @property {string} [introduction] the comment before that move
 * @property {string} [comment] the comment after it
 * @property {number[]} [glyphs] its numeric annotation glyphs
 * @property {string} [result] if the rules end the game here
 */

/**
 * @typedef {object} Tree
 * @property {string} white
 * @property {string} black
 * @property {string[][]} [tags] the names and values that its PGN had
 * @property {string | null} [result]
 * @property {Node} root
 * @property {Node} current
 * @property {Colour} facing
 * @property {number} [review] the id of the one that is shown with it
 */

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
 * @param {Node | undefined} first
 * @returns {{ node: Node, alternatives: Node[] }[]} the line that begins with that move
 */
export function lineFrom(first) {
  const line = [];
  for (let node = first; node; node = node.children[0]) {
    const [main, ...others] = node.parent?.children ?? [];
    line.push({ node, alternatives: main === node ? others : [] });
  }
  return line;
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
    moves.push(...children.map(({ fen, children, ...own }) => ({ ...own, parent })));
  }
  return {
    ...about,
    start: root.fen,
    comment: root.comment,
    moves,
    current: nodes.indexOf(current),
  };
}

/**
 * @param {any} packed or a game as the server reads it from a PGN; null gives an empty tree
 * @returns {Tree}
 */
export function unpack(packed) {
  const { start, comment, moves = [], current = 0, ...about } = packed ?? {};
  const tree = createTree({ start });
  const nodes = [Object.assign(tree.root, { comment })];
  for (const { parent, step, ...notes } of moves) {
    const node = addMove(nodes[parent], step);
    // A variation may begin with a move that is there already.
    const glyphs = [...(node.glyphs ?? []), ...(notes.glyphs ?? [])];
    const comment = [node.comment, notes.comment].join(" ").trim();
    const introduction = [node.introduction, notes.introduction].join(" ").trim();
    nodes.push(Object.assign(node, notes, { glyphs, comment, introduction }));
  }
  return { ...tree, ...about, current: nodes[current] };
}

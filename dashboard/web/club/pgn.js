// An analysis as PGN, and back. The server reads PGN, since only it knows the rules.

/** @import { Node, Tree } from "./tree.js" */

import { MAX_FILE_BYTES, send } from "../api.js";
import { numbered, START, sideToMoveOf } from "../board/fen.js";
import { SIGNS } from "../review/judgements.js";
import { endOf, lineFrom, unpack } from "./tree.js";

/** These are the glyphs 1 to 6. */
const MOVE_SIGNS = ["", "!", "?", "!!", "??", "!?", "?!"];
/** @type {Record<number, string>} */
const POSITION_SIGNS = { 10: "=", 13: "∞", 14: "⩲", 15: "⩱", 16: "±", 17: "∓", 18: "+−", 19: "−+" };
const RESULTS = ["1-0", "0-1", "1/2-1/2"];

/**
 * @param {Blob} file
 * @returns {Promise<{ games: Tree[], remarks: string[] }>} the remarks say what was left out
 */
export async function readPgn(file) {
  /** @type {{ games: { tags: string[][] }[], faults: string[], has_more: boolean }} */
  const { games, faults, has_more } = await send("POST", "club/pgn", file.slice(0, MAX_FILE_BYTES));
  const trees = games.map((game) => {
    const { White = "", Black = "" } = Object.fromEntries(game.tags);
    return unpack({
      ...game,
      white: White,
      black: Black,
      facing: Black === "You" ? "black" : "white",
    });
  });
  const isCut = has_more || file.size > MAX_FILE_BYTES;
  const remarks = [
    ...(isCut ? [`Only the first ${games.length} games were read.`] : []),
    ...faults.map((fault) => `Not all could be read of ${fault}.`),
  ];
  return { games: trees, remarks };
}

/**
 * @param {Node} node
 * @returns {string} the signs after its move: the annotator's, or else the engine's
 */
export function signsOf({ glyphs = [], judgement }) {
  const own = glyphs.map((glyph) => MOVE_SIGNS[glyph] ?? "").join("");
  const others = glyphs.map((glyph) => (POSITION_SIGNS[glyph] ? ` ${POSITION_SIGNS[glyph]}` : ""));
  return (own || (judgement ? SIGNS[judgement.class] : "")) + others.join("");
}

/**
 * @param {Tree} tree
 * @returns {string}
 */
export function writePgn(tree) {
  const { white, black, root, tags = [] } = tree;
  const result = resultOf(tree);
  const all = new Map([
    ["Event", "Analysis"],
    ["Site", "?"],
    ["Date", "????.??.??"],
    ["Round", "-"],
    ["White", white || "?"],
    ["Black", black || "?"],
    ["Result", result],
  ]);
  const start =
    root.fen === START
      ? []
      : [
          ["SetUp", "1"],
          ["FEN", root.fen],
        ];
  for (const [name, value] of [...start, ...tags, ["Result", result]]) {
    all.set(name, value);
  }
  const header = [...all].map(
    ([name, value]) => `[${name} "${value.replace(/["\\]/g, "\\$&").replace(/\s/g, " ")}"]\n`,
  );
  const words = [...braced(root.comment), ...movetext(root.children[0]), result];
  return `${header.join("")}\n${`${words.join(" ")} `.replace(/(.{1,79}) /g, "$1\n")}`;
}

/**
 * @param {Tree} tree
 * @returns {string} what the rules say at the end of the main line, or else what its PGN said
 */
function resultOf({ root, result, tags = [] }) {
  const end = endOf(root);
  const mate = end.step?.san.endsWith("#") && (sideToMoveOf(end.fen) === "white" ? "0-1" : "1-0");
  const known = [mate, end.result, result, Object.fromEntries(tags).Result];
  const written = known.map((each) => String(each).replaceAll("½", "1/2"));
  return written.find((each) => RESULTS.includes(each)) ?? "*";
}

/**
 * @param {Node | undefined} first
 * @returns {string[]}
 */
function movetext(first) {
  let followsOn = false;
  return lineFrom(first).flatMap(({ node, alternatives }) => {
    const { parent, step, introduction, comment, glyphs = [], judgement } = node;
    const isAnnotated = glyphs.some((glyph) => MOVE_SIGNS[glyph]);
    const sign = judgement?.isReviewed && !isAnnotated ? SIGNS[judgement.class] : "";
    const move = numbered(parent?.fen ?? "", step?.san + sign, followsOn && !introduction);
    const asides = [
      ...braced(comment),
      ...alternatives.map((other) => `(${movetext(other).join(" ")})`),
    ];
    followsOn = asides.length === 0;
    const marks = glyphs.map((glyph) => `$${glyph}`);
    return [...braced(introduction), move.replace("…", "..."), ...marks, ...asides];
  });
}

/**
 * @param {string | undefined} comment
 * @returns {string[]} a comment cannot hold a closing brace, so its braces become brackets
 */
function braced(comment) {
  const text = comment?.trim().replace(/\s+/g, " ").replaceAll("{", "(").replaceAll("}", ")");
  return text ? [`{${text}}`] : [];
}

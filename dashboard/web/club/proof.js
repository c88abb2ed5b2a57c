// Asking the solver for a mate.

/** @import { Proof } from "../types.js" */
/** @import { Node, Tree } from "./tree.js" */

import { send } from "../api.js";
import { numbered, sideToMoveOf } from "../board/fen.js";
import { h } from "../dom.js";
import { card } from "../parts/card.js";
import { field, form, solverSeconds } from "../parts/forms.js";
import { addMove, lineTo } from "./tree.js";

/**
 * @param {() => Tree} currentTree
 * @param {() => void} onGrowth called when a mate has been added to the tree
 * @returns {HTMLElement}
 */
export function proofCard(currentTree, onGrowth) {
  const seconds = solverSeconds();
  const verdict = h("p", { role: "status", hidden: true });
  const prove = form([field("At most", seconds)], "Prove mate", async () => {
    const tree = currentTree();
    const from = tree.current;
    verdict.hidden = true;
    /** @type {Proof} */
    const proof = await send("POST", "club/proof", {
      ...lineTo(tree, from),
      seconds: Number(seconds.value),
    });
    proof.line.reduce((node, step) => addMove(node, step), from);
    onGrowth();
    verdict.textContent = sentence(proof, from);
    verdict.hidden = false;
  });
  return card(
    "Mate",
    { about: "A proof for the side to move, against every defence." },
    prove,
    verdict,
  );
}

/**
 * @param {Proof} proof
 * @param {Node} from
 * @returns {string}
 */
function sentence({ result, plies, shortest }, from) {
  const side = sideToMoveOf(from.fen) === "white" ? "White" : "Black";
  const where = from.parent
    ? `After ${numbered(from.parent.fen, from.step?.san ?? "")}, ${side}`
    : side;
  if (plies === null) {
    return result === "no_mate"
      ? `${where} cannot force mate.`
      : `${where} has no mate that was found in that time.`;
  }
  const length = `${shortest ? "" : "at most "}${Math.ceil(plies / 2)}`;
  return `${where} mates in ${length}${shortest ? ", and no sooner" : ""}. The line is among the moves.`;
}

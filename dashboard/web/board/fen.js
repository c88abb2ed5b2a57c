// The parts of a FEN that the pages need. Only the server knows the rules of chess.

export const START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
export const FILES = "abcdefgh";
export const SQUARES = squaresOf(FILES, 8);
/** The side of a square, in the drawing's units. */
export const SIDE = 100;

/**
 * @param {string} files
 * @param {number} ranks
 * @returns {string[]} in the order of a FEN
 */
export function squaresOf(files, ranks) {
  const rows = Array.from({ length: ranks }, (_, row) => ranks - row);
  return rows.flatMap((rank) => [...files].map((file) => `${file}${rank}`));
}

/**
 * @param {string} uci
 * @returns {string[]} the squares that it goes from and to
 */
export function endsOf(uci) {
  return uci.match(/[a-i]\d+/g) ?? [];
}

/**
 * @param {string} fen
 * @param {string[]} [squares]
 * @returns {Map<string, string>} the letter on each square that has one
 */
export function piecesOf(fen, squares = SQUARES) {
  const cells = fen
    .split(" ")[0]
    .replaceAll("/", "")
    .replace(/\d/g, (gap) => ".".repeat(Number(gap)));
  return new Map(
    [...cells].flatMap((letter, index) => (letter === "." ? [] : [[squares[index], letter]])),
  );
}

/**
 * @param {Map<string, string>} pieces
 * @returns {string} the first field of a FEN
 */
export function placement(pieces) {
  const cells = SQUARES.map((square) => pieces.get(square) ?? ".").join("");
  return cells.replace(/.{8}(?=.)/g, "$&/").replace(/\.+/g, (gap) => String(gap.length));
}

/**
 * @param {string} fen
 * @returns {number}
 */
export function moveNumber(fen) {
  return Number(fen.split(" ")[5]);
}

/**
 * @param {string} fen
 * @returns {"white" | "black"} who is to move
 */
export function sideToMoveOf(fen) {
  return fen.split(" ")[1] === "w" ? "white" : "black";
}

/**
 * @param {string} fen of the position before the move
 * @param {string} san
 * @param {boolean} [followsOn] whether it stands right after the move before
 * @returns {string} such as `12… Nf6`
 */
export function numbered(fen, san, followsOn = false) {
  if (sideToMoveOf(fen) === "white") {
    return `${moveNumber(fen)}. ${san}`;
  }
  return followsOn ? san : `${moveNumber(fen)}… ${san}`;
}

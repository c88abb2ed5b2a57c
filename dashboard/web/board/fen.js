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
 * @returns {string[]} the squares that it goes from and to; a drop in shogi has only the second
 */
export function endsOf(uci) {
  return uci.match(/[a-i]\d+|\d[a-i]/g) ?? [];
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
  const letters = cells.match(/\+?./g) ?? [];
  return new Map(
    letters.flatMap((letter, index) => (letter === "." ? [] : [[squares[index], letter]])),
  );
}

/**
 * @param {Map<string, string>} pieces
 * @param {{ squares: string[], files: number }} look
 * @returns {string} the first field of a FEN
 */
export function placement(pieces, { squares, files }) {
  const cells = squares.map(
    (square, index) => (index > 0 && index % files === 0 ? "/" : "") + (pieces.get(square) ?? "."),
  );
  return cells.join("").replace(/\.+/g, (gap) => String(gap.length));
}

/**
 * @param {string} letter
 * @returns {"white" | "black"} whose piece it is
 */
export function ownerOf(letter) {
  return letter === letter.toUpperCase() ? "white" : "black";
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

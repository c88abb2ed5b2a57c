// The little of a FEN that a page needs. The rules of chess are the server's.

export const START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
export const FILES = "abcdefgh";
/** In the order of a FEN. */
export const SQUARES = Array.from(
  { length: 64 },
  (_, index) => `${FILES[index % 8]}${8 - Math.floor(index / 8)}`,
);

/**
 * @param {string} fen
 * @returns {Map<string, string>} the letter on each square that has one
 */
export function menOf(fen) {
  const cells = fen
    .split(" ")[0]
    .replaceAll("/", "")
    .replace(/\d/g, (gap) => ".".repeat(Number(gap)));
  return new Map(
    [...cells].flatMap((letter, index) => (letter === "." ? [] : [[SQUARES[index], letter]])),
  );
}

/**
 * @param {Map<string, string>} men
 * @returns {string} the first field of a FEN
 */
export function placement(men) {
  const cells = SQUARES.map((square) => men.get(square) ?? ".").join("");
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
export function moverOf(fen) {
  return fen.split(" ")[1] === "w" ? "white" : "black";
}

/**
 * @param {string} fen of the position before the move
 * @param {string} san
 * @param {boolean} [followsOn] whether it stands right after the move before
 * @returns {string} such as `12… Nf6`
 */
export function numbered(fen, san, followsOn = false) {
  if (moverOf(fen) === "white") {
    return `${moveNumber(fen)}. ${san}`;
  }
  return followsOn ? san : `${moveNumber(fen)}… ${san}`;
}

// What the things of a run are called.

/** @import { Generation, Measurement, Status } from "./types.js" */

/** @type {Record<string, string>} */
const VERDICTS = {
  promoted: "Promoted",
  lost_selection: "Lost selection",
  lost_verification: "Failed verification",
  unproven: "Unproven",
  unusable: "Unusable",
  withdrawn: "Withdrawn",
};

/**
 * @param {string} kind
 * @returns {string}
 */
export function learnerName(kind) {
  return { texel: "Texel", outside: "Your trainer" }[kind] ?? kind.toUpperCase();
}

/**
 * @param {Generation} generation
 * @returns {string}
 */
export function verdictName(generation) {
  const name = VERDICTS[generation.verdict] ?? generation.verdict;
  return generation.in_doubt ? `${name}, in doubt` : name;
}

/**
 * @param {Status} status
 * @returns {[number: number, label: string][]} every generation that was champion, oldest first
 */
export function championNames({ start, generations }) {
  const all = [{ number: 0, kind: start.kind }, ...generations.filter(({ promoted }) => promoted)];
  return all.map(({ number, kind }) => [number, `Generation ${number} (${learnerName(kind)})`]);
}

/**
 * @param {string} game
 * @returns {string[]} its sides, the first to move first
 */
export function sideNames(game) {
  return game === "janggi" ? ["Cho", "Han"] : ["White", "Black"];
}

/**
 * @param {Measurement | undefined} measurement
 * @returns {string}
 */
export function scaleName(measurement) {
  /** @type {Record<string, string>} */
  const names = {
    rated_engines: "Elo against rated engines",
    uci_elo: "UCI_Elo",
    anchor: "Elo against the anchor",
  };
  return names[measurement?.scale ?? ""] ?? "Elo against another engine";
}

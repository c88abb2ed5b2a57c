// Between a test and the text in the fields of the form that adds one.

/** @import { Sprt, Test, TestPlayer } from "./types.js" */

/** @typedef {Record<string, string>} Fields by their names; a box that is not ticked is empty */

/**
 * @param {Fields} fields
 * @returns {object} the request that adds the test, but for its files
 */
export function requestOf(fields) {
  const { kind, rule } = fields;
  const hasSprt = kind === "match" && rule === "sprt";
  const then = hasSprt ? fields.then_tc.trim() : "";
  return {
    kind,
    players: playersOf(fields),
    max_pairs: hasSprt ? 0 : Number(fields.pairs),
    sprt: hasSprt ? sprtOf(fields.bounds, fields) : null,
    then_time_control: then,
    then_sprt: then && fields.then_bounds.trim() ? sprtOf(fields.then_bounds, fields) : null,
    params_text: kind === "tune" ? fields.params : null,
    adjudicate: Boolean(fields.adjudicate),
    win_score: countOf(fields.win_score),
    draw_plies: countOf(fields.draw_plies),
    syzygy_pieces: Number(fields.syzygy),
    time_margin_millis: Number(fields.margin),
    priority: Number(fields.priority),
    share: Number(fields.share),
    note: fields.note.trim(),
  };
}

/**
 * @param {Test} test
 * @param {string} params the lines of its parameters
 * @returns {Fields} for a test like it
 */
export function fieldsOf(test, params) {
  const [first, second] = test.players;
  /** @type {(player: TestPlayer) => string} */
  const limitOf = ({ time_control, nodes }) => time_control || `${nodes} nodes`;
  /** @type {(sprt: Sprt | null) => string} */
  const bounds = (sprt) => (sprt ? `${sprt.elo0}, ${sprt.elo1}` : "");
  const outside = test.players.filter(({ name }) => isOutside(name));
  /** @type {(option: [string, string]) => boolean} */
  const isShared = ([name, value]) => outside.every(({ options }) => options[name] === value);
  /** @type {(player: TestPlayer | undefined) => string} */
  const ownOptions = (player) => {
    const all = Object.entries(player?.options ?? {});
    return optionsText(isOutside(player?.name ?? "") ? all.filter((each) => !isShared(each)) : all);
  };
  const rated = test.players.map(({ name, rating }) =>
    rating === null ? name : `${name}=${rating}`,
  );
  return {
    kind: test.kind,
    first: first.name,
    second: second?.name ?? "",
    players: rated.join("\n"),
    options: optionsText(Object.entries(outside[0]?.options ?? {}).filter(isShared)),
    first_options: ownOptions(first),
    second_options: ownOptions(second),
    limit: first.time_control ? "clock" : "nodes",
    tc: first.time_control,
    nodes: String(first.nodes || ""),
    rule: test.sprt ? "sprt" : "pairs",
    pairs: test.sprt ? "" : String(test.max_pairs),
    bounds: bounds(test.sprt),
    model: test.sprt?.normalized === false ? "logistic" : "normalized",
    alpha: String(test.sprt?.alpha ?? ""),
    beta: String(test.sprt?.beta ?? ""),
    then_tc: test.then_time_control,
    then_bounds: bounds(test.then_sprt),
    params,
    book: test.book_name ? test.book : "",
    adjudicate: test.adjudicate ? "on" : "",
    win_score: String(test.win_score),
    draw_plies: String(test.draw_plies),
    first_net: first.net_name && first.net,
    second_net: second?.net_name ? second.net : "",
    second_limit: second && limitOf(second) !== limitOf(first) ? limitOf(second) : "",
    syzygy: String(test.syzygy_pieces),
    margin: String(test.time_margin_millis),
    priority: String(test.priority),
    share: String(test.share),
    note: test.note,
  };
}

/**
 * @param {Fields} fields
 * @returns {object[]}
 */
function playersOf(fields) {
  const limit =
    fields.limit === "clock" ? { time_control: fields.tc } : { nodes: Number(fields.nodes) };
  /** @type {(name: string, own: string) => object} */
  const player = (name, own) => {
    const shared = isOutside(name) ? fields.options : "";
    return { name: name.trim(), options: optionsOf(`${shared} ${own}`), ...limit };
  };
  if (fields.kind === "match") {
    return [
      player(fields.first, fields.first_options),
      { ...player(fields.second, fields.second_options), ...ownLimitOf(fields) },
    ];
  }
  if (fields.kind === "tune") {
    return [player(fields.first, "")];
  }
  return fields.players
    .split("\n")
    .filter((line) => line.trim())
    .map((line) => {
      const [, name, rating] = line.match(/^(.*)=\s*(-?[\d.]+)\s*$/) ?? [line, line];
      return { ...player(name, ""), rating: rating ? Number(rating) : null };
    });
}

/**
 * @param {string} player
 * @returns {boolean} whether it is an outside engine, and so takes the options that players share
 */
function isOutside(player) {
  return /^\s*(uci|git):/i.test(player);
}

/**
 * @param {[name: string, value: string][]} options
 * @returns {string} a text that `optionsOf` reads
 */
function optionsText(options) {
  /** @type {(text: string) => string} */
  const quoted = (text) => (/^[^\s,]+$/.test(text) ? text : `"${text}"`);
  return options.map(([name, value]) => `${quoted(name)}=${quoted(value)}`).join(" ");
}

/**
 * @param {string} text such as `Hash=16 "Move Overhead"=30`
 * @returns {Record<string, string>}
 */
function optionsOf(text) {
  const option = /("[^"]*"|[^\s=,][^=]*?)\s*=\s*("[^"]*"|[^\s,]+),?/g;
  const rest = text.replace(option, "").trim();
  if (rest) {
    throw new Error(`an option is NAME=VALUE, not "${rest}"`);
  }
  /** @type {(quoted: string) => string} */
  const plain = (quoted) => quoted.replaceAll('"', "");
  return Object.fromEntries(
    [...text.matchAll(option)].map(([, name, value]) => [plain(name), plain(value)]),
  );
}

/**
 * @param {string} bounds such as `[0, 5]`
 * @param {Fields} fields
 * @returns {Sprt}
 */
function sprtOf(bounds, { alpha, beta, model }) {
  const numbers = bounds.replaceAll("−", "-").match(/-?\d*\.?\d+/g) ?? [];
  if (numbers.length !== 2) {
    throw new Error("the bounds are two numbers, such as 0, 5");
  }
  const [elo0, elo1] = numbers.map(Number);
  return {
    elo0,
    elo1,
    alpha: Number(alpha),
    beta: Number(beta),
    normalized: model === "normalized",
  };
}

/**
 * @param {Fields} fields
 * @returns {object} the opponent's own limit, if it has one. A bare number is of the same kind as the player's.
 */
function ownLimitOf({ limit, second_limit }) {
  const text = second_limit.trim();
  const isNodes = text.endsWith("nodes") || (limit === "nodes" && /^[\d,]+$/.test(text));
  if (!text) {
    return {};
  }
  return isNodes
    ? { nodes: countOf(text.replace("nodes", "")), time_control: "" }
    : { nodes: 0, time_control: text };
}

/**
 * @param {string} text
 * @returns {number | null} none for an empty text
 */
function countOf(text) {
  const digits = text.replaceAll(",", "").trim();
  if (!/^\d*$/.test(digits)) {
    throw new Error(`"${text}" is not a whole number`);
  }
  return digits ? Number(digits) : null;
}

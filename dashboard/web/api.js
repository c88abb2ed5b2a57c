// Calls to /api/v1. A failure is thrown as an error whose message is for the reader.

/** A broken connection gives no error, so it is found by this timeout. */
const TIMEOUT_MILLIS = 60_000;

/** Only the first games of a file are read, so no more of it is sent than the server takes. */
export const MAX_FILE_BYTES = 16 << 20;

/** @type {Record<string, string>} */
const identity = {};

/**
 * Makes every later request one from this member of a room, whatever other links the browser follows.
 * @param {string} member
 * @returns {void}
 */
export function speakAs(member) {
  identity["Pawl-Member"] = member;
}

/**
 * @param {string} method
 * @param {string} path
 * @param {object} [body] a file goes as it is, and all else as JSON
 * @returns {Promise<any>}
 */
export async function send(method, path, body) {
  const response = await call(method, path, body, AbortSignal.timeout(TIMEOUT_MILLIS));
  return response.status === 204 ? null : response.json();
}

/**
 * Reads an answer that has a JSON value on each line, as they come.
 * @param {string} path
 * @param {object} body
 * @param {AbortSignal} signal
 * @param {(value: any) => void} onValue
 * @returns {Promise<void>}
 */
export async function stream(path, body, signal, onValue) {
  const response = await call("POST", path, body, signal);
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  while (reader) {
    const { done, value } = await reader.read().catch(outOfReach);
    if (done || signal.aborted) {
      return;
    }
    const lines = (rest + value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) {
      onValue(JSON.parse(line));
    }
  }
}

/**
 * @param {string} method
 * @param {string} path
 * @param {object | undefined} body
 * @param {AbortSignal} signal
 * @returns {Promise<Response>}
 */
async function call(method, path, body, signal) {
  const json = { ...identity, "Content-Type": "application/json" };
  const content =
    body instanceof Blob || !body
      ? { headers: identity, body }
      : { headers: json, body: JSON.stringify(body) };
  const response = await fetch(`api/v1/${path}`, { method, signal, ...content }).catch(outOfReach);
  if (!response.ok) {
    throw new Error((await response.json().catch(outOfReach)).error);
  }
  return response;
}

/** @returns {never} */
function outOfReach() {
  throw new Error("Pawl is out of reach");
}

/**
 * @param {string} path
 * @returns {Promise<any>}
 */
export function get(path) {
  return send("GET", path);
}

/**
 * @param {string} path
 * @returns {Promise<string>}
 */
export async function getText(path) {
  return (await call("GET", path, undefined, AbortSignal.timeout(TIMEOUT_MILLIS))).text();
}

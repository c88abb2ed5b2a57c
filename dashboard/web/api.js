// Calls to /api/v1. A failure is thrown as an error whose message is for the reader.

/**
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export async function send(method, path, body) {
  const json = body && {
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(`api/v1/${path}`, { method, ...json }).catch(() => {
    throw new Error("Pawl is out of reach");
  });
  const answer = response.status === 204 ? null : await response.json();
  if (!response.ok) {
    throw new Error(answer.error);
  }
  return answer;
}

/**
 * @param {string} path
 * @returns {Promise<any>}
 */
export function get(path) {
  return send("GET", path);
}

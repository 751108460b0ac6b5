// JSON requests to the server.

import { urls } from "./config.js";

const TIMEOUT_MS = 30_000;

/**
 * `status` is 0 after a network error or a timeout. `body` is null if the response is not JSON.
 * @template Body
 * @typedef {{status: number, body: Body | null}} JsonResponse
 */

/**
 * POST `data` to `url`, or GET `url` if there is no data. Never throws.
 * @template Body
 * @param {string} url
 * @param {object} [data]
 * @returns {Promise<JsonResponse<Body>>}
 */
export async function requestJson(url, data) {
  const response = await sendRequest(url, data);
  if (response.status !== 403) return response;
  // The CSRF cookie is missing or has changed. A GET of the writes URL sets it again.
  await sendRequest(urls.writes);
  return sendRequest(url, data);
}

/**
 * @param {string} url
 * @param {object} [data]
 */
async function sendRequest(url, data) {
  const csrfToken = document.cookie.match(/(?:^|; )tenioha_csrf=([^;]*)/)?.[1] ?? "";
  try {
    const response = await fetch(url, {
      method: data ? "POST" : "GET",
      body: data && JSON.stringify(data),
      headers: { "Content-Type": "application/json", "X-CSRFToken": csrfToken },
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const isJson = response.headers.get("Content-Type") === "application/json";
    return { status: response.status, body: isJson ? await response.json() : null };
  } catch {
    return { status: 0, body: null };
  }
}

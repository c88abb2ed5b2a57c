// Asking for the admin's token.

import { send } from "../api.js";
import { h, remark, withCode } from "../dom.js";
import { card } from "./card.js";
import { field, form } from "./forms.js";

/**
 * @param {string} why
 * @returns {HTMLElement}
 */
export function loginForm(why) {
  const token = h("input", {
    name: "token",
    type: "password",
    required: true,
    autocomplete: "current-password",
  });
  const logIn = form([field("Admin's join string", token)], "Log in", async () => {
    await send("POST", "session", { token: token.value });
    location.reload();
  });
  const where = withCode("`pawl admin join admin` prints it on the coordinator's machine.");
  return card("Log in", { about: why }, logIn, remark(...where));
}

/** @returns {HTMLElement} */
export function logoutForm() {
  return form([], "Log out", async () => {
    await send("DELETE", "session");
    location.reload();
  });
}

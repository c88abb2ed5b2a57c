// What the champions have learnt: the worth of each piece, and of each square to it.

/** @import { Figure } from "../charts/drawing.js" */
/** @import { Context, Page } from "../page.js" */
/** @import { Phase, PieceMap, PieceValues } from "../types.js" */

import { get } from "../api.js";
import { heatMap, PIECES } from "../board/heat-map.js";
import { createChart, seriesColour } from "../charts/chart.js";
import { BY_GENERATION } from "../charts/elo.js";
import { div, h, whenChanged } from "../dom.js";
import { championNames } from "../names.js";
import { sleep } from "../page.js";
import { card } from "../parts/card.js";
import { segments } from "../parts/forms.js";
import { toastFailure } from "../parts/messages.js";

const FRAME_MILLIS = 600;
/** Playback takes no more frames than this, however long the run. */
const MAX_FRAMES = 40;
const ABOUT =
  "In centipawns, found by adding the piece to ordinary positions and asking the net, so it works for an NNUE too.";

/**
 * @param {Context} context
 * @returns {Page}
 */
export function learntPage({ status, signal }) {
  const chart = createChart("The value of each piece over the generations", signal);
  const maps = PIECES.map((_, kind) => heatMap(kind));
  const slider = h("input", { type: "range", min: "0", max: "0", ariaLabel: "Champion" });
  const label = h("output", {});
  const play = h("button", { type: "button" }, "Play");
  /** @type {Phase} */
  let phase = "middlegame";
  /** @type {PieceValues[]} */
  let values = [];
  let champions = championNames(status);

  const show = async () => {
    const place = slider.value;
    const [number, name] = champions[slider.valueAsNumber];
    chart.draw(valuesFigure(values, phase, number));
    /** @type {Record<Phase, PieceMap[]> | undefined} */
    const learnt = await get(`runs/${status.run}/generations/${number}/learnt`).catch(toastFailure);
    if (learnt && slider.value === place) {
      label.value = name;
      slider.ariaValueText = name;
      learnt[phase].forEach((map, kind) => {
        maps[kind].show(map);
      });
    }
  };
  slider.oninput = show;
  play.onclick = playback(play, slider, signal, show);
  /** @type {[Phase, string][]} */
  const phases = [
    ["middlegame", "Middlegame"],
    ["endgame", "Endgame"],
  ];
  const phaseChoice = segments("Phase", phases, (chosen) => {
    phase = chosen;
    show();
  });
  const follow = whenChanged(async (/** @type {[number, string][]} */ all) => {
    const wasAtEnd = slider.value === slider.max;
    champions = all;
    slider.max = String(all.length - 1);
    play.disabled = all.length < 2;
    slider.value = wasAtEnd ? slider.max : slider.value;
    show();
    values = await get(`runs/${status.run}/piece-values`).catch(() => values);
    chart.draw(valuesFigure(values, phase, champions[slider.valueAsNumber][0]));
  });

  const about = "Centipawns above or below the piece's mean, for White, who plays up the board.";
  const player = div("row player", play, slider, label);
  return {
    elements: [
      card("Piece values", { about: ABOUT, tools: [phaseChoice] }, chart.element),
      card(
        "Where each piece belongs",
        { about },
        player,
        div("heat-maps", ...maps.map(({ element }) => element)),
      ),
    ],
    update: (now) => follow(championNames(now)),
  };
}

/**
 * @param {HTMLButtonElement} button
 * @param {HTMLInputElement} slider
 * @param {AbortSignal} signal
 * @param {() => Promise<void>} show
 * @returns {() => Promise<void>} what a press of the button does: it starts the playback or stops it
 */
function playback(button, slider, signal, show) {
  let presses = 0;
  return async () => {
    presses += 1;
    const press = presses;
    const last = Number(slider.max);
    const isStarting = button.textContent === "Play";
    button.textContent = isStarting ? "Pause" : "Play";
    let place = slider.valueAsNumber < last ? slider.valueAsNumber : 0;
    while (isStarting && press === presses && !signal.aborted) {
      slider.valueAsNumber = place;
      await Promise.all([show(), sleep(FRAME_MILLIS)]);
      if (place === last && press === presses) {
        button.textContent = "Play";
        return;
      }
      place = Math.min(last, place + Math.ceil(last / MAX_FRAMES));
    }
  };
}

/**
 * @param {PieceValues[]} values
 * @param {Phase} phase
 * @param {number} shown the generation of the heat maps
 * @returns {Figure}
 */
function valuesFigure(values, phase, shown) {
  const series = PIECES.slice(0, -1).map((name, kind) => {
    const points = values.map(({ generation: x, [phase]: { [kind]: y } }) => ({
      x,
      y,
      tip: `${name} in generation ${x}: ${y}`,
    }));
    return /** @type {const} */ ({
      name,
      points,
      colour: seriesColour(kind),
      line: "solid",
      mark: "dot",
    });
  });
  const waiting =
    values.length > 0 ? "The lines begin with the first promotion." : "Asking the nets…";
  return {
    series,
    x: BY_GENERATION,
    divider: { x: shown, label: "" },
    whenEmpty: values.length > 1 ? undefined : waiting,
  };
}

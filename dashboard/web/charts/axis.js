// From values to pixels, and where an axis gets its ticks.

/**
 * @typedef {object} Scale
 * @property {number} from the value at its start
 * @property {number} to the value at its end
 * @property {(value: number) => number} place its pixel
 * @property {(pixel: number) => number} valueAt
 */

/**
 * @param {[number, number]} range
 * @param {[number, number]} pixels
 * @returns {Scale}
 */
export function scale([from, to], [start, end]) {
  const pixelsPerUnit = (end - start) / (to - from);
  return {
    from,
    to,
    place: (value) => start + (value - from) * pixelsPerUnit,
    valueAt: (pixel) => from + (pixel - start) / pixelsPerUnit,
  };
}

/**
 * @param {number[]} values
 * @param {number} slack the share of their span that is added at each end
 * @returns {[number, number]} a range that holds them, and is never empty
 */
export function rangeOf(values, slack) {
  const least = values.reduce((one, other) => Math.min(one, other), values[0] ?? 0);
  const most = values.reduce((one, other) => Math.max(one, other), least);
  const room = slack * (most - least || Math.abs(most) || 1);
  return [least - room, most + room];
}

/**
 * @param {Scale} along
 * @param {number} wanted about how many
 * @param {number[]} [steps] the distances to choose from, if not 1, 2 and 5 times a power of ten
 * @returns {number[]}
 */
export function ticks({ from, to }, wanted, steps) {
  const least = (to - from) / Math.max(1, wanted);
  const round = [1, 2, 5, 10].map((digit) => digit * 10 ** Math.floor(Math.log10(least)));
  const step = [...(steps ?? []), ...round].find((each) => each >= least) ?? least;
  const first = Math.ceil(from / step);
  const count = Math.floor(to / step) - first + 1;
  return Array.from({ length: count }, (_, index) =>
    Number(((first + index) * step).toPrecision(12)),
  );
}

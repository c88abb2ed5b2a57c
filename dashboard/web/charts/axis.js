// From values to pixels, and where an axis gets its ticks.

/**
 * @typedef {object} Scale
 * @property {number} from the value at its start
 * @property {number} to the value at its end
 * @property {boolean} isLog
 * @property {(value: number) => number} place its pixel
 * @property {(pixel: number) => number} valueAt
 */

/**
 * @param {[number, number]} range
 * @param {[number, number]} pixels
 * @param {boolean} [isLog]
 * @returns {Scale}
 */
export function scale([from, to], [start, end], isLog = false) {
  const [there, back] = transforms(isLog);
  const pixelsPerUnit = (end - start) / (there(to) - there(from));
  return {
    from,
    to,
    isLog,
    place: (value) => start + (there(value) - there(from)) * pixelsPerUnit,
    valueAt: (pixel) => back(there(from) + (pixel - start) / pixelsPerUnit),
  };
}

/**
 * @param {number[]} values on a log axis they must be positive
 * @param {number} slack the share of their span that is added at each end
 * @param {boolean} [isLog]
 * @returns {[number, number]} a range that holds them, and is never empty
 */
export function rangeOf(values, slack, isLog = false) {
  const [there, back] = transforms(isLog);
  const all = values.map(there);
  const least = all.reduce((one, other) => Math.min(one, other), all[0] ?? 0);
  const most = all.reduce((one, other) => Math.max(one, other), least);
  const room = slack * (most - least || Math.abs(most) || 1);
  return [back(least - room), back(most + room)];
}

/**
 * @param {boolean} isLog
 * @returns {((value: number) => number)[]} the way to where values are evenly spaced, and back
 */
function transforms(isLog) {
  return isLog ? [Math.log, Math.exp] : [Number, Number];
}

/**
 * @param {Scale} along
 * @param {number} wanted
 * @returns {number[]} powers of ten, and if there is room 2 and 5 times each
 */
function logTicks({ from, to }, wanted) {
  const first = Math.floor(Math.log10(from));
  const decades = Math.ceil(Math.log10(to)) - first;
  const digits = 3 * Math.log10(to / from) > 1.5 * wanted ? [1] : [1, 2, 5];
  const all = Array.from({ length: decades + 1 }, (_, index) =>
    digits.map((digit) => Number(`${digit}e${first + index}`)),
  );
  return all.flat().filter((value) => value >= from && value <= to);
}

/**
 * @param {Scale} along
 * @param {number} wanted about how many
 * @param {number[]} [steps] the distances to choose from, if not 1, 2 and 5 times a power of ten
 * @returns {number[]}
 */
export function ticks(along, wanted, steps) {
  const { from, to, isLog } = along;
  // Within one decade, even steps are still readable on a log axis.
  if (isLog && to > 10 * from) {
    return logTicks(along, wanted);
  }
  const least = (to - from) / Math.max(1, wanted);
  const round = [1, 2, 5, 10].map((digit) => digit * 10 ** Math.floor(Math.log10(least)));
  const step = [...(steps ?? []), ...round].find((each) => each >= least) ?? least;
  const first = Math.ceil(from / step);
  const count = Math.floor(to / step) - first + 1;
  return Array.from({ length: count }, (_, index) =>
    Number(((first + index) * step).toPrecision(12)),
  );
}

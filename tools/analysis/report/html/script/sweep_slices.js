/* global format */
/* exported prepareAxis, follows, sliceOf, isGeometric */

/// Adds `order`, the places of the axis's values as they are shown, and whether all are numbers.
/// Large powers of two are shown as such.
function prepareAxis(axis) {
  const isNumeric = axis.values.every(value => value.number !== null);
  const order = d3.range(axis.values.length);
  if (isNumeric) order.sort((a, b) => axis.values[a].number - axis.values[b].number);
  const isBinary = isNumeric && !axis.unit && axis.values.some(({number}) => number > 1e4) &&
    axis.values.every(({number}) => Number.isInteger(Math.log2(number)));
  if (!isBinary) return {...axis, isNumeric, order};
  const values = axis.values.map(({number}) => ({number, label: format(number, 'binary')}));
  return {...axis, isNumeric, order, values, unit: 'binary'};
}

/// Whether the values of `others` settle that of `axis`, as for paired axes and sparse samples.
function follows(axis, others) {
  const seen = new Map();
  return axis.places.every((place, point) => {
    const key = others.map(other => other.places[point]).join();
    if (!seen.has(key)) seen.set(key, place);
    return seen.get(key) === place;
  });
}

/// Whether the numbers are nearer to equal ratios than to equal steps.
function isGeometric({isNumeric, order, values}) {
  if (!isNumeric || order.length < 3) return false;
  const numbers = order.map(place => values[place].number);
  const [first, last, middle] = [numbers[0], numbers[numbers.length - 1], d3.median(numbers)];
  return first > 0 && Math.abs(middle - Math.sqrt(first * last)) < Math.abs(middle - (first + last) / 2);
}

/// The points at which each axis in `held` has that value, gathered by their values on `x` and `y`,
/// which may be missing. `at(x, y)` gives {value, count}, with a null value and a `status` if no
/// point there ended ok, or undefined if there is no point.
function sliceOf({statuses}, measure, x, y, held) {
  const cells = new Map();
  statuses.forEach((status, point) => {
    if (![...held].every(([axis, place]) => axis.places[point] === place)) return;
    const key = [x.places[point], y ? y.places[point] : 0].join();
    if (!cells.has(key)) cells.set(key, {value: null, count: 0, status: ''});
    const cell = cells.get(key);
    const value = measure.values[point];
    if (value === null) {
      if (status !== 'ok') cell.status = status;
    } else {
      cell.value += (value - cell.value) / ++cell.count;
    }
  });
  return {cells: [...cells.values()], at: (across, up) => cells.get([across, up].join())};
}

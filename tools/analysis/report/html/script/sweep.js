/* global figure, caption, addControls, refillControls, addChoice, addCheckbox,
   describeMeasure, drawCurves, drawHeatMap, prepareAxis, follows, sliceOf, isGeometric */
/* exported paintSweep */

const mostCurves = 20;

function paintSweep(parent, sweep) {
  const all = sweep.axes.map(prepareAxis);
  const varied = all.filter(axis => axis.values.length > 1);
  const axes = varied.length > 0 ? varied : all;
  const x = [...axes].sort((a, b) => b.isNumeric - a.isNumeric || b.order.length - a.order.length)[0];
  const free = axes.filter(axis => axis !== x && !follows(axis, [x]));
  const byCurve = free.filter(axis => axis.order.length <= mostCurves)
    .sort((a, b) => a.isNumeric - b.isNumeric)[0];

  paintSweepPlot(parent.append('div').classed('curves', true), sweep, axes, {x, y: byCurve});
  if (axes.length < 2) return;
  paintSweepPlot(parent.append('div').classed('heat-map', true), sweep, axes,
    {x, y: byCurve || free[0] || axes.find(axis => axis !== x), isMap: true});
}

/// `state.y` is the axis that has a curve, or a row of the map, for each of its values.
function paintSweepPlot(parent, sweep, axes, state) {
  const controls = addControls(parent);
  const slice = () => sliceOf(sweep, state.measure, state.x, state.y, state.held);
  const update = change => value => {
    change(value);
    refill();
    redraw();
  };
  const refill = () => refillControls(controls,
    fresh => addSweepControls(fresh, sweep, axes, state, {update, chooseAxes, chooseMeasure}));
  function chooseMeasure(measure) {
    state.measure = measure;
    const [low, high] = d3.extent(slice().cells, cell => cell.value);
    state.logValue = low > 0 && high / low > 30;
  }
  function chooseAxes(x, y) {
    Object.assign(state, {x, y, logX: isGeometric(x), held: heldAtFirst(axes, [x, y].filter(Boolean))});
    chooseMeasure(state.measure || sweep.measures[0]);
  }

  chooseAxes(state.x, state.y);
  refill();
  const redraw = figure(parent, state.isMap ? 'Heat map' : 'Curves', (svg, width) => {
    const shown = slice();
    const box = (state.isMap ? drawHeatMap : drawSweepCurves)(svg, width, shown, state);
    return caption(svg, box, captionOf(shown, state));
  });
}

/// The other axes start at their first values, unless that would leave out most of the plot.
function heldAtFirst(axes, shown) {
  const held = new Map();
  const cellCount = () => new Set(shown[0].places.flatMap((_, point) =>
    [...held].every(([axis, place]) => axis.places[point] === place)
      ? [shown.map(axis => axis.places[point]).join()] : [])).size;
  const whole = cellCount();
  for (const axis of axes) {
    if (shown.includes(axis) || follows(axis, [...shown, ...held.keys()])) continue;
    held.set(axis, axis.order[0]);
    if (cellCount() < whole / 2) held.delete(axis);
  }
  return held;
}

function addSweepControls(controls, sweep, axes, state, {update, chooseAxes, chooseMeasure}) {
  const paths = list => list.map(axis => axis ? axis.path : 'nothing');
  const others = [...axes.filter(axis => axis !== state.x), ...state.isMap ? [] : [undefined]];

  addChoice(controls, 'show', sweep.measures.map(measure => measure.name),
    sweep.measures.indexOf(state.measure), update(index => chooseMeasure(sweep.measures[index])));
  addChoice(controls, 'across', paths(axes), axes.indexOf(state.x),
    update(index => chooseAxes(axes[index], axes[index] === state.y ? state.x : state.y)));
  if (axes.length > 1) {
    addChoice(controls, state.isMap ? 'up' : 'a curve for each', paths(others),
      others.indexOf(state.y), update(index => chooseAxes(state.x, others[index])));
  }
  for (const axis of others.filter(each => each && each !== state.y)) {
    const names = ['all', ...axis.order.map(place => axis.values[place].label)];
    addChoice(controls, axis.path, names, axis.order.indexOf(state.held.get(axis)) + 1,
      update(index => index ? state.held.set(axis, axis.order[index - 1]) : state.held.delete(axis)));
  }
  const flag = (title, key) => addCheckbox(controls, title, state[key], update(isChecked => {
    state[key] = isChecked;
  }));
  if (!state.isMap && state.x.isNumeric) flag('log x', 'logX');
  flag(state.isMap ? 'log colours' : 'log y', 'logValue');
}

/// What a reader of the saved figure must know.
function captionOf({cells}, {held, y, isMap, logValue}) {
  const most = d3.max(cells, cell => cell.count);
  const failed = cells.filter(cell => cell.status).length;
  return [
    [...held].map(([axis, place]) => `${axis.path} = ${axis.values[place].label}`).join(', '),
    most > 1 && `Each value is the mean of up to ${most} points.`,
    !isMap && failed > 0 && 'Points that did not end ok are left out.',
    isMap && logValue && cells.some(cell => cell.value !== null && cell.value <= 0) &&
      'Some values are zero, so the colours are linear.',
    !isMap && y && y.order.length > mostCurves && `These are the first ${mostCurves} curves.`,
  ].filter(Boolean);
}

function drawSweepCurves(svg, width, slice, {measure, x, y, logX, logValue}) {
  const position = place => x.isNumeric ? x.values[place].number : x.values[place].label;
  const series = (y ? y.order.slice(0, mostCurves) : [0]).map(curve => ({
    name: y ? (y.isNumeric ? `${y.path} = ` : '') + y.values[curve].label : '',
    points: x.order.filter(place => slice.at(place, curve))
      .map(place => [position(place), slice.at(place, curve).value]),
  }));
  return drawCurves(svg, width, {
    x: x.isNumeric ? {title: x.unit === 'cycles' ? `${x.path} (cycles)` : x.path, unit: x.unit, log: logX}
      : {title: x.path, categories: x.order.map(position)},
    y: {...describeMeasure(measure.name), log: logValue},
    series: series.filter(each => each.points.length > 0),
  });
}

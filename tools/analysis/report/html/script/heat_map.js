/* global label, tooltip, textWidth, elide, format, ink, inkOn, describeMeasure, linearAxis, logAxis,
   categoryAxis, tickWidth, drawBottomAxis, drawLeftAxis */
/* exported drawHeatMap */

function drawHeatMap(svg, pageWidth, slice, {measure, x, y, logValue}) {
  const {title, unit} = describeMeasure(measure.name);
  const axisOf = ({order, path, values}) =>
    categoryAxis(order, {title: path, text: place => values[place].label});
  const [xAxis, yAxis] = [axisOf(x), axisOf(y)];
  const [low = 0, high = 1] = d3.extent(slice.cells, cell => cell.value);
  const key = logValue && low > 0 ? logAxis([low, high], {title, unit, count: 4})
    : linearAxis([low, high], {title, unit, count: 4, exact: true});
  const shade = key.scale.copy().range([0, 1]);

  const left = tickWidth(yAxis) + 32;
  const cellWidth = Math.min((Math.min(pageWidth, 760) - left - 24) / x.order.length, 110);
  const cellHeight = Math.min(Math.max(30, 130 / y.order.length), 480 / y.order.length);
  const right = left + cellWidth * x.order.length;
  const keyRight = left + Math.min(pageWidth - left - 24, 280);
  const top = drawColourKey(svg, key, left, keyRight) + 6;
  const bottom = top + cellHeight * y.order.length;
  xAxis.scale.range([left, right]);
  yAxis.scale.range([bottom, top]);

  const gap = Math.min(cellWidth, cellHeight) > 12 ? 1 : 0;
  const textOf = cell => cell.value === null ? cell.status : format(cell.value, unit);
  const showsText = cellHeight >= 14 &&
    slice.cells.every(cell => textWidth(textOf(cell)) * 11 / 12 + 4 < cellWidth);
  for (const [across, up] of d3.cross(x.order, y.order)) {
    const cell = slice.at(across, up);
    if (!cell) continue;
    const colour = cell.value === null ? ink.grid : d3.interpolateViridis(shade(cell.value));
    const [middleX, middleY] = [xAxis.scale(across), yAxis.scale(up)];
    const group = svg.append('g').classed('cell', true).call(tooltip,
      `${x.path}: ${xAxis.text(across)}\n${y.path}: ${yAxis.text(up)}\n${title}: ${textOf(cell)}`);
    group.append('rect').attr('x', middleX - cellWidth / 2 + gap).attr('y', middleY - cellHeight / 2)
      .attr('width', cellWidth - gap).attr('height', cellHeight - gap).attr('fill', colour)
      .attr('shape-rendering', 'crispEdges');
    const text = showsText ? textOf(cell) : cell.status && cellWidth > 8 && cellHeight > 8 && '×';
    if (!text) continue;
    label(group, middleX, middleY, text, 'middle').attr('font-size', 11).attr('fill', inkOn(colour));
  }
  drawLeftAxis(svg, yAxis, left);
  return {width: Math.max(right, keyRight) + 24, height: drawBottomAxis(svg, xAxis, bottom)};
}

/// Returns the y below it.
function drawColourKey(svg, key, left, right) {
  const steps = 64;
  label(svg, left, 7, elide(key.title, right - left + 24));
  svg.append('g').attr('shape-rendering', 'crispEdges').selectAll('rect').data(d3.range(steps))
    .join('rect').attr('x', step => left + (right - left) * step / steps).attr('y', 17)
    .attr('width', (right - left) / steps + 0.5).attr('height', 10)
    .attr('fill', step => d3.interpolateViridis((step + 0.5) / steps));
  key.scale.range([left, right]);
  return drawBottomAxis(svg, {...key, title: ''}, 27) - 18;
}

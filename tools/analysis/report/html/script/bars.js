/* global figure, label, legend, tooltip, textWidth, elide, format, ink, palette, coloursOf,
   workColours, linearAxis, drawBottomAxis, addControls, addCheckbox */
/* exported paintBars, drawBars */

const barPitch = 26;

/// Each row has a `name`, `parts` of [name, amount], and a `note` to follow its bar.
function drawBars(svg, pageWidth, {title, unit, most, stacked, rows}) {
  const width = Math.min(pageWidth, 760);
  const total = row => d3.sum(row.parts, part => part[1]);
  const note = row => row.note || format(total(row), unit);
  const order = [...workColours.keys()];
  const names = [...new Set(rows.flatMap(row => row.parts.map(part => part[0])))]
    .sort((a, b) => order.indexOf(a) - order.indexOf(b));
  const otherColour = stacked ? coloursOf(names) : () => palette[0];
  const colour = name => workColours.get(name) || otherColour(name);

  const left = Math.min(d3.max(rows, row => textWidth(row.name)) + 10, width * 0.42);
  const right = width - 62;
  const entries = stacked ? names.map(name => ({name, colour: colour(name)})) : [];
  const top = legend(svg, entries, width < 500 ? 0 : left - 8, width, 0) + 4;
  const bottom = top + rows.length * barPitch + 4;
  const axis = linearAxis([0, most || d3.max(rows, total)], {title, unit, count: (right - left) / 90});
  const x = axis.scale.range([left, right]);
  svg.append('g').attr('stroke', ink.grid).selectAll('line').data(axis.ticks).join('line')
    .attr('x1', x).attr('x2', x).attr('y1', top).attr('y2', bottom);

  rows.forEach((row, index) => {
    const y = top + (index + 0.5) * barPitch;
    label(svg.append('g').call(tooltip, row.name), left - 8, y, elide(row.name, left - 8), 'end');
    let sum = 0;
    const parts = [...row.parts].sort((a, b) => names.indexOf(a[0]) - names.indexOf(b[0]));
    for (const [name, amount] of parts) {
      svg.append('rect').classed('bar', true).attr('x', x(sum)).attr('y', y - 9)
        .attr('width', x(amount) - left).attr('height', 18).attr('fill', colour(name))
        .call(tooltip, `${name}: ${format(amount, unit)}`);
      sum += amount;
    }
    label(svg, x(sum) + 5, y, elide(note(row), width - x(sum) - 5)).attr('fill', ink.faint);
  });
  return {width, height: drawBottomAxis(svg, axis, bottom)};
}

function asShares(chart) {
  const rows = chart.rows.map(row => {
    const total = d3.sum(row.parts, part => part[1]);
    return {
      name: row.name,
      parts: row.parts.map(([name, amount]) => [name, 100 * amount / (total || 1)]),
      note: row.note || format(total, chart.unit),
    };
  });
  return {title: `${chart.title} (%)`, most: 100, stacked: true, rows};
}

function paintBars(parent, chart) {
  let shown = chart;
  if (chart.stacked && chart.unit === 'ns') {
    addCheckbox(addControls(parent), 'as shares', false, isChecked => {
      shown = isChecked ? asShares(chart) : chart;
      redraw();
    });
  }
  const redraw = figure(parent, chart.name, (svg, width) => drawBars(svg, width, shown));
}

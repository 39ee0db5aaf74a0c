/* global figure, label, legend, tooltip, textWidth, elide, format, ink, inkOn, palette, workColours,
   linearAxis, drawBottomAxis, addControls, addCheckbox, timeWindow, paintParagraph */
/* exported paintTimeline */

const laneHeight = 20;
const seriesHeight = 28;
const seriesColours = {'links': palette[0], 'TLB misses': palette[1], 'busy parts': palette[6]};

function paintTimeline(parent, timeline) {
  const controls = addControls(parent);
  const view = timeWindow(controls, timeline.time, () => redraw());
  const shown = new Set(['links', 'TLB misses']);
  for (const group of new Set(timeline.series.map(series => series.group))) {
    addCheckbox(controls, group, shown.has(group), isChecked => {
      shown[isChecked ? 'add' : 'delete'](group);
      redraw();
    });
  }
  const redraw = figure(parent, 'Timeline', (svg, width) => drawTimeline(svg, width, view, {
    ...timeline,
    series: timeline.series.filter(series => shown.has(series.group)),
  }));
  if (timeline.resolution > 0) {
    paintParagraph(parent, {
      text: `Spans that lie within ${format(timeline.resolution, 'ns')} are shown as one.`,
    });
  }
}

function drawTimeline(svg, width, view, {tracks, series, interval}) {
  const rows = [...tracks, ...series];
  const left = Math.min(d3.max([100, ...rows.map(row => textWidth(row.name))]) + 20, width * 0.32, 220);
  const axis = linearAxis(view.extent(),
    {title: 'time', unit: 'ns', exact: true, count: (width - left) / 90});
  const x = axis.scale.range([left, width - 16]);
  const kinds = new Set(tracks.flatMap(track => track.lanes.flat().map(span => span[2])));
  const entries = [...workColours].filter(([name]) => kinds.has(name))
    .map(([name, colour]) => ({name, colour}));
  const top = legend(svg, entries, width < 500 ? 0 : left - 8, width, 0) + 4;
  const grid = svg.append('g').attr('stroke', ink.grid);

  let y = top;
  rows.forEach((row, index) => {
    if (index === 0 || row.group !== rows[index - 1].group) {
      label(svg, 0, y + 11, elide(row.group, width, 'bold')).attr('font-weight', 'bold');
      y += 20;
    }
    const height = row.lanes ? row.lanes.length * laneHeight : seriesHeight;
    label(svg.append('g').call(tooltip, row.name), 10, y + (row.lanes ? height / 2 : 9),
      elide(row.name, left - 16));
    if (row.lanes) {
      row.lanes.forEach((lane, place) => drawLane(svg, lane, view, x, y + place * laneHeight));
    } else {
      drawRates(svg, row, x, y, interval);
    }
    y += height + 2;
  });
  grid.selectAll('line').data(axis.ticks).join('line')
    .attr('x1', x).attr('x2', x).attr('y1', top).attr('y2', y + 4);
  view.enableDrag(svg, x, top, y + 4);
  return drawBottomAxis(svg, axis, y + 4);
}

function drawLane(svg, lane, view, x, y) {
  const [from, to] = x.domain();
  let covered = -Infinity;
  for (const [start, end, kind, name, bytes, faults, busy] of lane) {
    if (end <= from || start >= to) continue;
    // Whole pixels, since crowded spans would otherwise make false patterns.
    const first = Math.round(x(Math.max(start, from)));
    const left = Math.max(first, covered);
    const width = Math.max(Math.round(x(Math.min(end, to))), first + 1) - left;
    if (width <= 0) continue;
    covered = left + width;

    const colour = workColours.get(kind);
    const facts = [name, `${format(end - start, 'ns')} from ${format(start, 'ns')}`,
      busy < 0.99 * (end - start) && `busy for ${format(busy, 'ns')}`,
      bytes && `${format(bytes, 'bytes')} at ${format(bytes / busy * 1e9, 'bytes_per_s')}`,
      faults && `${faults} faults`];
    const margin = (end - start) / 10;
    const span = svg.append('g').classed('span', true)
      .on('choose dblclick', () => view.show(start - margin, end + margin))
      .call(tooltip, facts.filter(Boolean).join('\n'));
    span.append('rect').attr('x', left).attr('y', y + 1).attr('height', laneHeight - 2)
      .attr('width', width > 3 ? width - 1 : width).attr('fill', colour)
      .attr('opacity', busy < 0.99 * (end - start) ? 0.35 + 0.65 * busy / (end - start) : null);
    const text = width > 30 && elide(name, width - 8);
    if (text) label(span, left + 4, y + laneHeight / 2, text).attr('fill', inkOn(colour));
  }
}

function drawRates(svg, {group, unit, rates}, x, y, interval) {
  const [from, to] = x.domain();
  const first = Math.floor(from / interval);
  const visible = rates.slice(first, Math.ceil(to / interval));
  const peak = d3.max(visible) || 0;
  const height = d3.scaleLinear([0, unit === '% busy' ? 100 : peak || 1], [y + seriesHeight, y + 4]);
  const place = index => x(Math.min(Math.max((first + index) * interval, from), to));
  const area = d3.area().curve(d3.curveStepAfter).x((_, index) => place(index))
    .y0(height(0)).y1(height);
  svg.append('path').classed('rates', true).attr('d', area([...visible, 0]))
    .attr('fill', seriesColours[group]).attr('opacity', 0.75);
  svg.append('line').attr('x1', x(from)).attr('x2', x(to)).attr('y1', height(0))
    .attr('y2', height(0)).attr('stroke', ink.line).attr('stroke-width', 0.5);
  label(svg, 10, y + 21, `≤ ${format(peak)} ${unit}`.replace(' %', '%'))
    .attr('font-size', 10).attr('fill', ink.faint);
}

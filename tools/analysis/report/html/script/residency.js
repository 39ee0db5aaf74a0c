/* global figure, label, legend, tooltip, textWidth, elide, format, ink, palette, linearAxis,
   drawBottomAxis, addControls, timeWindow */
/* exported paintResidency */

const hostColour = '#d5d9de';

function paintResidency(parent, residency) {
  const view = timeWindow(addControls(parent), residency.time, () => redraw());
  const redraw = figure(parent, 'Where pages lived',
    (svg, width) => drawResidency(svg, width, view, residency));
}

function drawResidency(svg, width, view, {interval, processors, bands}) {
  const placeName = processor => processor < 0 ? 'duplicated' : processors[processor];
  const placeColour = processor => processor === 0 ? hostColour
    : processor < 0 ? '#f0e442' : palette[(processor - 1) % palette.length];
  const size = band => `${format(band.bytes, 'bytes')}, ${band.memory}`;
  const widest = d3.max(bands, band => Math.max(textWidth(band.name), textWidth(size(band))));
  const left = Math.min(widest + 12, width * 0.32, 220);
  const axis = linearAxis(view.extent(),
    {title: 'time', unit: 'ns', exact: true, count: (width - left) / 90});
  const x = axis.scale.range([left, width - 16]).clamp(true);
  const places = new Set(bands.flatMap(band => band.stripes.flat().map(run => run[2])));
  const entries = [...places].sort(d3.ascending)
    .map(place => ({name: placeName(place), colour: placeColour(place)}));
  const top = legend(svg, entries, left - 8, width, 0) + 6;

  let y = top;
  for (const band of bands) {
    const height = band.stripes.length > 1 ? 96 : 28;
    const pitch = height / band.stripes.length;
    const group = svg.append('g').classed('band', true).call(tooltip, `${band.name}: ${size(band)}`);
    label(group, 0, y + height / 2 - 7, elide(band.name, left - 8));
    label(group, 0, y + height / 2 + 7, elide(size(band), left - 8)).attr('fill', ink.faint);
    const cells = group.append('g').attr('shape-rendering', 'crispEdges');
    band.stripes.forEach((runs, stripe) => {
      for (const [first, end, place, share] of runs) {
        const [from, to] = [x(first * interval), x(end * interval)];
        if (to === from) continue;
        cells.append('rect').attr('x', from).attr('width', to - from)
          .attr('y', y + height - (stripe + 1) * pitch).attr('height', pitch)
          .attr('fill', d3.interpolateRgb(hostColour, placeColour(place))(0.2 + 0.8 * share));
      }
    });
    group.append('rect').attr('x', left).attr('y', y).attr('width', width - 16 - left)
      .attr('height', height).attr('fill', 'none').attr('stroke', ink.line).attr('stroke-width', 0.5);
    y += height + 8;
  }
  view.enableDrag(svg, x, top, y);
  return drawBottomAxis(svg, axis, y);
}

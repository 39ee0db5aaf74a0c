/* global ink, label, elide, textWidth, format, unitFor */
/* exported linearAxis, logAxis, categoryAxis, tickWidth, drawBottomAxis, drawLeftAxis */

// An axis is {scale, ticks, text(tick), title}. Whoever draws it sets the scale's range.

function linearAxis([low, high], {title, unit, count, exact, whole}) {
  const {size, name} = unitFor(Math.max(Math.abs(low), Math.abs(high)), unit);
  const scaled = d3.scaleLinear().domain([low / size, high > low ? high / size : low / size + 1]);
  if (!exact) scaled.nice(count);
  const text = scaled.tickFormat(count, '~f');
  const isInTitle = title && unitFor(0, unit).name;
  return {
    scale: d3.scaleLinear().domain(scaled.domain().map(end => end * size)),
    ticks: scaled.ticks(count).map(tick => tick * size).filter(tick => !whole || tick % 1 === 0),
    text: tick => isInTitle || tick === 0 ? text(tick / size) : `${text(tick / size)} ${name}`,
    title: isInTitle ? `${title} (${name})` : title,
  };
}

/// The ticks are at `values` if those are given.
function logAxis([low, high], {title, unit, count, values}) {
  const base = unit === 'bytes' || unit === 'binary' ? 2 : 10;
  const scale = d3.scaleLog().base(base).domain([low / 1.15, high * 1.15]);
  const leading = tick => Math.round(tick / base ** Math.floor(Math.log(tick) / Math.log(base) + 1e-9));
  const choices = [() => true, tick => [1, 2, 5].includes(leading(tick)), tick => leading(tick) === 1];
  const thinned = choices.map(keeps => scale.ticks().filter(keeps)).filter(kept => kept.length >= 2);
  // A narrow range may hold no two round numbers.
  const ticks = values || thinned.find(kept => kept.length <= count + 2) || thinned.pop() ||
    d3.ticks(...scale.domain(), count);
  return {scale, ticks, text: tick => format(tick, unit), title};
}

function categoryAxis(values, {title, text = String}) {
  return {scale: d3.scalePoint().domain(values).padding(0.5), ticks: values, text, title};
}

function tickWidth(axis) {
  return Math.min(d3.max(axis.ticks, tick => textWidth(axis.text(tick))) || 0, 150);
}

/// Drops the ticks that would be nearer than `gap` to the one before.
function spacedTicks({scale, ticks}, gap) {
  let last = Infinity;
  return ticks.filter(tick => {
    if (Math.abs(scale(tick) - last) < gap) return false;
    last = scale(tick);
    return true;
  });
}

function drawAxis(svg, axis, generator, gap, transform) {
  const group = svg.append('g').attr('transform', transform).call(generator(axis.scale)
    .tickValues(spacedTicks(axis, gap)).tickSize(4).tickSizeOuter(0)
    .tickFormat(tick => elide(axis.text(tick), 151)));
  group.attr('font-size', null).attr('font-family', null);
  group.selectAll('path, line').attr('stroke', ink.faint);
  group.selectAll('text').attr('fill', ink.text);
  return group;
}

/// Returns the y below the axis.
function drawBottomAxis(svg, axis, y) {
  const [left, right] = axis.scale.range();
  const gap = tickWidth(axis) + 8;
  const slants = Boolean(axis.scale.step) && axis.scale.step() < gap;
  const group = drawAxis(svg, axis, d3.axisBottom, slants ? 18 : gap, `translate(0,${y})`);
  if (slants) {
    group.selectAll('text').attr('text-anchor', 'end').attr('transform', 'translate(-7,2) rotate(-50)');
  }
  const below = y + (slants ? gap * 0.77 + 16 : 22);
  label(svg, (left + right) / 2, below + 10, elide(axis.title, right - left + 40), 'middle');
  return below + 20;
}

/// With lines across to `gridEnd`, if that is given.
function drawLeftAxis(svg, axis, x, gridEnd) {
  const [bottom, top] = axis.scale.range();
  const group = drawAxis(svg, axis, d3.axisLeft, 15, `translate(${x},0)`);
  if (gridEnd) {
    group.selectAll('.tick').append('line').attr('x1', 1).attr('x2', gridEnd - x)
      .attr('stroke', ink.grid);
  }
  label(svg, 0, 0, elide(axis.title, bottom - top + 30), 'middle')
    .attr('transform', `translate(8,${(top + bottom) / 2}) rotate(-90)`);
}

/* global figure, caption, legend, tooltip, format, palette, linearAxis, logAxis, categoryAxis,
   tickWidth, drawBottomAxis, drawLeftAxis */
/* exported drawCurves, paintPlot */

const symbols = [d3.symbolCircle, d3.symbolSquare, d3.symbolTriangle, d3.symbolDiamond,
  d3.symbolCross, d3.symbolWye, d3.symbolStar];

/// `x` and `y` are {title, unit, log}; `x` may have `categories` instead, and then no line joins the
/// points. Each series has a `name` and `points`, in which a y of null breaks the line. One
/// that `isScatter` has no line, and a point's third item is its name.
function drawCurves(svg, pageWidth, {x, y, series}) {
  const width = Math.min(pageWidth, 760);
  const isShown = ([at, value]) => value !== null && (!y.log || value > 0) && (!x.log || at > 0);
  const isJoined = each => !x.categories && !each.isScatter;
  const points = series.flatMap(each => each.points).filter(isShown);
  const yAxis = valueAxis(points.map(point => point[1]), y);
  const xAxis = placeAxis([...new Set(points.map(point => point[0]))], x, width / 100);

  const left = tickWidth(yAxis) + 32;
  const entries = series.filter(({name}) => name).map(each => ({
    name: each.name,
    mark: parent => drawSeries(parent, series.indexOf(each), isJoined(each) ? [[-9, 0], [9, 0]] : [],
      [[0, 0]]),
  }));
  const top = legend(svg, entries, left, width, 0) + 10;
  const bottom = top + Math.max(200, width * 0.42);
  xAxis.scale.range([left, width - 24]);
  yAxis.scale.range([bottom, top]);
  drawLeftAxis(svg, yAxis, left, width - 24);
  const height = drawBottomAxis(svg, xAxis, bottom);

  series.forEach((each, index) => {
    const aside = x.categories ? xAxis.scale.step() * 0.5 * ((index + 0.5) / series.length - 0.5) : 0;
    const place = point => isShown(point) && [xAxis.scale(point[0]) + aside, yAxis.scale(point[1])];
    const shown = each.points.filter(isShown);
    drawSeries(svg, index, isJoined(each) ? each.points.map(place) : [], shown.map(place))
      .call(tooltip, (_, at) => [shown[at][2] || each.name,
        `${x.title}: ${x.categories ? shown[at][0] : format(shown[at][0], x.unit)}`,
        `${y.title}: ${format(shown[at][1], y.unit)}`].join('\n').trim());
  });
  const hidden = each => each.points.filter(point => point[1] !== null && !isShown(point)).length;
  const count = d3.sum(series, hidden);
  const gone = series.filter(each => each.name && hidden(each) > 0 && !each.points.some(isShown));
  return caption(svg, {width, height}, [
    count > 0 && `A logarithmic axis has no zero, which leaves out ${count} point${count > 1 ? 's' : ''}.`,
    ...gone.map(each => `All of "${each.name}" is left out.`),
  ].filter(Boolean));
}

function valueAxis(values, {title, unit, log}) {
  const [low = 0, high = 1] = d3.extent(values);
  return log && low > 0 ? logAxis([low, high], {title, unit, count: 6})
    : linearAxis([Math.min(low, 0), Math.max(high, 0)], {title, unit, count: 6});
}

function placeAxis(values, {title, unit, log, categories}, count) {
  if (categories) return categoryAxis(categories, {title});
  const [low = 0, high = 1] = d3.extent(values);
  if (log && low > 0) {
    const few = values.length <= 24 && values.sort(d3.ascending);
    return logAxis([low, high], {title, unit, count, values: few});
  }
  const margin = (high - low) * 0.02;
  return linearAxis([low === 0 ? 0 : low - margin, high + margin],
    {title, unit, count, exact: true, whole: values.every(Number.isInteger)});
}

/// Returns the marks.
function drawSeries(parent, index, line, marks) {
  const colour = palette[index % palette.length];
  const group = parent.append('g').classed('series', true).attr('fill', colour);
  group.append('path').attr('d', d3.line().defined(Boolean)(line)).attr('fill', 'none')
    .attr('stroke', colour).attr('stroke-width', 1.8).attr('stroke-linejoin', 'round')
    .attr('stroke-dasharray', index < palette.length ? null : '5 3');
  return group.selectAll('.mark').data(marks).join('path').classed('mark', true)
    .attr('transform', ([x, y]) => `translate(${x},${y})`)
    .attr('d', d3.symbol().type(symbols[index % symbols.length]).size(marks.length > 40 ? 9 : 40));
}

function paintPlot(parent, plot, title) {
  figure(parent, title || plot.y_label, (svg, width) => drawCurves(svg, width, {
    x: {title: plot.x_label, log: plot.x_logarithmic},
    y: {title: plot.y_label},
    series: plot.series,
  }));
}

/* global figure, label, textWidth, elide, tooltip, ink, palette, coloursOf */
/* exported paintDiagram */

const diagramBox = {height: 28, pitch: 84, gap: 96, widest: 300};

// The colours that papers on memory models give these relations.
const relationColours = new Map([['po', '#444444'], ['rf', '#d55e00'], ['co', '#0072b2'],
  ['fr', '#b07400'], ['sw', '#009e73']]);

function paintDiagram(parent, diagram, title) {
  figure(parent, title || 'diagram', svg => {
    const drawing = svg.append('g');
    const boxes = drawColumns(drawing, diagram);
    drawArrows(drawing, boxes, diagram.arrows);
    const {x, y, width, height} = drawing.node().getBBox();
    return {x: x - 4, y: y - 4, width: width + 8, height: height + 8};
  });
}

/// Returns the boxes' middles and sizes.
function drawColumns(parent, {columns, boxes, arrows}) {
  const gap = d3.max([diagramBox.gap, ...arrows.map(arrow => Math.min(textWidth(arrow.label), 160) + 40)]);
  const caption = box => box.tag ? `${box.tag}: ${box.text}` : box.text;
  const placed = new Map();
  let left = 0;
  columns.forEach((heading, column) => {
    const own = boxes.filter(box => box.column === column);
    const width = Math.min(diagramBox.widest, d3.max(own, box => textWidth(caption(box))) || 0) + 20;
    const headingText = elide(heading, diagramBox.widest, 'bold');
    const columnWidth = Math.max(width, textWidth(headingText, 'bold') - gap / 2);
    const x = left + columnWidth / 2;
    label(parent, x, 0, headingText, 'middle').attr('font-weight', 'bold');
    own.forEach((box, row) => {
      const y = 40 + row * diagramBox.pitch;
      const group = parent.append('g').call(tooltip, caption(box));
      group.append('rect').attr('x', x - width / 2).attr('y', y - diagramBox.height / 2)
        .attr('width', width).attr('height', diagramBox.height).attr('rx', 4)
        .attr('fill', ink.paper).attr('stroke', ink.line);
      label(group, x, y, elide(caption(box), diagramBox.widest), 'middle');
      placed.set(box, {x, y, width, height: diagramBox.height});
    });
    left += columnWidth + gap;
  });
  return boxes.map(box => placed.get(box));
}

function isWithin([x, y], box, marginX, marginY = marginX) {
  return Math.abs(x - box.x) < box.width / 2 + marginX &&
    Math.abs(y - box.y) < box.height / 2 + marginY;
}

/// Points on a curve from the edge of one box to that of the other. Its ends are `shift` off the
/// straight line, and its middle `bend` more.
function curveBetween(from, to, shift, bend) {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const normal = length ? [(from.y - to.y) / length, (to.x - from.x) / length] : [1, 0];
  const points = d3.range(0, 1, 0.004).map(t => {
    const swing = shift + 4 * t * (1 - t) * (length ? bend : from.width / 2 + 30 + Math.abs(bend));
    const loop = length ? 0 : 14 * Math.sin(2 * Math.PI * t);
    return [from.x + (to.x - from.x) * t + normal[0] * swing,
      from.y + (to.y - from.y) * t + normal[1] * swing - loop];
  });
  return points.filter(point => !isWithin(point, from, 1) && !isWithin(point, to, 2));
}

/// The least bent curve that keeps clear of other boxes, and does not run along an earlier curve.
function route(from, to, boxes, curves) {
  const others = boxes.filter(box => box !== from && box !== to);
  const bends = d3.range(0, 200, 20).flatMap(bend => bend ? [bend, -bend] : [0]);
  const clutter = points => d3.sum(points, (point, index) => {
    if (index % 4) return 0;
    const isNear = ([x, y]) => Math.abs(x - point[0]) < 6 && Math.abs(y - point[1]) < 6;
    return (others.some(box => isWithin(point, box, 6)) || point[1] < 14 ? 10 : 0) +
      (curves.some(curve => curve.some(isNear)) ? 2 : 0);
  });
  let best = {cost: Infinity};
  for (const [bend, shift] of d3.cross(bends, from === to ? [0] : [0, 12, -12])) {
    const crookedness = (Math.abs(bend) + Math.abs(shift)) / 10;
    if (crookedness >= best.cost) continue;
    const points = curveBetween(from, to, shift, bend);
    const cost = crookedness + clutter(points);
    if (cost < best.cost) best = {points, cost};
  }
  return best.points;
}

function drawArrows(parent, boxes, arrows) {
  const otherColour = coloursOf([]).range([palette[7], palette[3], palette[2], palette[8]]);
  const curves = [];
  const drawn = arrows.map(arrow => {
    const colour = relationColours.get(arrow.label) || otherColour(arrow.label);
    const points = route(boxes[arrow.from], boxes[arrow.to], boxes, curves);
    curves.push(points.filter((_, index) => index % 3 === 0));
    drawArrow(parent, points, colour, arrow.marked ? 2.6 : 1.2);
    return {...arrow, colour, points};
  });

  const taken = [...boxes];
  drawn.forEach(({points, colour, marked, label: text}, index) => {
    const size = {width: textWidth(text) + 6, height: 14};
    const crossing = curves.filter((_, other) => other !== index).flat();
    const spots = [0.5, 0.35, 0.65, 0.22, 0.78].map(t => points[Math.floor(t * points.length)]);
    const isFree = spot => !taken.some(box => isWithin(spot, box, size.width / 2, 8));
    const isClear = ([x, y]) => !crossing.some(point => isWithin(point, {x, y, ...size}, 4));
    const [x, y] = spots.filter(isFree).find(isClear) || spots.find(isFree) || spots[0];
    taken.push({x, y, ...size});
    if (!text) return;
    parent.append('rect').attr('x', x - size.width / 2).attr('y', y - size.height / 2)
      .attr('width', size.width).attr('height', size.height).attr('fill', '#ffffff');
    label(parent, x, y, text, 'middle').attr('fill', colour)
      .attr('font-weight', marked ? 'bold' : null);
  });
}

function drawArrow(parent, points, colour, thickness) {
  const [x, y] = points[points.length - 1];
  const shaft = points.filter(point => Math.hypot(point[0] - x, point[1] - y) > 6);
  const [baseX, baseY] = shaft[shaft.length - 1];
  const angle = Math.atan2(y - baseY, x - baseX) * 180 / Math.PI;
  const group = parent.append('g').classed('arrow', true);
  group.append('path').attr('fill', 'none').attr('stroke', colour).attr('stroke-width', thickness)
    .attr('d', d3.line()(shaft.filter((_, index) => index % 5 === 0 || index === shaft.length - 1)));
  group.append('path').attr('d', 'M0,0L-10,4.5V-4.5Z').attr('fill', colour)
    .attr('transform', `translate(${x},${y}) rotate(${angle})`);
}

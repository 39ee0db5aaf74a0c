/* global figure, label, tooltip, textWidth, elide, format, percent, ink, palette */
/* exported paintTopology */

const nodeBox = {width: 84, height: 36};
const rowPitch = 76;
const linkLength = 150;
const levelPitch = nodeBox.width + 28 + linkLength;
const nodeColours = {cpu: '#fbe9c0', gpu: '#c9ebdf', fpga: '#e3d7f3', memory: '#d3e6f5'};

function paintTopology(parent, topology) {
  const links = new Map(topology.links.map(link => [link.name, link]));
  const most = d3.max(topology.links, link => Math.max(link.up.bytes, link.down.bytes)) || 1;
  const thickness = d3.scaleSqrt([0, most], [1, 8]);

  figure(parent, 'Topology', svg => {
    const drawing = svg.append('g');
    const places = placeNodes(topology.nodes);
    for (const place of places.values()) {
      const above = places.get(place.parent);
      if (!above || !links.has(place.name)) continue;
      const end = place.x - nodeBox.width / 2;
      drawWire(drawing, [[above.x, above.y], [end - linkLength - 14, above.y],
        [end - linkLength - 14, place.y], [end - linkLength, place.y]]);
      drawLink(drawing, links.get(place.name), end - linkLength, end, place.y, thickness);
    }
    const beside = [...places.values()].filter(place => place.isBeside);
    for (const {x, y, rootY} of beside) drawWire(drawing, [[x, y], [x, rootY]]);
    drawDirectLinks(drawing, topology.direct, places, links, thickness);
    for (const place of places.values()) drawNode(drawing, place);

    const {x, y, width, height} = drawing.node().getBBox();
    return {x: x - 4, y: y - 4, width: width + 8, height: height + 8};
  });
}

/// The PCIe tree runs from left to right. The CPU is above the root complex, and the IOMMU below.
function placeNodes(nodes) {
  const isBeside = node => node.type === 'iommu' || !node.parent && node.type !== 'root_complex';
  const root = d3.hierarchy(nodes.find(node => node.type === 'root_complex'),
    node => nodes.filter(child => child.parent === node.name && !isBeside(child)));
  d3.cluster().nodeSize([rowPitch, levelPitch]).separation(() => 1)(root);

  const places = new Map(root.descendants().map(({data, x, depth}) =>
    [data.name, {...data, x: depth * levelPitch, y: x}]));
  const steps = {above: 0, below: 0};
  for (const node of nodes.filter(isBeside)) {
    const y = root.x + 58 * (node.type === 'iommu' ? ++steps.below : --steps.above);
    places.set(node.name, {...node, x: 0, y, rootY: root.x, isBeside: true});
  }
  return places;
}

/// Each has a column on the right. Links that join different rows share one.
function drawDirectLinks(parent, direct, places, links, thickness) {
  const all = [...places.values()];
  const edge = d3.max(all, place => place.x) + nodeBox.width / 2;
  const top = d3.min(all, place => place.y) - 54;
  const ways = new Map();
  direct.forEach(({name, between}, column) => {
    const start = edge + column * (linkLength + 24);
    const x = start + linkLength + 12;
    const members = between.map(member => places.get(member));
    const heights = members.map(member => {
      const link = links.get(`${name}.${member.name}`);
      if (!link) {
        const y = top - column * 12;
        drawWire(parent, [[member.x, member.y], [member.x, y], [x, y]]);
        return y;
      }
      // A device's later links pass below its earlier ones.
      const earlier = ways.get(member.name) || 0;
      ways.set(member.name, earlier + 1);
      const passage = member.y + (earlier ? 31 + 3 * earlier : 0);
      drawWire(parent, [[member.x, member.y], [member.x, passage], [start - 5, passage],
        [start - 5, member.y], [start, member.y]]);
      drawWire(parent, [[x - 12, member.y], [x, member.y]]);
      parent.append('circle').attr('cx', x).attr('cy', member.y).attr('r', 3).attr('fill', ink.faint);
      drawLink(parent, link, x - 12, start, member.y, thickness);
      return member.y;
    });
    const [first, last] = d3.extent(heights);
    drawWire(parent, [[x, first], [x, last]]);
    label(parent, 0, 0, elide(name, 120), 'middle').attr('font-weight', 'bold')
      .attr('transform', `translate(${x + 9},${(first + last) / 2}) rotate(90)`);
  });
}

function drawWire(parent, points) {
  parent.append('path').attr('d', d3.line()(points)).attr('fill', 'none').attr('stroke', ink.line)
    .attr('stroke-width', 1.5);
}

/// Downstream is from `upper` to `lower`.
function drawLink(parent, link, upper, lower, y, thickness) {
  const group = parent.append('g').classed('link', true)
    .call(tooltip, `${link.name}: ${link.description}`);
  const middle = (upper + lower) / 2;
  const way = ({bytes, busy}, from, to, side, colour) => {
    const half = thickness(bytes) / 2;
    const head = Math.sign(to - from) * (7 + half);
    const level = y + side * 6;
    const outline = [[from, -half], [to - head, -half], [to - head, -half - 3], [to, 0],
      [to - head, half + 3], [to - head, half], [from, half]];
    group.append('polygon').attr('points', outline.map(([x, up]) => [x, level + up]).join(' '))
      .attr('fill', bytes ? colour : ink.line);
    if (!bytes) return;
    const text = format(bytes, 'bytes') + (busy === null ? '' : `, ${percent(busy)} busy`);
    label(group, middle, y + side * 19, text, 'middle').attr('fill', colour);
  };
  way(link.down, upper, lower, -1, palette[0]);
  way(link.up, lower, upper, 1, palette[1]);
  label(group, middle, y - (link.down.bytes ? 32 : 18), link.description.replace(/ to .*/, ''), 'middle')
    .attr('font-size', 10).attr('fill', ink.faint);
}

function drawNode(parent, {name, type, x, y}) {
  const node = parent.append('g').classed('node', true).call(tooltip, name);
  node.append('rect').attr('x', x - nodeBox.width / 2).attr('y', y - nodeBox.height / 2)
    .attr('width', nodeBox.width).attr('height', nodeBox.height).attr('rx', 4)
    .attr('fill', nodeColours[type] || ink.paper).attr('stroke', ink.faint);
  const kind = type.replace('_', ' ');
  const isPlain = name.startsWith(type) || textWidth(kind) > nodeBox.width;
  label(node, x, y - (isPlain ? 0 : 6), elide(name, nodeBox.width - 8, 'bold'), 'middle')
    .attr('font-weight', 'bold');
  if (!isPlain) label(node, x, y + 8, kind, 'middle').attr('font-size', 10).attr('fill', ink.faint);
}

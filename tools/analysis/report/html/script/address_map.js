/* global figure, label, legend, tooltip, textWidth, elide, format, ink, inkOn */
/* exported paintAddressMap */

const reaches = {
  local: {name: 'in its own memory', colour: '#0072b2'},
  mapped: {name: "mapped from another's", colour: '#e69f00'},
  shared_tables: {name: "through the CPU's page tables", colour: '#cc79a7'},
  migrates: {name: 'migrates on use', colour: '#009e73'},
  unmapped: {name: 'reserved, but not mapped', colour: '#eceef1'},
};

/// A row for each address of each process, with what each processor has there.
function addressRows(mappings) {
  const rows = [];
  for (const mapping of mappings) {
    mapping.views.forEach((view, processor) => {
      if (!view) return;
      const fits = row => row.process === mapping.process && row.address === view.address &&
        !row.cells[processor];
      if (!rows.some(fits)) rows.push({process: mapping.process, address: view.address, cells: []});
      rows.find(fits).cells[processor] = {...mapping, ...view};
    });
  }
  return rows.sort((a, b) => d3.ascending(a.process, b.process) ||
    a.address.length - b.address.length || d3.ascending(a.address, b.address));
}

function paintAddressMap(parent, {processors, mappings}) {
  const rows = addressRows(mappings);
  const used = new Set(rows.flatMap(row => row.cells.map(cell => cell.reach)));
  const entries = Object.keys(reaches).filter(reach => used.has(reach)).map(reach => reaches[reach]);

  figure(parent, 'Address spaces', (svg, pageWidth) => {
    const left = d3.max(rows, row => textWidth(row.address)) + 12;
    const pitch = Math.min(Math.max((pageWidth - left) / processors.length, 105), 230);
    const width = left + pitch * processors.length;
    let y = legend(svg, entries, 0, Math.min(width, pageWidth), 0) + 6;
    label(svg, left - 10, y + 10, 'address', 'end').attr('font-weight', 'bold');
    processors.forEach((name, column) => {
      label(svg, left + (column + 0.5) * pitch - 3, y + 10, elide(name, pitch - 8, 'bold'), 'middle')
        .attr('font-weight', 'bold');
    });
    y += 22;
    rows.forEach((row, index) => {
      if (row.process && (index === 0 || row.process !== rows[index - 1].process)) {
        label(svg, 0, y + 10, elide(`process ${row.process}`, width)).attr('font-style', 'italic');
        y += 22;
      }
      label(svg, left - 10, y + 17, row.address, 'end').attr('fill', ink.faint);
      row.cells.forEach((cell, column) => drawMapping(svg, cell, left + column * pitch, y, pitch - 6));
      y += 38;
    });
    return {width, height: y};
  });
}

function drawMapping(svg, cell, x, y, width) {
  const {name, colour} = reaches[cell.reach];
  const size = `${format(cell.bytes, 'bytes')}, ${cell.memory}`;
  const pages = `${format(cell.page_size, 'bytes')} pages`;
  const detail = cell.bus ? `bus ${cell.bus}` : cell.reach === 'local' && pages;
  const box = svg.append('g').classed('mapping', true)
    .attr('fill', cell.reach === 'unmapped' ? ink.faint : inkOn(colour))
    .call(tooltip, [cell.name, `${size}, ${pages}`, name, cell.bus && detail].join('\n').trim());
  box.append('rect').attr('x', x).attr('y', y).attr('width', width).attr('height', 34).attr('rx', 2)
    .attr('fill', colour);
  label(box, x + 6, y + 10, elide(cell.name, width - 12, 'bold')).attr('font-weight', 'bold');
  const room = (width - 12) * 12 / 11;
  const whole = detail ? `${size}, ${detail}` : size;
  label(box, x + 6, y + 25, textWidth(whole) <= room ? whole : elide(size, room))
    .attr('font-size', 11);
}

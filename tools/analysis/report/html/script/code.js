/* global addControls, addChoice, percent */
/* exported paintCode */

const lineCosts = [
  {key: 'instructions', heading: 'warp instructions'},
  {key: 'sectors', heading: 'sectors'},
  {key: 'excess', heading: 'excess sectors'},
  {key: 'conflicts', heading: 'bank conflicts'},
];

function ptxRows(kernel) {
  return kernel.lines.map(line => ({
    ...line, where: line.ptx_line, text: line.ptx, origin: line.file && `${line.file}:${line.line}`,
  }));
}

function sourceRows(kernel) {
  const rows = new Map();
  for (const line of kernel.lines) {
    const where = line.file ? `${line.file}:${line.line}` : 'no line';
    if (!rows.has(where)) rows.set(where, {where, text: line.source, file: line.file, line: line.line});
    const row = rows.get(where);
    for (const {key} of [...lineCosts, {key: 'cycles'}]) row[key] = (row[key] || 0) + line[key];
  }
  return [...rows.values()].sort((a, b) => d3.ascending(a.file, b.file) || a.line - b.line);
}

function paintCode(parent, {timed, kernels}) {
  const state = {kernel: 0, view: 0, order: 0};
  const controls = addControls(parent);
  const choice = (key, names) => addChoice(controls, key, names, 0, index => {
    state[key] = index;
    redraw();
  });
  choice('kernel', kernels.map(kernel => kernel.name));
  choice('view', kernels.some(kernel => kernel.lines.some(line => line.file))
    ? ['source', 'PTX'] : ['PTX']);
  choice('order', ['as written', 'costliest first']);
  const table = parent.append('div').classed('scroll', true).append('table');

  function redraw() {
    const kernel = kernels[state.kernel];
    const showsSource = state.view === 0 && kernel.lines.some(line => line.file);
    const rows = showsSource ? sourceRows(kernel) : ptxRows(kernel);
    const weight = row => timed ? row.cycles : row.instructions;
    if (state.order === 1) rows.sort((a, b) => weight(b) - weight(a));
    const [total, most] = [d3.sum(rows, weight) || 1, d3.max(rows, weight) || 1];
    const columns = [
      {heading: showsSource ? 'line' : kernel.file, kind: 'where', cell: row => row.where},
      {heading: timed ? "warps' time" : 'share', kind: 'number heat',
        cell: row => percent(weight(row) / total)},
      ...lineCosts.map(({key, heading}) =>
        ({heading, kind: 'number', cell: row => row[key] ? row[key].toLocaleString('en') : ''})),
      {heading: 'source', kind: 'where', cell: row => row.origin},
      {heading: '', kind: 'text', cell: row => row.text},
    ].filter(column => rows.some(column.cell));

    table.selectAll('*').remove();
    table.append('thead').append('tr').selectAll('th').data(columns).join('th')
      .classed('number', column => column.kind.startsWith('number')).text(column => column.heading);
    const lines = table.append('tbody').selectAll('tr').data(rows).join('tr')
      .style('--heat', row => `${100 * weight(row) / most}%`);
    for (const {kind, cell} of columns) lines.append('td').attr('class', kind).text(cell);
  }
  redraw();
}

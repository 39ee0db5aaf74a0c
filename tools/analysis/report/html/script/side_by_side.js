/* global figure, drawBars, paintTable, addControls, addChoice, describeMeasure, format */
/* exported paintSideBySide */

/// The names in `part` whose values are not the same in all designs, unless there is only one.
function differing(designs, part) {
  const names = [...new Set(designs.flatMap(design => Object.keys(design[part])))].sort();
  return names.filter(name => designs.length === 1 ? part === 'stats' && designs[0].stats[name]
    : designs.some(design => design[part][name] !== designs[0][part][name]));
}

function paintSideBySide(parent, {designs}) {
  const statistics = differing(designs, 'stats');
  const table = (heading, names, cell) => names.length > 0 && paintTable(parent.append('div'), {
    columns: [{heading}, ...designs.map(design => ({heading: design.name, number: true}))],
    rows: names.map(name => ({cells: [name, ...designs.map(design => cell(design, name))]})),
  });

  if (statistics.length > 0) {
    let chosen = statistics.find(name => /tlb\.misses$/.test(name) && !name.startsWith('cpu')) ||
      statistics[0];
    addChoice(addControls(parent), 'statistic', statistics, statistics.indexOf(chosen), index => {
      chosen = statistics[index];
      redraw();
    });
    const redraw = figure(parent, 'Statistic by design', (svg, width) => drawBars(svg, width, {
      ...describeMeasure(chosen),
      rows: designs.map(({name, stats}) => ({name, parts: [[chosen, stats[chosen] || 0]]})),
    }));
  }
  table('statistic', statistics, ({stats}, name) => {
    const {unit} = describeMeasure(name);
    if (!stats[name]) return '';
    return unit === 'count' ? stats[name].toLocaleString('en') : format(stats[name], unit);
  });
  table('setting', differing(designs, 'config'),
    ({config}, name) => name in config ? String(config[name]) : '');
}

/* global addControls */
/* exported paintParagraph, paintTable, paintListing, paintProblems, paintHints */

const rowsWithoutFilter = 25;

function paintParagraph(parent, {text}) {
  parent.append('p').text(text);
}

function paintTable(parent, {columns, rows}) {
  const controls = rows.length > rowsWithoutFilter && addControls(parent);
  const table = parent.append('div').classed('scroll', true).append('table');
  const isNumber = (_, index) => columns[index] && columns[index].number;
  if (columns.some(column => column.heading)) {
    table.append('thead').append('tr').selectAll('th').data(columns).join('th')
      .classed('number', isNumber).text(column => column.heading);
  }
  const lines = table.append('tbody').selectAll('tr').data(rows).join('tr')
    .classed('marked', row => row.marked);
  lines.selectAll('td').data(row => row.cells).join('td')
    .classed('number', isNumber).text(cell => cell);

  if (!controls) return;
  controls.append('label').text('Filter').append('input').attr('type', 'search')
    .attr('name', 'Filter').attr('autocomplete', 'off')
    .on('input', function () {
      const words = this.value.toLowerCase().split(/\s+/);
      lines.property('hidden', row => {
        const text = row.cells.join(' ').toLowerCase();
        return !words.every(word => text.includes(word));
      });
    });
}

function paintListing(parent, {lines}) {
  parent.append('pre').selectAll('span').data(lines).join('span')
    .classed('marked', line => line.marked).text(line => `${line.text}\n`);
}

function paintProblems(parent, {text}) {
  parent.append('pre').text(text);
}

function paintHints(parent, {hints}) {
  const items = parent.append('ul').selectAll('li').data(hints).join('li');
  items.append('strong').text(hint => hint.title);
  items.append('span').text(hint => hint.text);
}

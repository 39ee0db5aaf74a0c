/* global paintParagraph, paintTable, paintListing, paintDiagram, paintPlot, paintProblems,
   paintHints, paintBars, paintTimeline, paintTopology, paintResidency, paintAddressMap, paintCode,
   paintSideBySide, paintSweep, paintFront, keepChoices */

const painters = {
  paragraph: paintParagraph,
  table: paintTable,
  listing: paintListing,
  diagram: paintDiagram,
  plot: paintPlot,
  problems: paintProblems,
  hints: paintHints,
  bars: paintBars,
  timeline: paintTimeline,
  topology: paintTopology,
  residency: paintResidency,
  address_map: paintAddressMap,
  code: paintCode,
  side_by_side: paintSideBySide,
  sweep: paintSweep,
  front: paintFront,
};

function paintPage(page) {
  document.title = `${page.title} – uvasim`;
  const body = d3.select('body');
  const sections = page.sections.filter(section => section.blocks.length > 0);

  const header = body.append('header');
  header.append('h1').text(page.title);
  if (page.subtitle) header.append('p').text(page.subtitle);
  if (sections.length > 3 && sections.length <= 30) {
    const contents = header.append('nav');
    sections.forEach(({title}, index) => {
      if (title) contents.append('a').attr('href', `#section-${index}`).text(title);
    });
  }

  const main = body.append('main');
  sections.forEach(({title, blocks}, index) => {
    const section = main.append('section').attr('id', `section-${index}`);
    if (title) section.append('h2').text(title);
    for (const block of blocks) {
      painters[block.kind](section.append('div').attr('class', block.kind), block, title);
    }
  });

  const credit = body.append('footer').append('details');
  credit.append('summary').text('Made by uvasim. The plots are drawn with D3; see its licence.');
  credit.append('pre').text(document.getElementById('licence').textContent);
}

document.addEventListener('DOMContentLoaded', () => {
  paintPage(JSON.parse(document.getElementById('page').textContent));
  keepChoices();
});

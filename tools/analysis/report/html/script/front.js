/* global figure, drawCurves, describeMeasure */
/* exported paintFront */

/// A sweep's points by two objectives. A line joins those that no other beats.
function paintFront(parent, {x, y, points}) {
  const series = ['optimal', 'beaten', 'fails a condition'].map((name, standing) => ({
    name,
    isScatter: standing > 0,
    points: points.filter(point => point.standing === standing)
      .sort((a, b) => a.x - b.x || b.y - a.y).map(point => [point.x, point.y, point.name]),
  }));
  const axis = (name, key) => {
    const [low, high] = d3.extent(points, point => point[key]);
    return {...describeMeasure(name), log: low > 0 && high / low > 30};
  };
  figure(parent, 'Pareto front', (svg, width) => drawCurves(svg, width, {
    x: axis(x, 'x'),
    y: axis(y, 'y'),
    series: series.filter(each => each.points.length > 0),
  }));
}

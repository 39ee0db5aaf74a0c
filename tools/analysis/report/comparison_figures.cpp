#include "tools/analysis/report/comparison_figures.hpp"

#include "tools/analysis/report/ranking.hpp"

namespace uvasim::report {
namespace {

FigureColumn column_of(std::string heading, std::span<const ComparedDesign> runs,
                       const std::string& metric) {
  FigureColumn column{std::move(heading)};
  const std::vector<Standing> ranked = rank(runs, metric);
  for (const ComparedDesign& design : runs) {
    const std::optional<double> figure = figure_of(design, metric);
    column.figures.push_back(figure ? format_figure(*figure, metric) : "-");
    column.ratios.push_back(figure ? format_ratio(*figure, ranked.front().figure) : "");
  }
  return column;
}

}  // namespace

std::vector<FigureColumn> figure_columns(const Comparison& comparison) {
  std::vector<FigureColumn> columns;
  const std::string& metric = comparison.metric;
  if (metric != time_metric && metric != one_shot_metric) {
    columns.push_back(column_of(is_latency(metric)          ? "latency"
                                : metric == measured_metric ? "measured"
                                                            : "metric",
                                comparison.designs, metric));
  }
  if (comparison.functional) return columns;
  const char* heading = comparison.lifetimes == Lifetimes::both       ? "steady"
                        : comparison.lifetimes == Lifetimes::one_shot ? "one-shot"
                                                                      : "time";
  columns.push_back(column_of(heading, comparison.designs, time_metric));
  if (comparison.lifetimes == Lifetimes::both) {
    columns.push_back(column_of("one-shot", comparison.one_shots, one_shot_metric));
  }
  return columns;
}

std::vector<std::string> remarks_on(const Comparison& comparison, std::size_t row) {
  std::vector<std::string> remarks;
  const ComparedDesign& design = comparison.designs[row];
  if (!design.assumed.empty()) remarks.push_back(describe_assumptions(design));
  if (design.is_ok() && !comparison.one_shots.empty() && !comparison.one_shots[row].is_ok()) {
    remarks.push_back("in one shot, " + comparison.one_shots[row].verdict);
  }
  return remarks;
}

}  // namespace uvasim::report

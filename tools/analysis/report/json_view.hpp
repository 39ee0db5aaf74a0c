#pragma once

#include <nlohmann/json.hpp>
#include <variant>

#include "sim/base/result/view.hpp"

namespace uvasim::report {

template <class Json = nlohmann::json, class Items, class Convert>
Json list_json(const Items& items, Convert convert) {
  Json all = Json::array();
  for (const auto& item : items) all.push_back(convert(item));
  return all;
}

/// Blocks as a result's `sections` and a page's data hold them, for any of nlohmann's JSON types.
template <class Json>
struct BlockJson {
  Json operator()(const view::Paragraph& block) const {
    return {{"kind", "paragraph"}, {"text", block.text}};
  }
  Json operator()(const view::Table& block) const {
    const auto column = [](const view::Table::Column& each) -> Json {
      return {{"heading", each.heading}, {"number", each.is_number}};
    };
    const auto row = [](const view::Table::Row& each) -> Json {
      return {{"cells", each.cells}, {"marked", each.is_marked}};
    };
    return {{"kind", "table"},
            {"columns", list_json<Json>(block.columns, column)},
            {"rows", list_json<Json>(block.rows, row)}};
  }
  Json operator()(const view::Listing& block) const {
    const auto line = [](const view::Listing::Line& each) -> Json {
      return {{"text", each.text}, {"marked", each.is_marked}};
    };
    return {{"kind", "listing"}, {"lines", list_json<Json>(block.lines, line)}};
  }
  Json operator()(const view::Diagram& block) const {
    const auto box = [](const view::Diagram::Box& each) -> Json {
      return {{"column", each.column}, {"tag", each.tag}, {"text", each.text}};
    };
    const auto arrow = [](const view::Diagram::Arrow& each) -> Json {
      return {
          {"from", each.from}, {"to", each.to}, {"label", each.label}, {"marked", each.is_marked}};
    };
    return {{"kind", "diagram"},
            {"columns", block.columns},
            {"boxes", list_json<Json>(block.boxes, box)},
            {"arrows", list_json<Json>(block.arrows, arrow)}};
  }
  Json operator()(const view::Plot& block) const {
    const auto series = [](const view::Plot::Series& each) -> Json {
      return {{"name", each.name}, {"points", each.points}};
    };
    return {{"kind", "plot"},
            {"x_label", block.x_label},
            {"y_label", block.y_label},
            {"x_logarithmic", block.is_x_logarithmic},
            {"series", list_json<Json>(block.series, series)}};
  }
};

template <class Json>
Json block_json(const view::Block& block) {
  return std::visit(BlockJson<Json>{}, block);
}

template <class Json>
Json section_json(const view::Section& section) {
  return {{"title", section.title}, {"blocks", list_json<Json>(section.blocks, block_json<Json>)}};
}

}  // namespace uvasim::report

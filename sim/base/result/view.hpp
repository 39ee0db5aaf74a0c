#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <variant>
#include <vector>

/// Something to show people, put together once and then printed on a terminal or in a page. All
/// text is plain: each printer escapes it.
namespace uvasim::view {

struct Paragraph {
  std::string text;
};

struct Table {
  struct Column {
    std::string heading;
    bool is_number = false;
    std::size_t terminal_width = 0;  // if not zero, a terminal wraps the cells of this one column
  };
  struct Row {
    std::vector<std::string> cells;
    bool is_marked = false;
  };
  std::vector<Column> columns;
  std::vector<Row> rows;
};

/// Lines of fixed-width text that are never wrapped, such as code or a map of lanes.
struct Listing {
  struct Line {
    std::string text;
    bool is_marked = false;
  };
  std::vector<Line> lines;
};

/// Boxes in columns, top to bottom, and labelled arrows between them.
struct Diagram {
  struct Box {
    std::size_t column = 0;
    std::string tag;  // short, to name it where arrows cannot be drawn
    std::string text;
  };
  struct Arrow {
    std::size_t from = 0;  // into `boxes`
    std::size_t to = 0;
    std::string label;
    bool is_marked = false;
  };
  std::vector<std::string> columns;
  std::vector<Box> boxes;
  std::vector<Arrow> arrows;
};

/// Curves. A terminal leaves them out, so a table should say what matters.
struct Plot {
  struct Series {
    std::string name;
    std::vector<std::pair<double, double>> points;
  };
  std::string x_label;
  std::string y_label;
  bool is_x_logarithmic = false;
  std::vector<Series> series;
};

using Block = std::variant<Paragraph, Table, Listing, Diagram, Plot>;

struct Section {
  std::string title;
  std::vector<Block> blocks;

  void say(std::string text) { blocks.emplace_back(Paragraph{std::move(text)}); }
};

struct Page {
  std::string title;
  std::vector<Section> sections;
};

}  // namespace uvasim::view

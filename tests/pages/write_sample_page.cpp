// Writes a page with every kind of block to standard output. Its argument is put in each text.
#include <iostream>

#include "tools/analysis/report/html/page.hpp"

int main(int argc, char** argv) {
  using namespace uvasim::view;
  const std::string text = argc > 1 ? argv[1] : "";
  const Table table{{{"outcome" + text}, {"runs", true}},
                    {{{"r0=0" + text, "90"}}, {{"r0=1", "10"}, true}}};
  const Listing listing{{{"ld.global.u32 %r1, [%rd1];" + text}, {"bar.sync 0;", true}}};
  const Diagram diagram{{"gpu0" + text, "gpu1", "cpu"},
                        {{0, "a", "W data=1" + text},
                         {0, "b", "fence.sys"},
                         {0, "c", "W flag=1 release.gpu"},
                         {1, "d", "R flag=1 acquire.gpu"},
                         {1, "e", "R data=0"},
                         {2, "f", "W data=2"}},
                        {{0, 1, "po"},
                         {1, 2, "po"},
                         {0, 2, "happens before" + text, true},
                         {2, 3, "rf"},
                         {2, 3, "synchronizes with", true},
                         {3, 4, "po", true},
                         {4, 0, "fr", true},
                         {0, 5, "co"},
                         {5, 5, "itself"}}};
  const Plot plot{"block" + text,
                  "occupancy (%)" + text,
                  true,
                  {{"32 registers" + text, {{32, 50}, {64, 100}, {256, 100}, {1024, 100}}},
                   {"96 registers", {{32, 31}, {64, 31}, {256, 25}, {1024, 0}}}}};
  uvasim::report::write_html(std::cout,
                             {"Sample" + text,
                              {{"Text" + text, {Paragraph{"Some words." + text}, table, listing}},
                               {"Figures", {diagram, plot}},
                               {"Nothing", {Table{}, Listing{}, Diagram{}, Plot{}}}}});
}

#include "tools/analysis/report/html/run_figures.hpp"

namespace uvasim::report::html {

Json code_figure(const Result& result, const Profile& profile) {
  constexpr std::size_t most_kernels = 30;
  Json kernels = Json::array();
  for (const KernelCost& kernel : profile.kernels) {
    if (kernel.lines.empty() || kernels.size() == most_kernels) continue;
    const auto line_json = [&](const LineCost& line) -> Json {
      const auto source = kernel.source.find({line.source_file, line.source_line});
      return {{"ptx_line", line.ptx_line},
              {"ptx", line.text},
              {"file", line.source_file.substr(line.source_file.rfind('/') + 1)},
              {"line", line.source_line},
              {"source", source != kernel.source.end() ? source->second : ""},
              {"instructions", line.instructions},
              {"cycles", line.cycles},
              {"sectors", line.sectors.all},
              {"excess", line.sectors.excess},
              {"conflicts", line.bank_conflicts}};
    };
    kernels.push_back({{"name", kernel.name},
                       {"file", kernel.ptx_file},
                       {"lines", list_json(kernel.lines, line_json)}});
  }
  return {{"timed", !result.functional}, {"kernels", std::move(kernels)}};
}

}  // namespace uvasim::report::html

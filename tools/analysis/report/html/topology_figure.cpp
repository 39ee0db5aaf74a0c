#include "tools/analysis/report/html/run_figures.hpp"

namespace uvasim::report::html {

Json topology_figure(const Result& result, const Profile& profile) {
  const auto node = [](const Topology::Node& each) -> Json {
    return {{"name", each.name}, {"type", each.type}, {"parent", each.parent}};
  };
  const auto direct = [](const Topology::DirectLink& each) -> Json {
    return {{"name", each.name}, {"between", each.between}};
  };
  const auto way = [&](std::uint64_t bytes, Time busy) -> Json {
    return {{"bytes", bytes},
            {"busy", result.time > Time{} && !result.functional
                         ? Json(fraction_of(busy, result.window()))
                         : Json()}};
  };
  const auto link = [&](const LinkUse& each) -> Json {
    return {{"name", each.name},
            {"description", each.description},
            {"up", way(each.upstream_bytes, each.upstream_busy)},
            {"down", way(each.downstream_bytes, each.downstream_busy)}};
  };
  return {{"nodes", list_json(profile.topology.nodes, node)},
          {"direct", list_json(profile.topology.direct_links, direct)},
          {"links", list_json(result.links, link)}};
}

}  // namespace uvasim::report::html

#include "sim/formats/scenario/input/instances.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "sim/base/text.hpp"
#include "sim/formats/scenario/input/names.hpp"
#include "sim/formats/scenario/input/values.hpp"

namespace uvasim::scenario {
namespace {

constexpr std::uint64_t most_instances = 1 << 16;

/// Of the parenthesis at the start of `text`, with what it holds. Zero if it is not closed.
std::size_t length_of_group(std::string_view text) {
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    depth += text[at] == '(' ? 1 : text[at] == ')' ? -1 : 0;
    if (depth == 0) return at + 1;
  }
  return 0;
}

std::string value_in_name(const Yaml& scalar, std::size_t at, std::string_view expression,
                          const Params& params) {
  YamlDocument own(std::make_shared<SourceFile>(SourceFile{"", std::string(expression)}));
  try {
    return std::to_string(read_unsigned(own.scalar(), params));
  } catch (const InputError& error) {
    scalar.fail_at(at, fmt::format("in ${}: {}", expression, error.message()));
  }
}

std::string fill_placeholders(const Yaml& scalar, const Params& params) {
  const std::string_view text = scalar.text();
  std::string filled;
  for (std::size_t at = 0; at < text.size(); ++at) {
    std::string_view expression;
    if (const std::string_view rest = text.substr(at + 1);
        text[at] == '$' && rest.starts_with('(')) {
      expression = rest.substr(0, length_of_group(rest));
      if (expression.empty())
        scalar.fail_at(at, "this '$(' is not closed; if it has a comma, put the value in quotes");
    } else if (text[at] == '$') {
      const std::string_view name = leading_name(rest.substr(0, rest.find('$')));
      if (!name.empty() && params.find(name) != nullptr) expression = name;
      if (!name.empty() && expression.empty() && at > 0 && params.is_within_for()) {
        scalar.fail_at(at,
                       fmt::format("there is no index or param '{}'{}", name,
                                   nearest_word(name, params.names()) != nullptr
                                       ? did_you_mean(name, params.names())
                                       : "; if more of the name follows one, write it as $(i)"));
      }
    }
    filled += expression.empty() ? std::string(1, text[at])
                                 : value_in_name(scalar, at, expression, params);
    at += expression.size();
  }
  return filled;
}

class Instances {
 public:
  Instances(const Yaml& counts, Params& params,
            const std::function<void(const Params::Indices&)>& visit)
      : counts_(counts.entries()), params_(params), visit_(visit) {}

  void visit_from(std::size_t level) {
    params_.set_indices(indices_);
    if (level == counts_.size()) {
      try {
        return visit_(indices_);
      } catch (const InputError& error) {
        fail_for(indices_, error);
      }
    }
    const Yaml& written = *counts_[level].value;
    const std::uint64_t count = read_unsigned(written, params_, 0, most_instances);
    indices_.emplace_back(read_name(*counts_[level].key, "param"), 0);
    for (; indices_.back().second < count; ++indices_.back().second) {
      if (++visited_ > 2 * most_instances)
        written.fail("a 'for' may make up to {} of anything", most_instances);
      visit_from(level + 1);
    }
    indices_.pop_back();
  }

 private:
  std::vector<Yaml::Entry> counts_;
  Params& params_;
  const std::function<void(const Params::Indices&)>& visit_;
  Params::Indices indices_;
  std::uint64_t visited_ = 0;
};

}  // namespace

bool has_placeholders(const Yaml& value) {
  if (value.is_scalar()) return contains(value.text(), "$");
  if (value.is_list())
    return std::ranges::any_of(value.items(),
                               [](const Yaml* item) { return has_placeholders(*item); });
  return std::ranges::any_of(
      value.entries(), [](const Yaml::Entry& entry) { return has_placeholders(*entry.value); });
}

const Yaml& with_values(const Yaml& value, const Params& params) {
  if (!has_placeholders(value)) return value;
  return value.changed([&](const Yaml& scalar) { return fill_placeholders(scalar, params); },
                       {"steps", "kernel", "file", "description"});
}

void for_each_instance(const Yaml& mapping, Params& params,
                       const std::function<void(const Params::Indices&)>& visit) {
  const Yaml* counts = mapping.find("for");
  if (counts == nullptr) return visit({});
  if (!counts->is_mapping() || counts->entries().empty())
    counts->fail("expected an index and its count, such as 'for: {i: 8}'");
  Instances(*counts, params, visit).visit_from(0);
  params.set_indices({});
}

void for_each_named(const Yaml& mapping, Params& params,
                    const std::function<void(const Yaml::Entry&, const Params::Indices&)>& visit) {
  std::set<std::string_view> names;
  for (const Yaml::Entry& entry : mapping.entries()) {
    for_each_instance(*entry.value, params, [&](const Params::Indices& indices) {
      const Yaml& name = with_values(*entry.key, params);
      if (!names.insert(name.text()).second)
        name.fail("'{}' is there already; put each index of a 'for' into the name, as in 'part$i'",
                  name.text());
      visit({&name, &with_values(*entry.value, params)}, indices);
    });
  }
}

void fail_for(const Params::Indices& indices, const InputError& error) {
  std::string message = error.message();
  for (auto index = indices.rbegin(); index != indices.rend(); ++index)
    message = fmt::format("when {} is {}: {}", index->first, index->second, message);
  throw InputError(error.where(), std::move(message));
}

}  // namespace uvasim::scenario

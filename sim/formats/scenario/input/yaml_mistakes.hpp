#pragma once

#include <memory>
#include <string>

#include "sim/formats/scenario/input/yaml.hpp"

// What people get wrong in YAML, in their own terms. Each of these throws an InputError.
namespace uvasim::scenario {

inline constexpr std::size_t deepest_yaml = 64;

[[noreturn]] void refuse_deep_nesting(const SourceLocation& where);

/// Before parsing: what is no text, or would take yaml-cpp too long to refuse.
void check_yaml_source(const std::shared_ptr<const SourceFile>& source);

/// A scalar that is not UTF-8, or that has a no-break space where a plain one would be dropped.
void check_characters(const Yaml& scalar);

/// A list or a mapping in brackets, where a comma has split a call or a number.
void check_commas(const Yaml& collection);

/// `complaint` is yaml-cpp's. `bracketed` is the innermost open value, if that is in brackets.
[[noreturn]] void refuse_syntax(const std::string& complaint, const SourceLocation& where,
                                const Yaml* bracketed);

}  // namespace uvasim::scenario

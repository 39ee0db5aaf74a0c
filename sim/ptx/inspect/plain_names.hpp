#pragma once

#include <set>
#include <string>
#include <string_view>

/// The names of kernels and variables. Each function takes one that is mangled or not.
namespace uvasim::ptx {

/// "void ns::scale<float>(float*)".
std::string demangled(const std::string& ptx_name);

/// As its C++ source has it, without parameters or a variable's function: "ns::scale<float>".
std::string plain_name(const std::string& ptx_name);

/// Without namespaces and template arguments too: "scale".
std::string bare_name(const std::string& ptx_name);

/// Spaces in a C++ name are a matter of taste.
std::string without_spaces(std::string_view name);

/// All that a user may call it, without spaces: the name in the PTX, and the C++ name with or
/// without its namespaces, template arguments and parameters.
std::set<std::string> spellings_of(const std::string& ptx_name);
bool is_name_of(std::string_view word, const std::string& ptx_name);

}  // namespace uvasim::ptx

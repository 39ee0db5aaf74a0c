#include "sim/ptx/inspect/plain_names.hpp"

#include <boost/core/demangle.hpp>

namespace uvasim::ptx {
namespace {

/// `name` without the bracketed list that it ends in, if it does.
std::string_view without_list(std::string_view name, char open, char close) {
  if (!name.ends_with(close)) return name;
  int depth = 0;
  for (std::size_t at = name.size(); at-- > 0;) {
    if (name[at] == close) ++depth;
    if (name[at] == open && --depth == 0) return name.substr(0, at);
  }
  return name;
}

/// The forms of a demangled name, which must outlive them.
struct NameForms {
  explicit NameForms(std::string_view whole)
      : signature(whole.substr(whole.starts_with("void ") ? whole.find(' ') + 1 : 0)),
        instance(without_list(signature, '(', ')')),
        scoped(without_list(instance, '<', '>')) {
    if (const std::size_t scope = scoped.rfind("::"); scope != scoped.npos) own_start = scope + 2;
  }

  std::string_view signature;  // "ns::scale<float>(float*)"
  std::string_view instance;   // "ns::scale<float>"
  std::string_view scoped;     // "ns::scale"
  std::size_t own_start = 0;   // of "scale", in each of them
};

}  // namespace

// Without its ABI tags, in which Numba keeps a hash.
std::string demangled(const std::string& ptx_name) {
  if (!ptx_name.starts_with("_Z")) return ptx_name;
  std::string name = boost::core::demangle(ptx_name.c_str());
  for (std::size_t tag = name.find("[abi:"); tag != name.npos; tag = name.find("[abi:", tag))
    name.erase(tag, std::min(name.find(']', tag), name.size()) - tag + 1);
  return name;
}

std::string plain_name(const std::string& ptx_name) {
  if (ptx_name.starts_with("_ZZ")) return bare_name(ptx_name);
  const std::string whole = demangled(ptx_name);
  return std::string(NameForms(whole).instance);
}

std::string bare_name(const std::string& ptx_name) {
  const std::string whole = demangled(ptx_name);
  const NameForms forms(whole);
  return std::string(forms.scoped.substr(forms.own_start));
}

std::string without_spaces(std::string_view name) {
  std::string compact(name);
  std::erase(compact, ' ');
  return compact;
}

std::set<std::string> spellings_of(const std::string& ptx_name) {
  const std::string whole = demangled(ptx_name);
  const NameForms forms(whole);
  std::set<std::string> spellings{ptx_name};
  for (const std::string_view form : {forms.signature, forms.instance, forms.scoped}) {
    spellings.insert({without_spaces(form), without_spaces(form.substr(forms.own_start))});
  }
  return spellings;
}

bool is_name_of(std::string_view word, const std::string& ptx_name) {
  return spellings_of(ptx_name).contains(without_spaces(word));
}

}  // namespace uvasim::ptx

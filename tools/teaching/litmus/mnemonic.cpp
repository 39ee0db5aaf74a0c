#include "tools/teaching/litmus/mnemonic.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "sim/base/lookup.hpp"
#include "sim/base/text.hpp"

namespace uvasim::litmus {
namespace {

template <class Meaning>
using Words = std::map<std::string_view, Meaning>;

const Words<Scope> scope_words{
    {"cta", Scope::cta}, {"cluster", Scope::cluster}, {"gpu", Scope::gpu}, {"sys", Scope::sys}};
const Words<Scope> membar_words{{"cta", Scope::cta}, {"gl", Scope::gpu}, {"sys", Scope::sys}};
const Words<Proxy> proxy_words{{"alias", Proxy::generic},
                               {"surface", Proxy::surface},
                               {"texture", Proxy::texture},
                               {"constant", Proxy::constant}};
const Words<Proxy> load_words{{"ld", Proxy::generic},
                              {"suld", Proxy::surface},
                              {"tld", Proxy::texture},
                              {"cold", Proxy::constant}};
const Words<Proxy> store_words{{"st", Proxy::generic}, {"sust", Proxy::surface}};
const Words<Operation> arithmetic_words{
    {"add", Operation::add},     {"sub", Operation::subtract}, {"mul", Operation::multiply},
    {"div", Operation::divide},  {"and", Operation::bit_and},  {"or", Operation::bit_or},
    {"xor", Operation::bit_xor}, {"min", Operation::minimum},  {"max", Operation::maximum}};
const Words<Operation> branch_words{{"beq", Operation::equal},   {"bne", Operation::not_equal},
                                    {"blt", Operation::less},    {"ble", Operation::at_most},
                                    {"bgt", Operation::greater}, {"bge", Operation::at_least}};
const Words<Ordering> load_orderings{{"relaxed", Ordering::relaxed},
                                     {"acquire", Ordering::acquire}};
const Words<Ordering> store_orderings{{"relaxed", Ordering::relaxed},
                                      {"release", Ordering::release}};
const Words<Ordering> atomic_orderings{{"relaxed", Ordering::relaxed},
                                       {"acquire", Ordering::acquire},
                                       {"release", Ordering::release},
                                       {"acq_rel", Ordering::acq_rel}};
const Words<Ordering> fence_orderings{{"sc", Ordering::sc},
                                      {"acquire", Ordering::acquire},
                                      {"release", Ordering::release},
                                      {"acq_rel", Ordering::acq_rel}};

/// The parts of a mnemonic after the first, which may come in any order.
class Qualifiers {
 public:
  Qualifiers(const Tokens& tokens, const Token& word)
      : tokens_(tokens), word_(word), left_(split(word.text, '.')) {
    left_.erase(left_.begin());
  }

  bool take(std::string_view name) {
    offered_.emplace_back(name);
    const auto found = std::ranges::find(left_, name);
    if (found == left_.end()) return false;
    left_.erase(found);
    return true;
  }

  template <class Meaning>
  std::optional<Meaning> take(const Words<Meaning>& words) {
    for (const auto& word : words) {
      if (take(word.first)) return word.second;
    }
    return std::nullopt;
  }

  template <class Meaning>
  Meaning require(const Words<Meaning>& words) {
    if (const std::optional<Meaning> meaning = take(words)) return *meaning;
    finish();
    const auto first = offered_.end() - static_cast<std::ptrdiff_t>(words.size());
    tokens_.fail(word_, "'{}' needs one of .{}", word_.text,
                 fmt::join(first, offered_.end(), ", ."));
  }

  void finish() const {
    if (left_.empty()) return;
    Token at = word_;
    at.column += static_cast<std::uint32_t>(left_.front().data() - word_.text.data());
    const bool is_repeated = is_among(left_.front(), offered_);
    tokens_.fail(at, "'.{}' does not fit in '{}'{}", left_.front(), word_.text,
                 is_repeated ? "" : did_you_mean(left_.front(), offered_));
  }

 private:
  const Tokens& tokens_;
  const Token& word_;
  std::vector<std::string_view> left_;
  std::vector<std::string> offered_;
};

Instruction plain_access(Instruction::Kind kind, Proxy proxy, const Words<Ordering>& orderings,
                         Qualifiers& qualifiers) {
  Instruction access{.kind = kind, .proxy = proxy};
  qualifiers.take("global");
  if (qualifiers.take("weak")) return access;
  if (qualifiers.take("volatile")) {
    access.ordering = Ordering::relaxed;
  } else if (const std::optional<Ordering> ordering = qualifiers.take(orderings)) {
    access.ordering = *ordering;
    access.scope = qualifiers.require(scope_words);
  }
  return access;
}

Instruction atomic_access(Instruction::Kind kind, Qualifiers& qualifiers) {
  Instruction access{.kind = kind};
  qualifiers.take("global");
  access.ordering = qualifiers.take(atomic_orderings).value_or(Ordering::relaxed);
  access.scope = qualifiers.take(scope_words).value_or(Scope::gpu);
  const bool returns_value = kind == Instruction::Kind::atomic;
  if (returns_value && qualifiers.take("cas")) {
    access.kind = Instruction::Kind::compare_and_swap;
  } else if (!returns_value || !qualifiers.take("exch")) {
    access.operation = qualifiers.require(arithmetic_words);
  }
  return access;
}

Instruction fence_of(bool is_membar, Qualifiers& qualifiers) {
  if (qualifiers.take("proxy")) {
    return {.kind = Instruction::Kind::proxy_fence, .proxy = qualifiers.require(proxy_words)};
  }
  Instruction fence{.kind = Instruction::Kind::fence, .ordering = Ordering::sc};
  if (!is_membar) fence.ordering = qualifiers.take(fence_orderings).value_or(Ordering::acq_rel);
  fence.scope = qualifiers.require(is_membar ? membar_words : scope_words);
  return fence;
}

std::optional<Instruction> instruction_of(std::string_view opcode, Qualifiers& qualifiers) {
  using Kind = Instruction::Kind;
  if (const Proxy* proxy = find_in(load_words, opcode)) {
    return plain_access(Kind::load, *proxy, load_orderings, qualifiers);
  }
  if (const Proxy* proxy = find_in(store_words, opcode)) {
    return plain_access(Kind::store, *proxy, store_orderings, qualifiers);
  }
  if (opcode == "atom") return atomic_access(Kind::atomic, qualifiers);
  if (opcode == "red") return atomic_access(Kind::reduction, qualifiers);
  if (opcode == "fence" || opcode == "membar") return fence_of(opcode == "membar", qualifiers);
  if (opcode == "bar" || opcode == "barrier") {
    qualifiers.take("cta");
    const Words<Kind> kinds{{"sync", Kind::barrier_sync}, {"arrive", Kind::barrier_arrive}};
    return Instruction{.kind = qualifiers.require(kinds), .scope = Scope::cta};
  }
  if (opcode == "mov") return Instruction{};
  if (const Operation* operation = find_in(arithmetic_words, opcode)) {
    return Instruction{.operation = *operation};
  }
  if (const Operation* comparison = find_in(branch_words, opcode)) {
    return Instruction{.kind = Kind::branch, .operation = *comparison};
  }
  if (opcode == "goto" || opcode == "bra") return Instruction{.kind = Kind::jump};
  return std::nullopt;
}

}  // namespace

Instruction decode_mnemonic(const Tokens& tokens, const Token& word) {
  const std::string_view opcode = word.text.substr(0, word.text.find('.'));
  Qualifiers qualifiers(tokens, word);
  std::optional<Instruction> instruction = instruction_of(opcode, qualifiers);
  if (!instruction) {
    tokens.fail(word,
                "the model has no instruction '{}'; it has ld, st, atom, red, "
                "fence, membar, bar, arithmetic and branches",
                opcode);
  }
  qualifiers.finish();
  instruction->mnemonic = word.text;
  return *instruction;
}

std::string_view name_of(Scope scope) {
  const auto is_it = [&](const auto& word) { return word.second == scope; };
  return std::ranges::find_if(scope_words, is_it)->first;
}

std::optional<Proxy> proxy_named(std::string_view name) {
  if (name == "generic") return Proxy::generic;
  if (name == "alias" || !proxy_words.contains(name)) return std::nullopt;
  return proxy_words.at(name);
}

}  // namespace uvasim::litmus

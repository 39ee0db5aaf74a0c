#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include "tools/teaching/litmus/test.hpp"
#include "tools/teaching/litmus/tokens.hpp"

/// Finds a test's registers, locations and threads by name, while it is being read.
namespace uvasim::litmus {

/// Whether `text` is `letter` and a number.
inline bool is_numbered(std::string_view text, char letter) {
  return text.size() > 1 && text[0] == letter &&
         text.find_first_not_of("0123456789", 1) == std::string_view::npos;
}

inline bool is_register(const Token& token) { return is_numbered(token.text, 'r'); }

template <class Item>
std::optional<std::size_t> index_of(const std::vector<Item>& items, std::string Item::*key,
                                    std::string_view text) {
  const auto found = std::ranges::find(items, text, key);
  if (found == items.end()) return std::nullopt;
  return static_cast<std::size_t>(found - items.begin());
}

/// These take the next token. A register or a name that is new is added, and starts as 0.
std::size_t take_register(Tokens& tokens, Thread& thread);
std::size_t take_name(Tokens& tokens, Test& test);

/// The thread that `token` names, as "P1" or "1".
std::size_t find_thread(const Tokens& tokens, const Token& token, const Test& test);

}  // namespace uvasim::litmus

#include "tools/teaching/litmus/symbols.hpp"

#include <fmt/format.h>

namespace uvasim::litmus {

std::size_t take_register(Tokens& tokens, Thread& thread) {
  if (!is_register(tokens.peek())) tokens.fail_expecting("a register such as r0");
  const std::string_view text = tokens.take().text;
  if (const auto known = index_of(thread.registers, &Register::name, text)) return *known;
  thread.registers.push_back({std::string(text)});
  return thread.registers.size() - 1;
}

std::size_t take_name(Tokens& tokens, Test& test) {
  if (is_register(tokens.peek())) {
    tokens.fail(tokens.peek(), "expected a location's name; a register cannot hold an address");
  }
  const std::string_view text = tokens.take_word("a location's name").text;
  if (const auto known = index_of(test.names, &Name::text, text)) return *known;
  const std::size_t index = test.names.size();
  test.names.push_back({std::string(text), index, index});
  return index;
}

std::size_t find_thread(const Tokens& tokens, const Token& token, const Test& test) {
  const std::string name =
      fmt::format("{}{}", token.kind == Token::Kind::number ? "P" : "", token.text);
  const std::optional<std::size_t> thread = index_of(test.threads, &Thread::name, name);
  if (!thread) tokens.fail(token, "there is no thread {}", name);
  return *thread;
}

}  // namespace uvasim::litmus

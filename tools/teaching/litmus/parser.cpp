#include "tools/teaching/litmus/parser.hpp"

#include "tools/teaching/litmus/mnemonic.hpp"
#include "tools/teaching/litmus/readers.hpp"
#include "tools/teaching/litmus/symbols.hpp"

namespace uvasim::litmus {
namespace {

/// These come before the threads do.
struct RegisterValue {
  Token thread;
  Register declared;
};

Value read_initial_value(Tokens& tokens) {
  tokens.expect("=");
  if (tokens.peek().kind == Token::Kind::word || tokens.peek().text == "&") {
    tokens.fail(tokens.peek(), "an initial value is a number; the model has no pointers");
  }
  return tokens.take_number();
}

RegisterValue read_register_value(Tokens& tokens) {
  const Token& thread = tokens.take();
  tokens.expect(":");
  if (!is_register(tokens.peek())) tokens.fail_expecting("a register such as r0");
  return {thread, {std::string(tokens.take().text), read_initial_value(tokens)}};
}

void read_location(Tokens& tokens, Test& test) {
  if (index_of(test.names, &Name::text, tokens.peek().text)) {
    tokens.fail(tokens.peek(), "'{}' is already declared", tokens.peek().text);
  }
  Name& name = test.names[take_name(tokens, test)];
  if (tokens.peek().text == "[") tokens.fail(tokens.peek(), "the model has no arrays");
  if (!tokens.take_if("@")) {
    name.initial = read_initial_value(tokens);
    return;
  }
  const std::optional<Proxy> proxy = proxy_named(tokens.peek().text);
  if (!proxy) tokens.fail_expecting("generic, surface, texture or constant");
  tokens.take();
  tokens.expect("aliases");
  const auto target = index_of(test.names, &Name::text, tokens.peek().text);
  if (!target || &test.names[*target] == &name) tokens.fail_expecting("a location declared above");
  tokens.take();
  name.location = test.names[*target].location;
  if (proxy != Proxy::generic) name.address = test.names[*target].address;
}

std::vector<RegisterValue> read_initial_state(Tokens& tokens, Test& test) {
  std::vector<RegisterValue> registers;
  if (!tokens.take_if("{")) tokens.fail_expecting("'{' and the initial values");
  while (!tokens.take_if("}")) {
    if (tokens.peek(1).text == ":") {
      registers.push_back(read_register_value(tokens));
    } else {
      read_location(tokens, test);
    }
    if (tokens.peek().text != "}") tokens.expect(";");
  }
  return registers;
}

}  // namespace

Test parse(const std::shared_ptr<const SourceFile>& source) {
  Tokens tokens(source);
  Test test{{source}, tokens.title(), tokens.first_remark()};
  const std::vector<RegisterValue> initial_values = read_initial_state(tokens, test);
  read_threads(tokens, test);
  for (const RegisterValue& value : initial_values) {
    auto& registers = test.threads[find_thread(tokens, value.thread, test)].registers;
    if (const auto used = index_of(registers, &Register::name, value.declared.name)) {
      registers[*used] = value.declared;
    } else {
      registers.push_back(value.declared);
    }
  }
  read_final_clauses(tokens, test);
  return test;
}

}  // namespace uvasim::litmus

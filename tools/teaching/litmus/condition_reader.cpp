#include <fmt/format.h>

#include <array>
#include <map>

#include "sim/base/lookup.hpp"
#include "tools/teaching/litmus/readers.hpp"
#include "tools/teaching/litmus/symbols.hpp"

namespace uvasim::litmus {
namespace {

constexpr int deepest_nesting = 200;

Observed read_observed_register(Tokens& tokens, const Test& test) {
  const std::size_t index = find_thread(tokens, tokens.take(), test);
  const Thread& thread = test.threads[index];
  tokens.expect(":");
  const Token& name = tokens.take_word("a register");
  const auto known = index_of(thread.registers, &Register::name, name.text);
  if (!known) tokens.fail(name, "{} has no register {}", thread.name, name.text);
  return {fmt::format("{}:{}", thread.name, name.text), index, *known};
}

Observed read_observed_location(Tokens& tokens, const Test& test) {
  const bool is_bracketed = tokens.take_if("[");
  const Token& name = tokens.take_word("a number, a location or a register such as P0:r1");
  if (is_register(name)) {
    tokens.fail(name, "say whose register this is, as in P0:{}", name.text);
  }
  const auto known = index_of(test.names, &Name::text, name.text);
  if (!known) {
    std::vector<std::string> names;
    for (const Name& each : test.names) names.push_back(each.text);
    tokens.fail(name, "there is no location '{}'{}", name.text, did_you_mean(name.text, names));
  }
  if (is_bracketed) tokens.expect("]");
  return {std::string(name.text), std::nullopt, test.names[*known].location};
}

/// Gives its index into Test::observed.
std::size_t read_observed(Tokens& tokens, Test& test) {
  Observed observed = tokens.peek(1).text == ":" ? read_observed_register(tokens, test)
                                                 : read_observed_location(tokens, test);
  if (const auto known = index_of(test.observed, &Observed::text, observed.text)) return *known;
  test.observed.push_back(std::move(observed));
  return test.observed.size() - 1;
}

class FormulaReader {
 public:
  FormulaReader(Tokens& tokens, Test& test, Formula& formula)
      : tokens_(tokens), test_(test), formula_(formula) {}

  void read_disjunction(int depth = 0) {
    read_conjunction(depth);
    while (tokens_.take_if("\\/")) {
      read_conjunction(depth);
      add(Operation::bit_or);
    }
  }

 private:
  using Kind = Formula::Step::Kind;

  void add(Operation operation) { formula_.steps.push_back({Kind::operation, 0, operation}); }
  void add(Value constant) { formula_.steps.push_back({Kind::constant, constant}); }

  void read_conjunction(int depth) {
    read_statement(depth);
    while (tokens_.take_if("/\\")) {
      read_statement(depth);
      add(Operation::bit_and);
    }
  }

  void read_statement(int depth) {
    if (depth > deepest_nesting) tokens_.fail(tokens_.peek(), "this is nested too deeply");
    if (tokens_.take_if("~") || tokens_.take_if("not")) {
      read_statement(depth + 1);
      add(0);
      add(Operation::equal);
    } else if (tokens_.take_if("(")) {
      read_disjunction(depth + 1);
      tokens_.expect(")");
    } else if (tokens_.peek().text == "true" || tokens_.peek().text == "false") {
      add(tokens_.take().text == "true" ? 1 : 0);
    } else {
      read_comparison();
    }
  }

  void read_comparison() {
    static const std::map<std::string_view, Operation> signs{
        {"=", Operation::equal},    {"==", Operation::equal},   {"!=", Operation::not_equal},
        {"<", Operation::less},     {"<=", Operation::at_most}, {">", Operation::greater},
        {">=", Operation::at_least}};
    read_side();
    if (!signs.contains(tokens_.peek().text)) tokens_.fail_expecting("a comparison such as '=='");
    const Operation sign = signs.at(tokens_.take().text);
    read_side();
    add(sign);
  }

  void read_side() {
    if (tokens_.peek().kind == Token::Kind::number && tokens_.peek(1).text != ":") {
      add(tokens_.take_number());
    } else {
      formula_.steps.push_back({Kind::observed, static_cast<Value>(read_observed(tokens_, test_))});
    }
  }

  Tokens& tokens_;
  Test& test_;
  Formula& formula_;
};

void read_condition(Tokens& tokens, Test& test) {
  const Token& first = tokens.peek();
  if (tokens.take_if("~") || tokens.take_if("not")) {
    tokens.expect("exists");
    test.quantifier = Quantifier::not_exists;
  } else if (tokens.take_if("exists")) {
    test.quantifier = Quantifier::exists;
  } else if (!tokens.take_if("forall")) {
    tokens.fail_expecting("'exists', '~exists' or 'forall'");
  }
  FormulaReader(tokens, test, test.condition).read_disjunction();
  test.condition_text = tokens.text_since(first);
  tokens.take_if(";");
}

void observe_everything(Test& test) {
  for (std::size_t index = 0; index < test.threads.size(); ++index) {
    const Thread& thread = test.threads[index];
    for (std::size_t each = 0; each < thread.registers.size(); ++each) {
      test.observed.push_back({thread.name + ":" + thread.registers[each].name, index, each});
    }
  }
  for (std::size_t index = 0; index < test.names.size(); ++index) {
    const Name& name = test.names[index];
    if (name.location == index) test.observed.push_back({name.text, std::nullopt, index});
  }
}

}  // namespace

bool at_final_clauses(const Tokens& tokens) {
  constexpr std::array words{"", "exists", "~", "not", "forall", "filter", "locations"};
  return is_among(tokens.peek().text, words);
}

void read_final_clauses(Tokens& tokens, Test& test) {
  if (tokens.take_if("locations")) {
    tokens.expect("[");
    while (!tokens.take_if("]")) {
      read_observed(tokens, test);
      if (tokens.peek().text != "]") tokens.expect(";");
    }
  }
  const bool has_locations = !test.observed.empty();
  if (tokens.take_if("filter")) FormulaReader(tokens, test, test.filter).read_disjunction();
  if (tokens.peek().kind != Token::Kind::end) read_condition(tokens, test);
  if (tokens.peek().kind != Token::Kind::end) tokens.fail_expecting("the end of the test");
  if (!has_locations && test.filter.steps.empty() && test.condition_text.empty()) {
    observe_everything(test);
  }
}

}  // namespace uvasim::litmus

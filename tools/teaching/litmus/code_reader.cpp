
#include <map>

#include "tools/teaching/litmus/mnemonic.hpp"
#include "tools/teaching/litmus/readers.hpp"
#include "tools/teaching/litmus/symbols.hpp"

namespace uvasim::litmus {
namespace {

Place read_place(Tokens& tokens) {
  if (!tokens.take_if("@")) tokens.fail_expecting("a place such as '@cta 0,gpu 0' or '@cpu'");
  if (tokens.take_if("cpu")) return {.is_cpu = true};
  Place place;
  if (!tokens.take_if("cta")) tokens.fail_expecting("'cta' or 'cpu'");
  place.cta = tokens.take_number();
  tokens.expect(",");
  if (tokens.take_if("cluster")) {
    place.cluster = tokens.take_number();
    tokens.expect(",");
  }
  tokens.expect("gpu");
  place.gpu = tokens.take_number();
  return place;
}

void read_headings(Tokens& tokens, Test& test) {
  do {
    const Token& name = tokens.peek();
    if (!is_numbered(name.text, 'P')) tokens.fail_expecting("a thread such as P0");
    if (index_of(test.threads, &Thread::name, name.text)) {
      tokens.fail(name, "there is already a thread {}", name.text);
    }
    Thread thread{std::string(tokens.take().text), read_place(tokens)};
    thread.column.push_back(tokens.text_since(name));
    test.threads.push_back(std::move(thread));
  } while (tokens.take_if("|"));
  tokens.expect(";");
}

/// Reads the cells of one thread.
class ColumnReader {
 public:
  ColumnReader(Tokens& tokens, Test& test, Thread& thread)
      : tokens_(tokens), test_(test), thread_(thread) {}

  void read_cell() {
    const Token& first = tokens_.peek();
    if (first.kind == Token::Kind::word && tokens_.peek(1).text == ":") read_label();
    if (tokens_.peek().text != "|" && tokens_.peek().text != ";") read_instruction();
    thread_.column.push_back(tokens_.text_since(first));
  }

  void resolve_labels() const {
    for (const auto& [index, label] : jumps_) {
      if (!labels_.contains(label.text)) {
        tokens_.fail(label, "{} has no label '{}'", thread_.name, label.text);
      }
      thread_.code[index].target = labels_.at(label.text);
    }
  }

 private:
  using Kind = Instruction::Kind;

  void read_label() {
    const Token& label = tokens_.take();
    tokens_.take();
    if (!labels_.emplace(label.text, thread_.code.size()).second) {
      tokens_.fail(label, "{} already has a label '{}'", thread_.name, label.text);
    }
  }

  void read_instruction() {
    const Token& word = tokens_.take_word("an instruction");
    Instruction instruction = decode_mnemonic(tokens_, word);
    if (thread_.place.is_cpu && instruction.scope != Scope::sys) {
      tokens_.fail(word,
                   "{} runs on the CPU, which has no scope but .sys and no "
                   "barriers",
                   thread_.name);
    }
    // The dialect's "ld r0, 1" sets a register.
    const Token& source = tokens_.peek(2);
    if (word.text == "ld" && (source.kind == Token::Kind::number || is_register(source))) {
      instruction.kind = Kind::compute;
    }
    read_operands(instruction);
    thread_.code.push_back(std::move(instruction));
  }

  /// A letter for each operand: result, address, value, number or label.
  static std::string_view shape_of(const Instruction& instruction) {
    switch (instruction.kind) {
      case Kind::load: return "ra";
      case Kind::store:
      case Kind::reduction: return "av";
      case Kind::atomic: return "rav";
      case Kind::compare_and_swap: return "ravv";
      case Kind::barrier_sync:
      case Kind::barrier_arrive: return "nvv";
      case Kind::compute: return instruction.operation == Operation::replace ? "rv" : "rvv";
      case Kind::branch: return "vvl";
      case Kind::jump: return "l";
      default: return "";
    }
  }

  void read_operands(Instruction& instruction) {
    const std::string_view shape = shape_of(instruction);
    const bool is_barrier = shape.starts_with('n');
    for (std::size_t index = 0; index < shape.size(); ++index) {
      if (index > 0 && is_barrier && tokens_.peek().text != ",") break;
      if (index > 0) tokens_.expect(",");
      switch (shape[index]) {
        case 'r': instruction.result = take_register(tokens_, thread_); break;
        case 'a': instruction.name = read_address(); break;
        case 'v': instruction.operands.push_back(read_value()); break;
        case 'n': instruction.operands.push_back({.constant = tokens_.take_number()}); break;
        default: jumps_.emplace_back(thread_.code.size(), tokens_.take_word("a label"));
      }
    }
  }

  std::size_t read_address() {
    const bool is_bracketed = tokens_.take_if("[");
    const std::size_t name = take_name(tokens_, test_);
    if (is_bracketed) tokens_.expect("]");
    return name;
  }

  Operand read_value() {
    if (is_register(tokens_.peek())) return {take_register(tokens_, thread_)};
    if (tokens_.peek().kind != Token::Kind::number) {
      tokens_.fail_expecting("a number or a register");
    }
    return {.constant = tokens_.take_number()};
  }

  Tokens& tokens_;
  Test& test_;
  Thread& thread_;
  std::map<std::string_view, std::size_t> labels_;
  std::vector<std::pair<std::size_t, Token>> jumps_;
};

}  // namespace

void read_threads(Tokens& tokens, Test& test) {
  read_headings(tokens, test);
  std::vector<ColumnReader> columns;
  for (Thread& thread : test.threads) columns.emplace_back(tokens, test, thread);

  while (!at_final_clauses(tokens)) {
    for (ColumnReader& column : columns) {
      column.read_cell();
      const bool is_last = &column == &columns.back();
      if (tokens.peek().text == (is_last ? "|" : ";")) {
        tokens.fail(tokens.peek(),
                    "a row needs a cell for each thread, and this "
                    "test has {}",
                    columns.size());
      }
      tokens.expect(is_last ? ";" : "|");
    }
  }
  for (const ColumnReader& column : columns) column.resolve_labels();
}

}  // namespace uvasim::litmus

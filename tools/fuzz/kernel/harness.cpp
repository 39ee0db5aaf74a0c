// The bytes choose instructions from the opcode table, and awkward operands for them, so that the
// fuzzer spends its time beyond the parser. With FUZZ_SHOW set, the PTX is printed.

#include "tools/fuzz/harness.hpp"

#include <fmt/format.h>

#include <string>
#include <vector>

#include "sim/ptx/operations/mnemonic.hpp"
#include "tools/fuzz/kernel_runner.hpp"

namespace uvasim::fuzz {
namespace {

using ptx::split;
using ptx::Type;

constexpr std::string_view declarations = R"(.version 8.0
.target sm_90
.extern .func (.param .b32 r) vprintf(.param .b64 a, .param .b64 b);
.extern .func __assertfail(.param .b64 a, .param .b64 b, .param .b32 c, .param .b64 d, .param .b64 e);
.extern .func (.param .b64 r) malloc(.param .b64 a);
.extern .func free(.param .b64 a);
.global .align 16 .b8 g[64]; .const .align 16 .b8 c[36]; .shared .align 16 .b8 s[256];)";

constexpr std::string_view registers = R"({
.reg .pred %p<4>; .reg .b16 %h<4>; .reg .b32 %r<4>; .reg .b64 %x<4>; .local .align 16 .b8 l[48];
mov.u32 %r0, %tid.x; mul.wide.u32 %x0, %r0, 16; setp.lt.u32 %p0, %r0, 7; mov.u64 %x1, f;
T: .branchtargets L0, L1, L2; P: .callprototype _ ();)";

class Writer {
 public:
  explicit Writer(std::string_view bytes) : bytes_(bytes) {}

  std::vector<std::string> lines() {
    std::vector<std::string> lines;
    const auto add = [&](std::string_view text) {
      for (const std::string_view line : split(text, '\n')) lines.emplace_back(line);
    };
    add(declarations);
    for (const char* head : {".func (.reg .b32 r) f(.param .b64 p)", ".entry k(.param .b64 p)"}) {
      add(head);
      add(registers);
      for (const char* next : {"L0:", "L1:", "L2:", "}"}) {
        for (std::size_t count = choose(4); count > 0; --count) add(statement());
        add(next);
      }
    }
    return lines;
  }

 private:
  std::size_t choose(std::size_t choices) {
    std::size_t value = 0;
    for (std::size_t reach = 1; reach < choices && !bytes_.empty(); reach *= 128) {
      value = value * 128 + static_cast<unsigned char>(bytes_.front());
      bytes_.remove_prefix(1);
    }
    return value % choices;
  }
  std::string one_of(std::string_view choices) {
    const std::vector<std::string_view> all = split(choices, '|');
    return std::string(all[choose(all.size())]);
  }

  std::string statement() {
    const std::string guard = one_of("||||@%p0|@!%p0|@%p1");
    if (choose(4) == 0) return guard + " " + control() + ";";
    const ptx::Opcode& row = ptx::opcode_table()[choose(ptx::opcode_table().size())];
    std::string mnemonic(row.name);
    for (const std::string_view groups : {row.modifiers, row.types}) {
      for (const std::string_view group : split(groups, ' ')) {
        if (group.ends_with('?') && choose(2) == 0) continue;
        mnemonic += "." + one_of(group.substr(0, group.find('?')));
      }
    }
    operation_ = ptx::make_operation(mnemonic);
    list_length_ = std::size_t{1} << choose(4);
    std::vector<std::string> operands;
    for (const std::string_view pattern : split(row.operands, ' ')) {
      if (pattern.ends_with("carry") || (pattern.ends_with('?') && choose(2) == 0)) continue;
      if (pattern != "hint" || operation_.has("L2::cache_hint"))
        operands.push_back(operand(pattern));
    }
    return fmt::format("{} {} {};", guard, mnemonic, fmt::join(operands, ", "));
  }

  /// What the table's rows would seldom give.
  std::string control() {
    const std::string word = source(Type::b32);
    const std::string wide = source(Type::b64);
    return fmt::format(
        fmt::runtime(one_of(
            "bra L0|bra L1|bra L2|brx.idx {0}, T|ret|bar.sync 0|call (%r1), f, ({1})|"
            "call (%r1), %x1, ({1}), P|call (%r2), vprintf, ({1}, %x0)|call (%x2), malloc, ({1})|"
            "call free, ({1})|call __assertfail, ({1}, 0, 1, %x0, 1)|alloca.u64 %x2, {1}|"
            "add.u32 %r0, %r0, 1; setp.lt.u32 %p1, %r0, {0}|add.u64 %x2, %x0, {1}|"
            "cvta.shared.u64 %x3, {1}|cvta.local.u64 %x3, {1}|mov.u32 %r3, {0}")),
        word, wide);
  }

  std::string operand(std::string_view pattern) {
    if (pattern == "label" || pattern == "call") return one_of("L0|L1|L2");
    if (pattern == "labels") return "T";
    if (pattern == "[*]") return fmt::format("[{}, {}]", reg(Type::b64), list(Type::b32, false, 4));
    if (pattern.starts_with('[')) {
      const std::string base = one_of("%x0|%x0|%x1|%x2|%x3|%r1|0|s|s|l|c|g|p");
      return fmt::format("[{}+{}]", base, one_of("0|0|0|4|16|32|44|240|496|512|-16|1<<32"));
    }
    const auto marked = [&](char mark) { return pattern.find(mark) != std::string_view::npos; };
    const Type type = type_of(pattern);
    if (marked('*')) {
      const std::size_t length = marked('S') ? std::size_t{1} << choose(4) : list_length_;
      return list(bytes_of(type) == 8 ? Type::b64 : Type::b32, marked('='), length);
    }
    if (marked('{') && operation_.mode.vector > 1) {
      return list(type, marked('='), operation_.mode.vector);
    }
    if (marked('<') && choose(3) == 0) return list(choose(2) == 0 ? Type::b32 : Type::b16, true, 2);
    if (marked('.')) return one_of("||||-") + reg(type) + one_of("||.b0|.h1|.b3210|.h32|.b7");
    if (marked('|') && choose(2) == 0) return reg(type) + "|%p1";
    const Type held = (marked('~') || marked('{')) && choose(4) == 0 ? Type::b64 : type;
    return marked('=') ? reg(held) : source(held);
  }

  Type type_of(std::string_view pattern) const {
    pattern.remove_prefix(pattern.find_first_not_of("=~{<*"));
    const std::string_view name = pattern.substr(0, pattern.find_first_of("}>|?."));
    const ptx::Mode& mode = operation_.mode;
    if (name == "T" || name == "S") return name == "T" ? mode.type : mode.source_type;
    if (name == "hint" || (name == "W" && bytes_of(mode.type) == 4)) return Type::b64;
    return ptx::type_named(name).value_or(Type::b32);
  }

  std::string list(Type type, bool are_results, std::size_t length) {
    std::vector<std::string> parts(length);
    for (std::string& part : parts) part = are_results ? reg(type) : source(type);
    return fmt::format("{{{}}}", fmt::join(parts, ", "));
  }

  std::string reg(Type type) {
    const unsigned bytes = bytes_of(type);
    const char letter = bytes == 0 ? 'p' : bytes <= 2 ? 'h' : bytes == 4 ? 'r' : 'x';
    return fmt::format("%{}{}", letter, choose(4));
  }

  std::string source(Type type) {
    if (choose(2) == 0) return reg(type);
    if (is_float(type)) return one_of("0|1|-1|0x7C00|1e30|-1e300|1e-40|0f7FC00000|0fFF800000");
    return one_of("0|1|-1|4|16|32|33|64|255|4096|0x7FFFFFFF|1<<31|1<<32|1<<48|1<<63|%laneid|s|l|g");
  }

  std::string_view bytes_;
  ptx::Operation operation_;
  std::size_t list_length_ = 1;
};

}  // namespace

/// A statement that is refused is left out.
void try_bytes(std::string_view bytes) {
  for (std::vector<std::string> lines = Writer(bytes).lines();;) {
    const std::string text = fmt::format("{}\n", fmt::join(lines, "\n"));
    std::shared_ptr<const ptx::Module> module;
    try {
      module = ptx::load_module({"input", text});
      if (std::getenv("FUZZ_SHOW") != nullptr) fmt::print(stderr, "{}", text);
      module->find_kernel("k")->require_supported();
    } catch (const InputError& error) {
      std::string& line = lines.at(error.where().line - 1);
      insist(line.ends_with(';'), "only a statement is refused");
      line.clear();
      continue;
    }
    return run_kernel(*module, *module->find_kernel("k"));
  }
}

}  // namespace uvasim::fuzz

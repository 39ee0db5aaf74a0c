#pragma once

#include <string_view>

#include "tools/teaching/litmus/test.hpp"
#include "tools/teaching/litmus/tokens.hpp"

namespace uvasim::litmus {

/// An instruction without its operands, from a word such as "atom.acquire.gpu.add".
Instruction decode_mnemonic(const Tokens& tokens, const Token& word);

std::string_view name_of(Scope scope);
std::optional<Proxy> proxy_named(std::string_view name);

}  // namespace uvasim::litmus

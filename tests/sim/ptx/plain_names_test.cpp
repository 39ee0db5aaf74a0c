#include "sim/ptx/inspect/plain_names.hpp"

#include <catch2/catch.hpp>

namespace uvasim::ptx {
namespace {

TEST_CASE("a kernel has the same names whether or not it comes mangled") {
  const std::string name = GENERATE("_ZN2ns5scaleIfEEvPT_", "void ns::scale<float>(float*)");
  CHECK(plain_name(name) == "ns::scale<float>");
  CHECK(bare_name(name) == "scale");
  for (const char* word : {"scale", "ns::scale", "scale<float>", "ns::scale<float>(float *)"}) {
    CHECK(is_name_of(word, name));
  }
  CHECK(!is_name_of("ns", name));
  CHECK(!is_name_of("scale<int>", name));
}

TEST_CASE("a kernel's name lacks its ABI tags") {
  CHECK(bare_name("_ZN8__main__3addB2v1B6cw51cXE5ArrayIfLi1EE") == "add");
}

TEST_CASE("a variable in a function is known by its own name, and a C name as it is") {
  CHECK(plain_name("_ZZ7reversePiE4tile") == "tile");
  CHECK(bare_name("_ZN12_GLOBAL__N_14stepEv") == "step");
  CHECK(plain_name("f") == "f");  // which as a type would be "float"
}

}  // namespace
}  // namespace uvasim::ptx

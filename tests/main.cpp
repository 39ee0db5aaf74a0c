#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>

namespace {

bool has_left_out = false;

/// Catch2 cannot skip, so a test says with WARN what it had to leave out.
struct SkipListener : Catch::TestEventListenerBase {
  using TestEventListenerBase::TestEventListenerBase;

  bool assertionEnded(const Catch::AssertionStats& stats) override {
    has_left_out |= stats.assertionResult.getResultType() == Catch::ResultWas::Warning;
    return true;
  }
};

}  // namespace

CATCH_REGISTER_LISTENER(SkipListener)

int main(int argc, char** argv) {
  constexpr int skipped = 77;
  if (Catch::Session().run(argc, argv) != 0) return EXIT_FAILURE;
  return has_left_out ? skipped : EXIT_SUCCESS;
}

#include "tools/analysis/sweep/plan/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <set>

namespace uvasim::sweep {
namespace {

using Catch::Contains;
using Catch::StartsWith;

Text typed(const std::string& text) {
  return {text, {std::make_shared<SourceFile>(SourceFile{"flag", text}), 1, 1}};
}

std::string values_of(const std::string& list) {
  std::vector<std::string> values;
  for (const Text& value : read_axis(typed("x=" + list)).values) values.push_back(value.text);
  return fmt::format("{}", fmt::join(values, "|"));
}

Plan plan_of(std::initializer_list<std::string> axes) {
  Plan plan;
  for (const std::string& axis : axes) plan.axes.push_back(read_axis(typed(axis)));
  return plan;
}

std::string points_of(const Plan& plan) {
  std::string text;
  for (const Choices& choices : plan.points()) {
    if (!text.empty()) text += ' ';
    for (std::size_t i = 0; i < choices.size(); ++i) text += plan.axes[i].values[choices[i]].text;
  }
  return text;
}

}  // namespace

TEST_CASE("Lists hold values and ranges") {
  CHECK(values_of("a, min(n, 4) ,../b") == "a|min(n, 4)|../b");
  CHECK(values_of("0,2..4,9") == "0|2|3|4|9");
  CHECK(values_of("0..10:4") == "0|4|8");
  CHECK(values_of("2..-2:2") == "2|0|-2");
  CHECK(values_of("0.1..0.3:0.1") == "0.1|0.2|0.3");
  CHECK(values_of("0..1:0.5") == "0.0|0.5|1.0");
  CHECK(values_of("1K..4*1K:x2") == "1024|2048|4096");
  CHECK(values_of("1MiB..64KiB:x4") == "1 MiB|256 KiB|64 KiB");
  CHECK(values_of("1..8:x1.4") == "1|2|3|4|5|8");
  CHECK(values_of("500ns..1.5us:500ns") == "500 ns|1 us|1.5 us");
  CHECK(values_of("1GHz..2GHz:500MHz") == "1 GHz|1.5 GHz|2 GHz");
  CHECK(values_of("25GB/s..100GB/s:x2") == "25 GB/s|50 GB/s|100 GB/s");
  CHECK(values_of("10 cycles..20 cycles:10 cycles") == "10 cycles|20 cycles");
  CHECK(values_of("18446744073709551614..18446744073709551615") ==
        "18446744073709551614|18446744073709551615");
}

TEST_CASE("A mistake in a list is pointed at") {
  CHECK_THROWS_WITH(values_of("1,,2"), StartsWith("flag:1:5: error: a value is missing"));
  CHECK_THROWS_WITH(values_of("1.."), StartsWith("flag:1:6: error: a number is missing"));
  CHECK_THROWS_WITH(values_of("1..2+n"), StartsWith("flag:1:8:"));
  CHECK_THROWS_WITH(values_of("1..8:0"), StartsWith("flag:1:8: error: the step"));
  CHECK_THROWS_WITH(values_of("1..8:x1"), StartsWith("flag:1:8: error: the factor"));
  CHECK_THROWS_WITH(values_of("0..8:x2"), Contains("above zero"));
  CHECK_THROWS_WITH(values_of("1..inf"), Contains("finite"));
  CHECK_THROWS_WITH(values_of("1us..2us"), Contains("needs a step"));
  CHECK_THROWS_WITH(values_of("1us..2KiB:x2"), Contains("this is a size"));
  CHECK_THROWS_WITH(values_of("1..1e12"), Contains("more than 1000000 values"));
  CHECK_THROWS_WITH(read_axis(typed("design")), Contains("expected PATH=VALUES"));
}

TEST_CASE("The last axis varies fastest, and paired axes advance together") {
  Plan plan = plan_of({"x=a,b", "y=1,2", "z=p,q"});
  CHECK(points_of(plan) == "a1p a1q a2p a2q b1p b1q b2p b2q");
  plan.pairs = {typed("z,x").items()};
  CHECK(points_of(plan) == "a1p a2p b1q b2q");
  plan.pairs.push_back(typed("y,z").items());
  CHECK(points_of(plan) == "a1p b2q");
}

TEST_CASE("An exclusion takes the points that match all of it") {
  Plan plan = plan_of({"x=a,b,c", "y=1K,2K"});
  plan.exclusions = {read_exclusion(typed("x=a,c,y=2048"))};
  CHECK(points_of(plan) == "a1K b1K b2K c1K");
  plan.exclusions.push_back(read_exclusion(typed("y=1000..1100")));
  CHECK(points_of(plan) == "b2K");
  plan.exclusions.push_back(read_exclusion(typed("x=b")));
  CHECK_THROWS_WITH(plan.points(), Contains("leave no point"));
}

TEST_CASE("A plan that contradicts itself is refused") {
  CHECK_THROWS_WITH(plan_of({"x=1", "x=2"}).points(), Contains("'x' is varied twice"));
  Plan plan = plan_of({"x=1,2", "y=1,2,3"});
  plan.exclusions = {read_exclusion(typed("y=1,4"))};
  CHECK_THROWS_WITH(plan.points(), StartsWith("flag:1:5: error: 'y' never has the value '4'"));
  plan.exclusions = {read_exclusion(typed("z=1"))};
  CHECK_THROWS_WITH(plan.points(), Contains("'z' is not varied"));
  plan.pairs = {typed("x,y").items()};
  CHECK_THROWS_WITH(plan.points(), Contains("'x' has 2 and 'y' has 3"));
}

TEST_CASE("A sample is drawn from any grid, by its seed, and grows without changing") {
  Plan plan = plan_of({"a=1..1000", "b=1..1000", "c=1..1000", "d=1..1000"});
  CHECK_THROWS_WITH(plan.points(), Contains("take a sample"));
  plan.exclusions = {read_exclusion(typed("a=1..500"))};
  plan.sample = 50;
  const std::vector<Choices> few = plan.points();
  plan.sample = 400;
  const std::vector<Choices> many = plan.points();
  CHECK(std::set(many.begin(), many.end()).size() == 400);
  CHECK(std::includes(many.begin(), many.end(), few.begin(), few.end()));
  CHECK(many.front().front() >= 500);
  CHECK(many[200].front() == Approx(750).margin(50));
  plan.seed = 2;
  CHECK(plan.points() != many);

  Plan small = plan_of({"x=1..5"});
  small.sample = 9;
  CHECK(points_of(small) == "1 2 3 4 5");
}

TEST_CASE("Time limits are in seconds, minutes or hours") {
  CHECK(typed("90").seconds() == 90);
  CHECK(typed("1.5 min").seconds() == 90);
  CHECK(typed("2h").seconds() == 7200);
  CHECK(!typed("none").seconds());
  CHECK_THROWS_AS(typed(GENERATE("0", "-1s", "nan", "h", "1:00")).seconds(), InputError);
}

}  // namespace uvasim::sweep

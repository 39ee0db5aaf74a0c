#pragma once

#include <string>
#include <string_view>

namespace uvasim::sweep {

/// 32 hexadecimal digits: XXH3's 128 bits.
std::string fingerprint(std::string_view bytes);

/// The same, of a file of any size. Empty if it is not a plain file that can be read.
std::string fingerprint_of_file(const std::string& path);

/// Of the program that is running, and so of its presets too.
const std::string& simulator_fingerprint();

}  // namespace uvasim::sweep

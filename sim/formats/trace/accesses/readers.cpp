#include "sim/formats/trace/accesses/readers.hpp"

#include "sim/formats/trace/accesses/gpu_readers.hpp"

namespace uvasim::trace {

std::unique_ptr<Script> read_script(Source& source, Format format, const Processors& processors,
                                    Reading& reading) {
  Input input(source, reading.on_progress());
  ScriptWriter writer(processors);
  if (format == Format::uvasim) {
    read_access_csv(input, writer, reading);
  } else {
    SassReader sass(writer, reading);
    format == Format::accelsim ? read_accelsim(input, sass) : read_nvbit(input, sass);
    sass.finish(input);
  }
  return writer.finish();
}

}  // namespace uvasim::trace

// A library is a module, and a kernel a function, since each serves every context anyway.

#include <fstream>
#include <sstream>

#include "models/frontends/cuda/call_table.hpp"

namespace uvasim::runtime {
namespace {

ErrorLog error_log_in(Caller& caller, unsigned count, Address options, Address values) {
  constexpr int buffer_option = 5;
  constexpr int size_option = 6;
  const std::vector<int> keys = caller.load<int>(options, count);
  const std::vector<Address> given = caller.load<Address>(values, count);
  ErrorLog log;
  for (std::size_t index = 0; index < count; ++index) {
    if (keys[index] == buffer_option) log.buffer = given[index];
    if (keys[index] == size_option) log.bytes = static_cast<std::uint32_t>(given[index]);
  }
  return log;
}

/// A mistake in PTX is the program's to handle.
template <class Assemble>
auto unless_invalid(Caller& caller, ErrorLog log, Assemble assemble) {
  try {
    return assemble();
  } catch (const InputError& error) {
    const std::string text = fmt::format("line {}: {}", error.where().line, error.message());
    if (log.buffer != 0 && log.bytes > 0) caller.store_text(log.buffer, log.bytes, text);
    caller.runtime.recorder.refuse("Loading PTX", Error::invalid_ptx, text);
  }
}

std::string read_file(Caller& caller, Address path) {
  require(path != 0);
  std::ifstream file(caller.runtime.remote->path_of(caller.runtime.remote->read_string(path)),
                     std::ios::binary);
  require(file.is_open(), Error::file_not_found);
  std::ostringstream contents;
  contents << file.rdbuf();
  return contents.str();
}

std::string read_image(Caller& caller, Address image) {
  require(image != 0);
  return caller.runtime.modules.read_image(caller, image);
}

using Read = std::string (*)(Caller&, Address);

template <Read ReadImage>
void load_with_options(Caller& caller, Out<Handle> module, Address source, unsigned count,
                       Address options, Address values) {
  const std::string image = ReadImage(caller, source);
  require(module.address != 0);
  require(cuda::DeviceCode::is_binary(image) || contains(image, ".version"), Error::invalid_image);
  Modules& modules = caller.runtime.modules;
  cuda::DeviceCode code;
  modules.add_image(caller, image, code);
  caller.store(module, unless_invalid(caller, error_log_in(caller, count, options, values),
                                      [&] { return modules.add_binary(code); }));
}

template <Read ReadImage>
void load_module(Caller& caller, Out<Handle> module, Address source) {
  load_with_options<ReadImage>(caller, module, source, 0, 0, 0);
}

template <Read ReadImage>
void load_library(Caller& caller, Out<Handle> library, Address source, Address options,
                  Address values, unsigned count) {
  load_with_options<ReadImage>(caller, library, source, count, options, values);
}

void unload_module(Caller& caller, Handle module) {
  caller.runtime.modules.module_of(module);
  caller.runtime.modules.remove_binary(module);
}

void get_module(Caller& caller, Out<Handle> module, Handle library) {
  caller.runtime.modules.module_of(library);
  caller.store(module, library);
}

void get_function(Caller& caller, Out<Handle> function, Handle module, Address name) {
  require(name != 0);
  caller.store(function, caller.runtime.modules.function_named(
                             module, caller.runtime.remote->read_string(name)));
}

void count_functions(Caller& caller, Out<unsigned> count, Handle module) {
  caller.store(
      count, static_cast<unsigned>(caller.runtime.modules.module_of(module).kernel_names().size()));
}

void list_functions(Caller& caller, Address functions, unsigned most, Handle module) {
  Modules& modules = caller.runtime.modules;
  const auto names = modules.module_of(module).kernel_names();
  for (std::size_t index = 0; index < std::min<std::size_t>(most, names.size()); ++index) {
    caller.store(Out<Handle>{functions + index * sizeof(Handle)},
                 modules.function_named(module, std::string(names[index])));
  }
}

void get_module_of(Caller& caller, Out<Handle> module, Handle function) {
  caller.store(module, caller.runtime.modules.function(caller, function).binary);
}

Task<> get_variable(Caller& caller, Out<Address> address, Out<Size> bytes, Handle module,
                    Address name) {
  require(name != 0);
  Task<Symbol> finding = caller.runtime.modules.variable_named(
      caller, module, caller.runtime.remote->read_string(name));
  const Symbol found = co_await finding;
  caller.store_if_wanted(address, found.address);
  caller.store_if_wanted(bytes, found.bytes);
}

void get_loading_mode(Caller& caller, Out<int> mode) {
  constexpr int lazy = 2;
  caller.store(mode, lazy);
}

// What a link makes is PTX again, which a real driver loads too.

void create_link(Caller& caller, unsigned count, Address options, Address values,
                 Out<Handle> link) {
  caller.store(link,
               caller.runtime.links.add({.log = error_log_in(caller, count, options, values)}));
}

void add_to_link(Caller& caller, Handle handle, int kind, const std::string& image) {
  constexpr int fat_binary_kind = 2;
  Link& link = *caller.runtime.links.at(handle);
  // Programs add the archive of the device's runtime without calling it.
  if (image.starts_with("!<arch>")) return;
  if (kind > fat_binary_kind)
    caller.runtime.recorder.refuse("Linking", Error::not_supported,
                                   "only PTX, fat binaries and cubins that hold PTX are linked");
  caller.runtime.modules.add_image(caller, image, link.code);
}

void add_data(Caller& caller, Handle link, int kind, Address data, Size bytes) {
  require(bytes > 0 && bytes < 2 * GiB);
  std::string image(bytes, '\0');
  caller.read({{data, std::as_writable_bytes(std::span(image))}});
  add_to_link(caller, link, kind, image);
}

void add_file(Caller& caller, Handle link, int kind, Address path) {
  add_to_link(caller, link, kind, read_file(caller, path));
}

void complete_link(Caller& caller, Handle handle, Out<Size> bytes) {
  Link& link = *caller.runtime.links.at(handle);
  require(!link.code.ptx.empty());
  link.image =
      unless_invalid(caller, link.log, [&] { return caller.runtime.modules.ptx_of(link.code); });
  caller.store(bytes, link.image.size() + 1);
}

void get_linked_image(Caller& caller, Handle handle, Address room) {
  Link& link = *caller.runtime.links.at(handle);
  caller.store_text(link.room = room, link.image.size() + 1, link.image);
}

void destroy_link(Caller& caller, Handle link, Out<Address> room) {
  caller.store(room, caller.runtime.links.at(link)->room);
  caller.runtime.links.remove(link);
}

constexpr auto no_context = ApiCall::needs_no_context;

const CallRegistration module_calls{
    {"cuModuleLoad", load_module<read_file>},
    {"cuModuleLoadData", load_module<read_image>},
    {"cuModuleLoadFatBinary", load_module<read_image>},
    {"cuModuleLoadDataEx", load_with_options<read_image>},
    {"cuModuleUnload", unload_module, no_context},
    {"cuModuleGetFunction", get_function},
    {"cuModuleGetFunctionCount", count_functions},
    {"cuModuleEnumerateFunctions", list_functions},
    {"cuModuleGetGlobal_v2", get_variable},
    {"cuModuleGetLoadingMode", get_loading_mode, no_context},
    {"cuFuncGetModule", get_module_of},
    {"cuFuncLoad", accept},
    {"cuKernelGetLibrary", get_module_of, no_context},
    {"cuLibraryGetModule", get_module},
    {"cudaLibraryLoadData", load_library<read_image>},
    {"cudaLibraryLoadFromFile", load_library<read_file>},
    {"cudaLibraryUnload", unload_module},
    {"cudaLibraryGetKernel", get_function},
    {"cudaLibraryGetKernelCount", count_functions},
    {"cudaLibraryEnumerateKernels", list_functions},
    {"cudaLibraryGetGlobal", get_variable},
    {"cudaLibraryGetManaged", get_variable},
    {"cuLinkCreate_v2", create_link},
    {"cuLinkAddData_v2", add_data},
    {"cuLinkAddFile_v2", add_file},
    {"cuLinkComplete", complete_link},
    {"cuLinkDestroy", destroy_link, no_context},
    {link::linked_image_call, get_linked_image},
};

const AliasRegistration library_calls{
    {"cuLibraryLoadData", "cudaLibraryLoadData", no_context},
    {"cuLibraryLoadFromFile", "cudaLibraryLoadFromFile", no_context},
    {"cuLibraryUnload", "cudaLibraryUnload", no_context},
    {"cuLibraryGetKernel", "cudaLibraryGetKernel", no_context},
    {"cuLibraryGetKernelCount", "cudaLibraryGetKernelCount", no_context},
    {"cuLibraryEnumerateKernels", "cudaLibraryEnumerateKernels", no_context},
    {"cuLibraryGetGlobal", "cudaLibraryGetGlobal"},
    {"cuLibraryGetManaged", "cudaLibraryGetManaged", no_context},
};

}  // namespace
}  // namespace uvasim::runtime

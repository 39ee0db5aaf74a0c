#include <dlfcn.h>

#include <algorithm>
#include <cstdio>
#include <string_view>

#include "tools/cudart/client.hpp"

namespace uvasim::cudart {
namespace {

/// The forms of functions that are younger than cuGetProcAddress itself, and their versions.
constexpr auto late_forms = std::to_array<std::pair<std::string_view, int>>(
    {{"cuCtxCreate_v3", 11040},
     {"cuCtxCreate_v4", 12050},
     {"cuCtxGetDevice_v2", 13000},
     {"cuCtxSynchronize_v2", 13000},
     {"cuDeviceGetUuid_v2", 11040},
     {"cuEventElapsedTime_v2", 12080},
     {"cuGetProcAddress_v2", 12000},
     {"cuGraphAddDependencies_v2", 12030},
     {"cuGraphAddKernelNode_v2", 12000},
     {"cuGraphAddNode_v2", 12030},
     {"cuGraphExecKernelNodeSetParams_v2", 12000},
     {"cuGraphExecUpdate_v2", 12000},
     {"cuGraphGetEdges_v2", 12030},
     {"cuGraphKernelNodeGetParams_v2", 12000},
     {"cuGraphKernelNodeSetParams_v2", 12000},
     {"cuGraphNodeGetDependencies_v2", 12030},
     {"cuGraphNodeGetDependentNodes_v2", 12030},
     {"cuGraphRemoveDependencies_v2", 12030},
     {"cuMemAdvise_v2", 12020},
     {"cuMemPrefetchAsync_v2", 12020},
     {"cuMemcpy3DBatchAsync_v2", 13000},
     {"cuMemcpyBatchAsync_v2", 13000},
     {"cuStreamGetCaptureInfo_v3", 12030},
     {"cuStreamGetCtx_v2", 12050},
     {"cuStreamUpdateCaptureDependencies_v2", 12030}});

void* find_form(const char* name, int version, bool has_own_default_stream) {
  static void* const own = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
  for (const char* form : {"_v4", "_v3", "_v2", ""}) {
    std::array<char, 128> whole{};
    std::snprintf(whole.data(), whole.size(), "%s%s", name, form);
    const auto is_too_late = [&](const auto& late) {
      return late.first == whole.data() && late.second > version;
    };
    if (std::ranges::any_of(late_forms, is_too_late)) continue;
    for (const char* streams : {"_ptsz", "_ptds", ""}) {
      if (!has_own_default_stream && streams[0] != '\0') continue;
      std::snprintf(whole.data(), whole.size(), "%s%s%s", name, form, streams);
      if (void* const found = dlsym(own, whole.data())) return found;
    }
  }
  return nullptr;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)

UVASIM_EXPORT Error cuGetProcAddress_v2(const char* name, void** function, int version, Word flags,
                                        int* status) {
  constexpr Word per_thread_streams = 2;
  if (name == nullptr || function == nullptr || flags > per_thread_streams)
    return Error::invalid_value;
  *function = std::string_view(name).starts_with("cu")
                  ? find_form(name, version, flags == per_thread_streams)
                  : nullptr;
  dlerror();
  if (status != nullptr) *status = *function != nullptr ? 0 : 1;
  return Error::success;
}

UVASIM_EXPORT Error cuGetProcAddress(const char* name, void** function, int version, Word flags) {
  const Error error = cuGetProcAddress_v2(name, function, version, flags, nullptr);
  return error == Error::success && *function == nullptr ? Error::not_found : error;
}

// These tables are what NVIDIA's own code needs of its own driver, which this is not. Its compilers
// do without. Anything else that asks holds its runtime, and the simulator says what to do.
UVASIM_EXPORT Error cuGetExportTable() {
  Dl_info caller{};
  const char* const file =
      dladdr(__builtin_return_address(0), &caller) != 0 ? caller.dli_fname : "";
  if (std::strstr(file, "/libnv") == nullptr) request(link::own_runtime_call, file);
  return Error::not_supported;
}

// NOLINTEND(readability-identifier-naming)

}  // namespace uvasim::cudart

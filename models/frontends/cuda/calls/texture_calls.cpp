#include <algorithm>

#include "models/frontends/cuda/call_table.hpp"

namespace uvasim::runtime {
namespace {

using ptx::Texture;

void set_format(Texture& texture, const ChannelFormat& format) {
  const Size texel_bytes = texel_bytes_of(format);
  texture.kind = static_cast<Texture::Kind>(format.kind);
  texture.channel_bytes = static_cast<std::uint8_t>(format.bits[0] / 8);
  texture.channels = static_cast<std::uint8_t>(texel_bytes / texture.channel_bytes);
}

void add_level(Texture& texture, const PitchedPointer& texels, Size depth) {
  const auto narrow = [](Size length) {
    require(length > 0 && length < 4 * GiB);
    return static_cast<std::uint32_t>(length);
  };
  require(texels.pointer % texture.texel_bytes() == 0 && texels.pitch % texture.texel_bytes() == 0);
  texture.levels.push_back({texels.pointer, texels.pitch,
                            narrow(texels.width / texture.texel_bytes()), narrow(texels.height),
                            narrow(depth)});
}

Texture texture_of(Caller& caller, const ResourceDescription& resource) {
  Runtime& runtime = caller.runtime;
  Texture texture;
  require(resource.type <= ResourceDescription::pitched);
  if (resource.type >= ResourceDescription::linear) {
    set_format(texture, resource.format);
    require(runtime.memory.find(resource.object, caller.device()).has_value());
    runtime.memory.note_use({caller.device(), {resource.object}});
    texture.is_buffer = resource.type == ResourceDescription::linear;
    const Size row = texture.is_buffer ? resource.width : resource.width * texture.texel_bytes();
    require(texture.is_buffer || row <= resource.pitch);
    add_level(texture,
              {resource.object, texture.is_buffer ? 0 : resource.pitch, row,
               texture.is_buffer ? 1 : resource.height},
              1);
    return texture;
  }
  const bool is_one = resource.type == ResourceDescription::array;
  for (const Handle level :
       is_one ? std::vector{resource.object} : *runtime.mipmaps.at(resource.object)) {
    const Array& array = *runtime.arrays.at(level);
    set_format(texture, array.format);
    add_level(texture, array.texels, std::max<Size>(array.extent.depth, 1));
  }
  return texture;
}

void set_sampling(Texture& texture, const SamplingDescription& sampling) {
  const bool is_real = texture.kind == Texture::Kind::real;
  require(sampling.normalises_reads == 0 || is_real || texture.channel_bytes < 4,
          Error::invalid_norm_setting);
  require(sampling.is_linear == 0 || is_real || sampling.normalises_reads != 0 || texture.is_buffer,
          Error::invalid_filter_setting);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    require(sampling.address_modes[axis] < 4);
    texture.address_modes[axis] = static_cast<Texture::AddressMode>(sampling.address_modes[axis]);
  }
  texture.normalised_coordinates = sampling.normalises_coordinates != 0 && !texture.is_buffer;
  texture.normalised_reads = sampling.normalises_reads != 0 && !is_real;
  texture.srgb = sampling.is_srgb != 0;
  texture.linear_filter = sampling.is_linear != 0 && !texture.is_buffer;
  texture.border = sampling.border;
  texture.linear_between_levels = sampling.is_linear_between_levels != 0;
  texture.level_bias = sampling.level_bias;
  texture.min_level = sampling.min_level;
  texture.max_level = sampling.max_level;
}

void add_object(Caller& caller, Out<Handle> handle, Address resource,
                const SamplingDescription& sampling) {
  const TextureObject object{caller.device(), caller.load<ResourceDescription>(resource), sampling};
  Texture texture = texture_of(caller, object.resource);
  set_sampling(texture, sampling);
  const Handle made = caller.runtime.textures.add(object);
  caller.runtime.process.services(object.device).textures[made] = std::move(texture);
  caller.store(handle, made);
}

void create_texture(Caller& caller, Out<Handle> handle, Address resource, Address sampling,
                    Address view) {
  if (view != 0) {
    caller.runtime.recorder.refuse("cudaCreateTextureObject", Error::not_supported,
                                   "resource views are not simulated");
  }
  add_object(caller, handle, resource, caller.load<SamplingDescription>(sampling));
}

void create_surface(Caller& caller, Out<Handle> handle, Address resource) {
  add_object(caller, handle, resource, {});
}

Task<> forget_texture(Runtime& runtime, DeviceId device, Handle handle) {
  const driver::Commands users = runtime.process.work_of(device);
  for (const CommandPtr& command : users) co_await command->done.wait();
  runtime.process.services(device).textures.erase(handle);
}

void destroy_object(Caller& caller, Handle handle) {
  Runtime& runtime = caller.runtime;
  if (handle == 0) return;
  runtime.tasks.spawn(forget_texture(runtime, runtime.textures.at(handle)->device, handle));
  runtime.textures.remove(handle);
}

void get_resource(Caller& caller, Out<ResourceDescription> resource, Handle object) {
  caller.store(resource, caller.runtime.textures.at(object)->resource);
}

void get_sampling(Caller& caller, Out<SamplingDescription> sampling, Handle object) {
  caller.store(sampling, caller.runtime.textures.at(object)->sampling);
}

const CallRegistration texture_calls{
    {"cudaCreateTextureObject", create_texture},
    {"cudaCreateSurfaceObject", create_surface},
    {"cudaDestroyTextureObject", destroy_object},
    {"cudaDestroySurfaceObject", destroy_object},
    {"cudaGetTextureObjectResourceDesc", get_resource},
    {"cudaGetSurfaceObjectResourceDesc", get_resource},
    {"cudaGetTextureObjectTextureDesc", get_sampling},
};

}  // namespace
}  // namespace uvasim::runtime

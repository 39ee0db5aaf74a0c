#include "tools/library/api/axi/register_port.hpp"

#include <algorithm>
#include <bit>

namespace uvasim::api::axi {

void RegisterPort::sample() {
  if (!is_in_word_) return;
  const bool is_write = access_->is_write();
  if ((is_write ? pins_.awready : pins_.arready).get() != 0) offers_address_ = false;
  if (pins_.wready.get() != 0) offers_data_ = false;
  if ((is_write ? pins_.bvalid : pins_.rvalid).get() == 0) return;
  if (!is_write)
    std::copy_n(pins_.rdata.data() + lane(), word_bytes(), access_->get_data_ptr() + done_);
  constexpr std::uint64_t first_error = 2;
  end_word((is_write ? pins_.bresp : pins_.rresp).get() < first_error);
}

void RegisterPort::drive() {
  if (access_ == nullptr && in.offered() != nullptr) {
    access_ = in.offered();
    done_ = 0;
    in.accept();
  }
  if (access_ != nullptr && !is_in_word_)
    std::cmp_greater(std::bit_width(address()), address_bits_) ? end_word(false) : start_word();
  pins_.awvalid.set(offers_address_ && access_->is_write() ? 1 : 0);
  pins_.arvalid.set(offers_address_ && access_->is_read() ? 1 : 0);
  pins_.wvalid.set(offers_data_ ? 1 : 0);
  pins_.bready.set(1);
  pins_.rready.set(1);
}

void RegisterPort::start_word() {
  is_in_word_ = offers_address_ = true;
  offers_data_ = access_->is_write();
  for (const Pin& pin : {pins_.awaddr, pins_.araddr}) pin.set(address() - lane());
  for (const Pin& pin : {pins_.awsize, pins_.arsize})
    pin.set(static_cast<unsigned>(std::countr_zero(width())));
  for (const Pin& pin : {pins_.awburst, pins_.arburst, pins_.wlast}) pin.set(1);
  for (const Pin& pin : {pins_.awlen, pins_.arlen, pins_.awid, pins_.arid}) pin.set(0);
  if (!offers_data_) return;
  std::fill_n(pins_.wdata.data(), pins_.wdata.bytes(), 0);
  std::fill_n(pins_.wstrb.data(), pins_.wstrb.bytes(), 0);
  std::copy_n(access_->get_data_ptr() + done_, word_bytes(), pins_.wdata.data() + lane());
  for (std::size_t each = lane(); pins_.wstrb.exists() && each < lane() + word_bytes(); ++each)
    pins_.wstrb.data()[each / 8] |= static_cast<unsigned char>(1 << each % 8);
}

void RegisterPort::end_word(bool is_good) {
  is_in_word_ = offers_address_ = offers_data_ = false;
  done_ += word_bytes();
  if (is_good && done_ < access_->get_data_length()) return;
  access_->set_response_status(is_good ? tlm::TLM_OK_RESPONSE : tlm::TLM_ADDRESS_ERROR_RESPONSE);
  in.respond(*std::exchange(access_, nullptr));
}

}  // namespace uvasim::api::axi

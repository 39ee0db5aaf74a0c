#include <pthread.h>

#include <cstdlib>
#include <string_view>

#include "tools/cudart/core/core.hpp"

namespace uvasim::cudart {
namespace {

struct Registration {
  link::Call call;
  Registration* next = nullptr;
};

pthread_mutex_t registration_lock = PTHREAD_MUTEX_INITIALIZER;
Registration* first_registration = nullptr;
Registration** end_of_registrations = &first_registration;  // null once they have been sent

}  // namespace

bool keep_if_registration(const link::Call& call) {
  const std::string_view name = call.name.data();
  if (!name.starts_with("__cudaRegister") && !name.starts_with("__cudaUnregister")) return false;
  pthread_mutex_lock(&registration_lock);
  const bool is_kept = end_of_registrations != nullptr;
  if (is_kept) {
    auto* const added = static_cast<Registration*>(std::malloc(sizeof(Registration)));
    if (added == nullptr) give_up();
    *added = {call};
    *end_of_registrations = added;
    end_of_registrations = &added->next;
  }
  pthread_mutex_unlock(&registration_lock);
  return is_kept;
}

void send_registrations(void (*send)(const link::Call&)) {
  pthread_mutex_lock(&registration_lock);
  end_of_registrations = nullptr;
  while (Registration* const first = first_registration) {
    send(first->call);
    first_registration = first->next;
    std::free(first);
  }
  pthread_mutex_unlock(&registration_lock);
}

}  // namespace uvasim::cudart

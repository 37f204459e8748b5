#pragma once

#include <hdf5.h>

#include <string>
#include <string_view>
#include <vector>

#include "banyan/base/error.hpp"

namespace banyan::hdf5 {

template <class Result>
Result checked(Result result) {
  if (result < 0) throw Error{Fault::kMachine, "the HDF5 library failed"};
  return result;
}

/// Owns any HDF5 identifier.
class Handle {
 public:
  explicit Handle(hid_t id) : id_{checked(id)} {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() { H5Idec_ref(id_); }

  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

/// A new identifier of variable-length UTF-8, which reaches h5py as `str`.
[[nodiscard]] hid_t text_type();
void set_attribute(hid_t object, const char* name, std::string_view text);

struct Dataset {
  std::string name;
  std::string_view unit;
  std::string meaning;
  std::vector<hsize_t> shape;
};

void write_dataset(hid_t group, const Dataset& about, hid_t type, const void* values);

/// A new identifier of a writable file that never touches the disk: empty, or a copy of `image`.
[[nodiscard]] hid_t file_in_memory(std::string image = {});
[[nodiscard]] std::string image_of(hid_t file);

}  // namespace banyan::hdf5

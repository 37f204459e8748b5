#include "banyan/store/hdf5.hpp"

#include <string>

namespace banyan::hdf5 {

hid_t text_type() {
  const hid_t type = checked(H5Tcopy(H5T_C_S1));
  checked(H5Tset_size(type, H5T_VARIABLE));
  checked(H5Tset_cset(type, H5T_CSET_UTF8));
  return type;
}

void set_attribute(hid_t object, const char* name, std::string_view text) {
  const Handle type{text_type()};
  const Handle space{H5Screate(H5S_SCALAR)};
  const Handle attribute{H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT)};
  const std::string terminated{text};
  const char* const characters = terminated.c_str();
  checked(H5Awrite(attribute, type, static_cast<const void*>(&characters)));
}

}  // namespace banyan::hdf5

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

void write_dataset(hid_t group, const Dataset& about, hid_t type, const void* values) {
  const Handle space{
      H5Screate_simple(static_cast<int>(about.shape.size()), about.shape.data(), nullptr)};
  const Handle options{H5Pcreate(H5P_DATASET_CREATE)};
  checked(H5Pset_obj_track_times(options, false));  // The same rows give the same bytes.
  const Handle dataset{
      H5Dcreate2(group, about.name.c_str(), type, space, H5P_DEFAULT, options, H5P_DEFAULT)};
  checked(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
  set_attribute(dataset, "units", about.unit);
  set_attribute(dataset, "long_name", about.meaning);
}

hid_t file_in_memory(std::string image) {
  // The library looks on disk for a file of this name even so; none can exist below /dev/null.
  constexpr const char* kName = "/dev/null/image";
  const Handle access{H5Pcreate(H5P_FILE_ACCESS)};
  checked(H5Pset_fapl_core(access, std::size_t{1} << 16, false));
  if (image.empty()) return checked(H5Fcreate(kName, H5F_ACC_TRUNC, H5P_DEFAULT, access));
  checked(H5Pset_file_image(access, image.data(), image.size()));
  return checked(H5Fopen(kName, H5F_ACC_RDWR, access));
}

std::string image_of(hid_t file) {
  checked(H5Fflush(file, H5F_SCOPE_GLOBAL));
  std::string image(checked(H5Fget_file_image(file, nullptr, 0)), '\0');
  checked(H5Fget_file_image(file, image.data(), image.size()));
  return image;
}

}  // namespace banyan::hdf5

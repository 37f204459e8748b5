#include "banyan/base/error.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <new>
#include <system_error>

namespace banyan {

Error::Error(Fault fault, std::string_view cause, std::string_view remedy)
    : std::runtime_error{remedy.empty() ? std::string{cause}
                                        : fmt::format("{}\n  {}", cause, remedy)},
      fault_{fault} {}

Error Error::at(std::string_view place) const {
  return Error{fault_, fmt::format("{}: {}", place, what())};
}

Error system_error(const std::filesystem::path& file, std::string_view action) {
  const int code = errno;
  const std::string cause = fmt::format("{}: cannot {}: {}", file.string(), action,
                                        std::generic_category().message(code));
  switch (code) {
    case ENOENT:
    case ENOTDIR:
    case EISDIR:
    case EACCES:
    case EROFS:
      return bad_input(cause, "Check the path and its permissions.");
    case ENOSPC:
    case EDQUOT:
    case EFBIG:
      return Error{Fault::kMachine, cause, "Free some disk space, then run the command again."};
    default:
      return Error{Fault::kMachine, cause, "Check the disk, then run the command again."};
  }
}

Error current_error() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::filesystem::filesystem_error& error) {
    errno = error.code().value();
    return system_error(error.path1(), "use");
  } catch (const std::bad_alloc&) {
    return Error{Fault::kMachine, "out of memory", "Lower --memory, or use more nodes."};
  } catch (const std::exception& error) {
    return Error{Fault::kMachine, fmt::format("internal error: {}", error.what())};
  }
}

}  // namespace banyan

#include <sys/prctl.h>

// A virtual machine can take milliseconds to supply a huge page, and every simulated rank would
// wait for the one that met such a fault.
[[gnu::constructor]] static void use_small_pages() { ::prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0); }

// Windows has no iconv. The scenario reader needs it only for UTF-16, which these tests never read.
#pragma once
#include <cstddef>

using iconv_t = void*;

inline iconv_t iconv_open(const char* /*to*/, const char* /*from*/) {
  return reinterpret_cast<iconv_t>(-1);
}
inline std::size_t iconv(iconv_t, char**, std::size_t*, char**, std::size_t*) { return 0; }
inline int iconv_close(iconv_t) { return 0; }

#pragma once

// For the names of files, which must stay text wherever they are shown. Windows allows no angle brackets in them.
#ifdef _WIN32
#define MARKUP "[b]"
#else
#define MARKUP "<b>"
#endif

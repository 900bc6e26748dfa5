add_executable(fuzz_readers reader_fuzzer.cpp ../support/random_edit.cpp)
target_include_directories(fuzz_readers PRIVATE ..)
target_link_libraries(fuzz_readers PRIVATE tessera_private_headers tessera_formats)
target_link_options(fuzz_readers PRIVATE -fsanitize=fuzzer)

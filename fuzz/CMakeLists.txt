# libFuzzer targets. docs/books.md says how to run them.
foreach(reader pgn fen polyglot ctg)
  add_executable(fuzz_${reader} ${reader}.cpp)
  target_link_libraries(fuzz_${reader} PRIVATE banyan_book)
  target_link_options(fuzz_${reader} PRIVATE -fsanitize=fuzzer)
endforeach()

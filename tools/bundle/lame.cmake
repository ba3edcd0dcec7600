# LAME has no CMake build of its own. This one makes its encoder alone, from the folder SOURCE.
cmake_minimum_required(VERSION 3.13)
project(lame C)
file(GLOB sources ${SOURCE}/libmp3lame/*.c)
add_library(mp3lame ${sources})
target_include_directories(mp3lame PRIVATE ${SOURCE}/include ${SOURCE}/libmp3lame)
target_compile_definitions(mp3lame PRIVATE STDC_HEADERS HAVE_STDINT_H HAVE_LIMITS_H
                           ieee754_float32_t=float)
install(TARGETS mp3lame)
install(FILES ${SOURCE}/include/lame.h DESTINATION include/lame)

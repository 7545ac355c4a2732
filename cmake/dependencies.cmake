# Every library is a system package. `./dev` lists their Debian names.
find_package(Threads REQUIRED)
find_package(Boost 1.81 CONFIG REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(yaml-cpp CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(nlohmann_json 3.11 CONFIG REQUIRED)
find_package(Eigen3 3.4 CONFIG REQUIRED)
find_package(SQLiteCpp CONFIG REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n)

# SQLiteCpp's package uses this old name, which would warn whoever builds topcut.
set_property(TARGET SQLite::SQLite3 PROPERTY DEPRECATION)

# The target got its namespace in yaml-cpp 0.8.
if(NOT TARGET yaml-cpp::yaml-cpp)
  add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/find_caf.cmake)
if(NOT TARGET CAF::core OR NOT TARGET CAF::io)
  message(FATAL_ERROR "CAF 0.17 was not found. Install libcaf-dev, or add CAF's prefix to CMAKE_PREFIX_PATH.")
endif()

# These two come with no CMake package.
find_path(TOPCUT_CSV_DIR csv.h DOC "The folder of libcsv's header" REQUIRED)
find_library(TOPCUT_CSV_LIBRARY csv REQUIRED)
add_library(libcsv::libcsv UNKNOWN IMPORTED)
set_target_properties(libcsv::libcsv PROPERTIES IMPORTED_LOCATION ${TOPCUT_CSV_LIBRARY}
                                                INTERFACE_INCLUDE_DIRECTORIES ${TOPCUT_CSV_DIR})

find_path(TOPCUT_RANDOM123_DIR Random123/philox.h DOC "The folder that holds Random123/" REQUIRED)
add_library(Random123::Random123 INTERFACE IMPORTED)
target_include_directories(Random123::Random123 INTERFACE ${TOPCUT_RANDOM123_DIR})

# What a wheel holds beside the Python files. scikit-build-core builds this folder: see pyproject.toml.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)

pybind11_add_module(_native NO_EXTRAS binding/module.cpp)
topcut_defaults(_native)
target_link_libraries(_native PRIVATE topcut)

# A wheel cannot hold symbolic links, so the library gets one name.
set_property(TARGET topcut PROPERTY VERSION)
set_property(TARGET topcut PROPERTY SOVERSION)
set_target_properties(_native PROPERTIES INSTALL_RPATH $ORIGIN)
set_target_properties(topcut_cli PROPERTIES INSTALL_RPATH $ORIGIN/..)
set_target_properties(topcut topcut_cli topcut_flow_line PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS _native topcut DESTINATION topcut)
install(TARGETS topcut_cli topcut_flow_line DESTINATION topcut/bin)

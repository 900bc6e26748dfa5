// tessera._core, whose interface _core.pyi states. All that users see is in the Python beside it.

#include "python/arrays.h"
#include "python/running.h"

#include <pybind11/stl.h>

PYBIND11_MODULE(_core, module)
{
    using namespace tessera;
    using namespace tessera::python;
    namespace py = pybind11;

    module.attr("version") = TESSERA_VERSION;
    py::register_exception<OptionError>(module, "InvalidMesh");
    py::class_<ArrayView>(module, "ArrayView", py::buffer_protocol()).def_buffer(&ArrayView::buffer);
    py::class_<ModelHandle>(module, "Handle")
        .def(py::init(&modelFromArrays))
        .def("arrays", &arraysOf)
        .def("triangles", [](const ModelHandle& handle) { return summarize(*handle.model).triangles; })
        .def("has_z_up", [](const ModelHandle& handle) { return upInFile(*handle.model) == UpAxis::Z; });
    py::class_<Run>(module, "Run").def_readonly("report", &Run::report).def_readonly("levels", &Run::levels);
    module.def("run", &run);
    module.def("describe", &describe);
}

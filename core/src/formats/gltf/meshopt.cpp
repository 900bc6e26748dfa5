#include "formats/gltf/compression.h"

#include <meshoptimizer.h>

namespace tessera::gltf {
namespace {

// The library asserts what the extension demands of strides and counts, so that is checked first.

void require(bool holds, const JsonCursor& extension)
{
    if (!holds)
        extension.fail("its count and stride do not suit its mode and filter");
}

void applyFilter(const JsonCursor& extension, std::string& bytes, std::size_t count, std::size_t stride)
{
    const std::string filter = extension["filter"].text();
    if (filter == "OCTAHEDRAL") {
        require(stride == 4 || stride == 8, extension);
        meshopt_decodeFilterOct(bytes.data(), count, stride);
    } else if (filter == "QUATERNION") {
        require(stride == 8, extension);
        meshopt_decodeFilterQuat(bytes.data(), count, stride);
    } else if (filter == "EXPONENTIAL") {
        meshopt_decodeFilterExp(bytes.data(), count, stride);
    } else if (!filter.empty() && filter != "NONE") {
        extension.fail(fmt::format("Tessera does not know the filter {}", excerpt(filter)));
    }
}

} // namespace

JsonCursor meshoptOf(const JsonCursor& owner)
{
    const JsonCursor older = owner["extensions"]["EXT_meshopt_compression"];
    return older ? older : owner["extensions"]["KHR_meshopt_compression"];
}

std::string decodeMeshopt(const JsonCursor& extension, std::string_view compressed)
{
    const std::size_t count = extension["count"].count();
    const std::size_t stride = extension["byteStride"].count();
    const std::string mode = extension["mode"].text();
    const bool isVertices = mode == "ATTRIBUTES";
    if (!isVertices && mode != "TRIANGLES" && mode != "INDICES")
        extension.fail(fmt::format("{} is no mode", excerpt(mode)));
    require(isVertices ? stride > 0 && stride <= 256 && stride % 4 == 0 : stride == 2 || stride == 4, extension);
    require(mode != "TRIANGLES" || count % 3 == 0, extension);
    // Even a constant takes a thousandth of its size.
    if (double(count) * double(stride) > 1024 * double(compressed.size()))
        extension.fail("it counts far more data than its size can hold");

    std::string bytes(count * stride, '\0');
    const auto* data = reinterpret_cast<const unsigned char*>(compressed.data());
    const int status = isVertices ? meshopt_decodeVertexBuffer(bytes.data(), count, stride, data, compressed.size())
                       : mode == "TRIANGLES"
                           ? meshopt_decodeIndexBuffer(bytes.data(), count, stride, data, compressed.size())
                           : meshopt_decodeIndexSequence(bytes.data(), count, stride, data, compressed.size());
    if (status != 0)
        extension.fail(status == -1 ? "its data is damaged, or newer than the installed meshoptimizer"
                                    : "its data is damaged");
    if (isVertices)
        applyFilter(extension, bytes, count, stride);
    return bytes;
}

} // namespace tessera::gltf

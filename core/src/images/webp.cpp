#include "images/raw_image.h"

#include <webp/demux.h>

namespace tessera::inline images {

RawImage decodeWebP(std::string_view bytes)
{
    // A still picture is an animation of one frame to this decoder.
    const WebPData data{reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
    WebPBitstreamFeatures features{};
    if (WebPGetFeatures(data.bytes, data.size, &features) != VP8_STATUS_OK)
        return {};
    RawImage raw{.stored = {features.width, features.height}, .channels = 4};
    const std::unique_ptr<WebPAnimDecoder, decltype(&WebPAnimDecoderDelete)> decoder(
        raw.isTooLarge() ? nullptr : WebPAnimDecoderNew(&data, nullptr), WebPAnimDecoderDelete);
    std::uint8_t* frame = nullptr;
    if (int time = 0; !decoder || WebPAnimDecoderGetNext(decoder.get(), &frame, &time) == 0)
        return raw;
    raw.samples = Buffer<std::uint8_t>(std::span(frame, std::size_t{4} * features.width * features.height));
    const auto chunk = [&](const char* name) {
        WebPChunkIterator found{};
        WebPDemuxGetChunk(WebPAnimDecoderGetDemuxer(decoder.get()), name, 1, &found);
        return std::string_view(reinterpret_cast<const char*>(found.chunk.bytes), found.chunk.size);
    };
    raw.profile.icc = chunk("ICCP");
    raw.readExif(chunk("EXIF"));
    return raw;
}

} // namespace tessera::inline images
